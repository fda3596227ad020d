package usertext

import (
	"fmt"
	"slices"
)

// Notes are remarks on what a user gave, in the order in which they were made.
type Notes []string

// Addf adds a note.
func (n *Notes) Addf(format string, args ...any) { *n = append(*n, fmt.Sprintf(format, args...)) }

// AddOncef adds a note, unless it is there already.
func (n *Notes) AddOncef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}
