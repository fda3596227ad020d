// Package scenariotext writes feature files: steps, tables, and catalogs cut down to what a scenario needs.
package scenariotext

import (
	"fmt"
	"slices"
	"strings"
)

// Scenario is a scenario in the writing. Its methods add to its end.
type Scenario struct {
	Name string
	// Tags are written as they are, such as "@olm:v1".
	Tags []string

	lines   []string
	keyword string
}

// Given adds a step. Each %s of the phrase stands for an argument, which is written in quotes.
func (s *Scenario) Given(phrase string, args ...string) { s.step("Given", phrase, args) }

// When is Given with another keyword.
func (s *Scenario) When(phrase string, args ...string) { s.step("When", phrase, args) }

// Then is Given with another keyword.
func (s *Scenario) Then(phrase string, args ...string) { s.step("Then", phrase, args) }

// And continues with the keyword of the step before, or else with Given.
func (s *Scenario) And(phrase string, args ...string) {
	if s.keyword == "" {
		s.Given(phrase, args...)
		return
	}
	s.step(s.keyword, phrase, args)
}

func (s *Scenario) step(keyword, phrase string, args []string) {
	written := keyword
	if keyword == s.keyword {
		written = "And"
	}
	s.keyword, s.lines = keyword, append(s.lines, written+" "+Step(phrase, args...))
}

// Step fills in a phrase as Given does. A phrase without arguments is left as it is.
func Step(phrase string, args ...string) string {
	if len(args) == 0 {
		return phrase
	}
	quoted := make([]any, len(args))
	for i, arg := range args {
		quoted[i] = `"` + strings.ReplaceAll(oneLine(arg), `\"`, `\\"`) + `"`
	}
	return fmt.Sprintf(phrase, quoted...)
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
		text.WriteString("  Scenario: " + oneLine(s.Name) + "\n")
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
