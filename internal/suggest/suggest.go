// Package suggest finds what a user probably meant to type.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/olmspec/olmspec/internal/english"
)

// longestList is how many names an error lists before it gives only the nearest.
const longestList = 12

// Distance counts the edits between two texts, letter case aside.
func Distance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a), strings.ToLower(b))
}

// Nearest returns the known name that typed most resembles, if any is close.
func Nearest[S ~string](typed string, known []S) (S, bool) {
	var nearest S
	best := min(max(2, len(typed)/3)+1, len(typed))
	for _, name := range known {
		if distance := Distance(typed, string(name)); distance < best {
			nearest, best = name, distance
		}
	}
	return nearest, nearest != ""
}

// Pick returns the known name that equals typed, or an Unknown error.
func Pick[S ~string](what, typed string, known []S) (S, error) {
	if slices.Contains(known, S(typed)) {
		return S(typed), nil
	}
	return "", Unknown(what, typed, known)
}

// Unknown is the error for a name that is not among the known ones.
func Unknown[S ~string](what, typed string, known []S) error {
	return fmt.Errorf("unknown %s %q%s", what, typed, Hint(typed, known))
}

// Hint is the tail of a message about a name that was not found: the nearest known one, or else a short list.
func Hint[S ~string](typed string, known []S) string {
	if nearest, ok := Nearest(typed, known); ok {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	if len(known) == 0 || len(known) > longestList {
		return ""
	}
	return "; known: " + english.Join(known, ", ")
}
