// Package scenariotext writes feature files: steps, tables, and catalogs cut down to what a scenario needs.
package scenariotext

import (
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

// Scenario is a scenario in the writing. Its methods add to its end.
type Scenario struct {
	Name string
	// Tags are written as they are, such as "@olm:v1".
	Tags []string
	// Background makes these the steps that the feature's other scenarios start with.
	Background bool

	lines   []string
	keyword string
}

// Given adds a step, whose text comes from package phrase.
func (s *Scenario) Given(text string) { s.step("Given", text) }

// When is Given with another keyword.
func (s *Scenario) When(text string) { s.step("When", text) }

// Then is Given with another keyword.
func (s *Scenario) Then(text string) { s.step("Then", text) }

// And adds a step that changes the cluster: a Given until there has been a When or a Then, and a When after that.
func (s *Scenario) And(text string) {
	if s.keyword == "" || s.keyword == "Given" {
		s.Given(text)
	} else {
		s.When(text)
	}
}

func (s *Scenario) step(keyword, text string) {
	written := keyword
	if keyword == s.keyword {
		written = "And"
	}
	s.keyword, s.lines = keyword, append(s.lines, written+" "+text)
}

// Platform states a platform, unless it is the default, and the gates that are on.
func (s *Scenario) Platform(p platform.Platform, gates gate.Set) {
	for _, g := range gates {
		s.Tags = append(s.Tags, "@gate:"+string(g))
	}
	if p.IsOpenShift() {
		s.Given(phrase.OnOpenShift.With(p.Version()))
	} else if p.Named() {
		s.Given(phrase.OnKubernetes.With(p.Version()))
	}
}

// Table puts a table under the last step. The first row is its header.
func (s *Scenario) Table(rows [][]string) { s.attach(Table(rows)) }

// DocString puts text under the last step.
func (s *Scenario) DocString(text string) {
	fence := `"""`
	// Gherkin reads an escaped fence as the fence, so a text with either needs the other sort.
	if strings.Contains(text, fence) || strings.Contains(text, `\"\"\"`) {
		fence, text = "```", strings.ReplaceAll(text, "```", "\\`\\`\\`")
	}
	body := strings.Split(strings.TrimRight(text, "\n"), "\n")
	s.attach(slices.Concat([]string{fence}, body, []string{fence}))
}

func (s *Scenario) attach(lines []string) {
	for _, line := range lines {
		s.lines = append(s.lines, "  "+line)
	}
}

// Comment adds comment lines.
func (s *Scenario) Comment(lines ...string) {
	for _, text := range lines {
		for line := range strings.Lines(text) {
			s.lines = append(s.lines, "# "+oneLine(strings.TrimRight(line, "\r\n")))
		}
	}
}

// Feature is the text of a feature file.
func Feature(title string, scenarios ...*Scenario) string {
	var text strings.Builder
	text.WriteString("Feature: " + oneLine(title) + "\n")
	for _, s := range scenarios {
		text.WriteString("\n")
		if len(s.Tags) > 0 {
			text.WriteString("  " + strings.Join(s.Tags, " ") + "\n")
		}
		if s.Background {
			text.WriteString("  Background:\n")
		} else {
			text.WriteString("  Scenario: " + oneLine(s.Name) + "\n")
		}
		for _, line := range s.lines {
			text.WriteString(strings.TrimRight("    "+line, " ") + "\n")
		}
	}
	return text.String()
}

// oneLine keeps users' text from starting a line of its own.
func oneLine(text string) string {
	return strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ").Replace(text)
}
