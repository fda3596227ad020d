package steps

import (
	"fmt"

	"github.com/olmspec/olmspec/explain"
)

// Mismatch is the error of an assertion whose claim is false. Any other error means that a step could not be
// carried out.
type Mismatch struct {
	Message string
	// Expected and Found are lines of text, where the claim has two sides.
	Expected, Found []string
	// Table is the rows that would have made the step's table true, in its columns. It is nil for other steps.
	Table [][]string

	// questions are what an explanation of the failure should answer.
	questions []explain.Question
}

func (m *Mismatch) Error() string { return m.Message }

func mismatchf(format string, args ...any) *Mismatch {
	return &Mismatch{Message: fmt.Sprintf(format, args...)}
}

// sides adds what was expected and what was found.
func (m *Mismatch) sides(expected string, found ...string) *Mismatch {
	m.Expected, m.Found = []string{expected}, found
	if len(found) == 0 {
		m.Found = []string{"(none)"}
	}
	return m
}
