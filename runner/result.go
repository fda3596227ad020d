package runner

import (
	"slices"

	"github.com/olmspec/olmspec/reports"
)

// skipped is the result of a case that did not run.
func (v *tally) skipped(reason string) *reports.Scenario {
	result := v.blankResult()
	result.SkipReason = reason
	return result
}

// ran is the result of a case from the trials to show, which may be nil.
func (v *tally) ran(failure *reports.Failure, trials ...*trial) *reports.Scenario {
	result := v.blankResult()
	result.Status, result.Failure = reports.Passed, failure
	if v.alternatives != nil && v.alternatives.Known() > 1 {
		result.Alternatives = v.alternatives.Known()
	}
	for _, p := range v.proofs {
		if p.caught {
			result.Caught = append(result.Caught, string(p.variant))
		}
	}
	for _, t := range slices.DeleteFunc(trials, func(t *trial) bool { return t == nil }) {
		result.Backends, result.Installed = append(result.Backends, t.backend.Name), t.installed
		if result.Graphs == nil || failure != nil && failure.Backend == t.backend.Name {
			result.Graphs = t.graphs
		}
		for i, outcome := range t.outcomes {
			step := &result.Steps[i]
			step.Status = reports.Passed
			step.Duration += outcome.duration
			result.Duration += outcome.duration
			if failure != nil || v.plan.Timelines {
				step.Timelines = append(step.Timelines, reports.Timeline{Backend: t.backend.Name, Transitions: transitions(outcome.changes)})
			}
		}
	}
	if failure != nil {
		v.markFailure(result)
	}
	return result
}

func (v *tally) markFailure(result *reports.Scenario) {
	result.Status = reports.Failed
	line, failed := result.Failure.Line, false
	for i, step := range v.Steps {
		switch {
		case failed:
			result.Steps[i].Status = reports.Skipped
		case step.Line == line || slices.Contains(step.ArgumentLines, line):
			result.Steps[i].Status, failed = reports.Failed, true
		}
	}
}

func (c *testCase) blankResult() *reports.Scenario {
	result := &reports.Scenario{
		File: c.File, Feature: c.Feature, Rule: c.Rule, Name: c.Name, Line: c.Line, Example: c.Example,
		Tags: tagNames(c.Scenario), API: string(c.api), Status: reports.Skipped,
		Steps: make([]reports.Step, len(c.Steps)),
	}
	for _, v := range c.variants {
		result.Variants = append(result.Variants, string(v))
	}
	for i, step := range c.Steps {
		result.Steps[i] = reports.Step{Keyword: step.Keyword, Text: step.Text, Line: step.Line, Table: step.Table, Status: reports.Skipped}
		if step.DocString != nil {
			result.Steps[i].DocString = *step.DocString
		}
	}
	return result
}
