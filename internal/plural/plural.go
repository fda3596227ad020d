// Package plural words amounts in messages, for nouns that take an "s".
package plural

import "strconv"

// Noun gives the form of a noun that goes with a count.
func Noun(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}

// Count gives "1 bundle" or "2 bundles".
func Count(count int, noun string) string { return strconv.Itoa(count) + " " + Noun(count, noun) }
