package render

import (
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/usertext"
)

// Warning is a doubt about the input. It may have no File, and no Line.
type Warning struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
}

// Warnings makes those of messages that name their own places.
func Warnings(messages []string) []Warning {
	warnings := make([]Warning, len(messages))
	for i, message := range messages {
		warnings[i].Message = message
	}
	return warnings
}

// String is in a compiler's form, "file:line: warning: message".
func (w Warning) String() string {
	if w.File == "" {
		return "warning: " + w.Message
	}
	return Place(w.File, w.Line) + ": warning: " + w.Message
}

// Warnings writes each on a line of its own.
func (p Printer) Warnings(warnings []Warning) { p.Block(0, Yellow, p.Brief(linesOf(warnings)...)...) }

func linesOf(warnings []Warning) []string {
	var lines []string
	for _, warning := range warnings {
		lines = append(lines, warning.String())
	}
	return lines
}

// Ending is what a summary adds about warnings and an error.
func Ending(warnings int, err string) string {
	var ending string
	if warnings > 0 {
		ending = "; " + english.Count(warnings, "warning")
	}
	if err != "" {
		ending += "; ended with an error: " + usertext.Lines(err)[0]
	}
	return ending
}
