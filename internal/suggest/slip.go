package suggest

import (
	"regexp"
	"slices"
	"strings"
)

// serialMark ends names that are told apart on purpose, such as "store-a" and "store2".
var serialMark = regexp.MustCompile(`(?:-[a-z]|-?v?\d+)$`)

// IsSlip reports whether typed is so like known that it can hardly be another name: it differs in letter case, by one
// letter, or by two that changed places.
func IsSlip(typed, known string) bool {
	const shortestTypo = 5
	distance := Distance(typed, known)
	switch {
	case distance == 0:
		return true
	case len(typed) < shortestTypo || serialMark.ReplaceAllString(typed, "") == serialMark.ReplaceAllString(known, ""):
		return false
	default:
		return distance == 1 || (distance == 2 && slices.Equal(letters(typed), letters(known)))
	}
}

func letters(text string) []rune { return slices.Sorted(slices.Values([]rune(strings.ToLower(text)))) }
