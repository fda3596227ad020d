package runner

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/steps"
)

// lenientTag marks a scenario that earns its warnings on purpose. They are neither shown nor held against it.
const lenientTag = "@lenient"

// warningLog puts each warning of one run of a scenario on the line of the step that was running.
type warningLog struct {
	line    int
	entries []loggedWarning
}

type loggedWarning struct {
	steps.Warning
	line int
}

func (l *warningLog) add(warning steps.Warning) {
	// A controller repeats its warning in every pass and after every step. One that can be lifted is new each time.
	if warning.Lifted != nil || !slices.ContainsFunc(l.entries, func(e loggedWarning) bool { return e.Message == warning.Message }) {
		l.entries = append(l.entries, loggedWarning{warning, l.line})
	}
}

func (l *warningLog) addMessage(message string) { l.add(steps.Warning{Message: message}) }

// standing returns the warnings that were not lifted. A run that ended early keeps only those that no step could lift.
func (l *warningLog) standing(file string, complete bool) []reports.Warning {
	var warnings []reports.Warning
	for _, e := range l.entries {
		if e.Lifted == nil || complete && !e.Lifted() {
			warnings = append(warnings, reports.Warning{File: file, Line: e.line, Message: e.Message})
		}
	}
	return warnings
}

// warningsOf joins those of a case's text with those of its runs, in order of line and each once.
func (p *plan) warningsOf(c *testCase, fromRuns []reports.Warning) []reports.Warning {
	if slices.Contains(tagNames(c.Scenario), lenientTag) {
		return nil
	}
	warnings := slices.Concat(c.Warnings, p.textWarnings(c), fromRuns)
	slices.SortFunc(warnings, func(a, b reports.Warning) int { return cmp.Or(a.Line-b.Line, strings.Compare(a.Message, b.Message)) })
	return slices.Compact(warnings)
}

// textWarnings finds the tags and steps that do not mean what they seem to.
func (p *plan) textWarnings(c *testCase) []reports.Warning {
	var warnings []reports.Warning
	warnf := func(line int, format string, args ...any) {
		warnings = append(warnings, reports.Warning{File: c.File, Line: line, Message: fmt.Sprintf(format, args...)})
	}
	for _, tag := range c.Tags {
		if meant := tagMeantBy(tag.Name); meant != "" && !slices.Contains(tagNames(c.Scenario), meant) {
			warnf(tag.Line, "%s means nothing to olmspec; did you mean %s?", tag.Name, meant)
		}
		if name, isGate := strings.CutPrefix(tag.Name, "@gate:"); isGate && c.api == cluster.V1 && !namesGate(tag.Name) {
			warnf(tag.Line, "%s switches nothing on: %v", tag.Name, suggest.Unknown("gate", name, gate.All()))
		}
	}
	for i, written := range c.Steps {
		// Another project's dialect has its own habits with keywords.
		step := p.vocabulary.Match(written.Text)
		// Any other action that was reworded is a command, or else a fault.
		mayMislead := step != nil && (step.NamesPlatform() || p.vocabulary.Wording(written.Text) == written.Text)
		if mayMislead && !p.claims(c, i) && written.Outcome() && p.Dialect == "" && !strings.HasPrefix(written.Text, "I ") {
			warnf(written.Line, "this step reads as a claim under Then, but it changes the cluster and checks nothing; start it with When")
		}
	}
	return warnings
}

// strictFailure is nil unless the run is strict and there is a warning.
func (p *plan) strictFailure(warnings []reports.Warning) *reports.Failure {
	if !p.Strict || len(warnings) == 0 {
		return nil
	}
	return &reports.Failure{Cause: reports.Warned, Line: warnings[0].Line, Message: "a warning fails a strict run: " + warnings[0].Message}
}

// fileFailures gives a strict run a failed result for each warning that belongs to no scenario, so that no report
// of it is green.
func (p *plan) fileFailures() []reports.Scenario {
	var results []reports.Scenario
	for _, warning := range p.fileWarnings {
		if failure := p.strictFailure([]reports.Warning{warning}); failure != nil {
			results = append(results, reports.Scenario{
				File: warning.File, Line: warning.Line, Feature: filepath.Base(warning.File), Name: "(outside any scenario)",
				Status: reports.Failed, Failure: failure, Steps: []reports.Step{},
			})
		}
	}
	return results
}
