// Package feature reads feature files into scenarios, and refuses the slips that Gherkin would read as something
// else without a word.
package feature

import (
	"bytes"
	"errors"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/steps"
)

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

// Read returns a file's scenarios. Its error joins a *usertext.Error for each fault.
func Read(path string, overlay usertext.Overlay, vocabulary *steps.Vocabulary) ([]*Scenario, error) {
	text, err := overlay.ReadFile(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, text, vocabulary)
}

// Parse is Read for a text that is already decoded.
func Parse(path string, text []byte, vocabulary *steps.Vocabulary) ([]*Scenario, error) {
	if err := checkDensity(text); err != nil {
		return nil, &usertext.Error{File: path, Err: err}
	}
	r := &reader{path: path, lines: bytes.Split(text, []byte("\n")), vocabulary: vocabulary}
	if r.checkLines(); len(r.faults) > 0 {
		return nil, errors.Join(r.faults...)
	}
	document, err := parseGherkin(text)
	if err != nil {
		r.explainParseError(err)
	} else if document.Feature != nil {
		r.readFeature(document.Feature)
	}
	return r.scenarios, errors.Join(r.faults...)
}

type reader struct {
	path       string
	lines      [][]byte
	vocabulary *steps.Vocabulary
	scenarios  []*Scenario
	faults     []error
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

// line returns the text of a line, counted from 1, without the space around it.
func (r *reader) line(number int) string {
	if number < 1 || number > len(r.lines) {
		return ""
	}
	return string(bytes.TrimSpace(r.lines[number-1]))
}

func lineOf(location *messages.Location) int { return int(location.Line) }
