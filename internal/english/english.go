// Package english words amounts and lists in messages. Its nouns take an "s".
package english

import (
	"strconv"
	"strings"
)

// Noun gives the form of a noun that goes with a count.
func Noun(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

// Count gives "1 bundle" or "2 bundles".
func Count(count int, noun string) string { return strconv.Itoa(count) + " " + Noun(count, noun) }

// Join is strings.Join for names of any string type.
func Join[S ~string](names []S, separator string) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = string(name)
	}
	return strings.Join(texts, separator)
}

// And gives "a, b and c".
func And(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}
