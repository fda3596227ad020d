// Package feature reads feature files into scenarios, and refuses the slips that Gherkin would read as something
// else without a word.
package feature

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/steps"
)

// File is a feature file as it was read.
type File struct {
	Scenarios []*Scenario
	// Warnings are about text that no scenario covers.
	Warnings []Warning
	// Digest is the SHA-256 of the decoded text.
	Digest [sha256.Size]byte
}

// Warning is a doubt about a line, or about a whole file.
type Warning = reports.Warning

// Scenario is a scenario or one of its Examples rows, with the steps of its Backgrounds.
type Scenario struct {
	File, Feature, Rule, Name string
	// FullPath is File as an absolute path with slashes. Only Load sets it.
	FullPath string
	// Line is the scenario's, or its Examples row's.
	Line int
	// Heading is the line of the scenario or outline.
	Heading int
	Example string
	Tags    []Tag
	Steps   []Step
	// Warnings are about its own text, and that of its Feature, Rule and Backgrounds.
	Warnings []Warning
	// headings are the lines of the headings and tags above it. FILE:LINE selects it by these too.
	headings []int
}

// Tag is a tag with its @, and where it was written.
type Tag struct {
	Name string
	Line int
}

// Step is a step with its Examples values filled in.
type Step struct {
	steps.Input
	Keyword string
	Line    int
	// ArgumentLines has the line of each table row, or each line of the doc string.
	ArgumentLines []int
	// Type is that of its keyword, or for an And or a But that of the step before.
	Type       messages.PickleStepType
	Background bool
	// Templated says that Examples values were filled into the table.
	Templated bool
}

// Outcome reports whether the step is a Then, or follows on from one.
func (s *Step) Outcome() bool { return s.Type == messages.PickleStepType_OUTCOME }

// Read returns as much of a file as can be read. Its error joins a *usertext.Error for each fault.
func Read(path string, overlay usertext.Overlay, vocabulary *steps.Vocabulary) (File, error) {
	text, err := overlay.ReadFile(path, MaxFileSize)
	if err != nil {
		return File{}, err
	}
	return Parse(path, text, vocabulary)
}

// Parse is Read for a text that is already decoded.
func Parse(path string, text []byte, vocabulary *steps.Vocabulary) (File, error) {
	if err := checkDensity(text); err != nil {
		return File{}, &usertext.Error{File: path, Err: err}
	}
	r := &reader{path: path, lines: bytes.Split(text, []byte("\n")), vocabulary: vocabulary}
	if r.checkLines(); len(r.faults) > 0 {
		return File{}, errors.Join(r.faults...)
	}
	document, err := parseGherkin(text)
	if err != nil {
		r.explainParseError(err)
	} else if document.Feature != nil {
		r.readFeature(document.Feature)
	}
	if len(r.scenarios)+len(r.faults) == 0 {
		r.warnings = []Warning{{File: path, Message: "the file has no scenario"}}
	}
	return File{Scenarios: r.scenarios, Warnings: r.warnings, Digest: sha256.Sum256(text)}, errors.Join(r.faults...)
}

type reader struct {
	path       string
	lines      [][]byte
	vocabulary *steps.Vocabulary
	scenarios  []*Scenario
	faults     []error
	warnings   []Warning
	// expanded is the size of the scenarios so far, with their Backgrounds and Examples values.
	expanded int
}

// fault notes a line's first fault. An outline's lines are read once for each Examples row.
func (r *reader) fault(line int, err error) {
	if len(r.faults) == mostFaults {
		return
	}
	for _, known := range r.faults {
		if at, _ := errors.AsType[*usertext.Error](known); at.Line == line {
			return
		}
	}
	r.faults = append(r.faults, &usertext.Error{File: r.path, Line: line, Err: err})
}

// warn gives a warning to the scenarios that will be made of scope.
func (r *reader) warn(scope *Scenario, line int, format string, args ...any) {
	if len(scope.Warnings) < mostFaults {
		scope.Warnings = append(slices.Clip(scope.Warnings), Warning{File: r.path, Line: line, Message: fmt.Sprintf(format, args...)})
	}
}

// line returns the text of a line, counted from 1, without the space around it.
func (r *reader) line(number int) string {
	if number < 1 || number > len(r.lines) {
		return ""
	}
	return string(bytes.TrimSpace(r.lines[number-1]))
}

func lineOf(location *messages.Location) int { return int(location.Line) }
