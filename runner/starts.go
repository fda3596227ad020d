package runner

import (
	"context"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/runner/internal/feature"
)

// repeats reports whether a step starts at every version.
func (p *plan) repeats(written feature.Step) bool {
	step := p.vocabulary.Match(written.Text)
	return step != nil && step.Repeats(written.Input)
}

// repeatCases puts a case for each version in place of one that starts at every version. If the versions cannot be
// listed the case stays, and fails when it runs.
func (p *plan) repeatCases(ctx context.Context) {
	var all []*testCase
	for _, c := range p.cases {
		repeated, _ := p.repeated(ctx, c)
		all = append(all, repeated...)
	}
	p.cases = all
}

// repeated plays a case on the simulator up to the step that repeats, since the steps before it make the catalog.
// The error is that step's own.
func (p *plan) repeated(ctx context.Context, c *testCase) ([]*testCase, error) {
	alone := []*testCase{c}
	at := slices.IndexFunc(c.Steps, p.repeats)
	if at < 0 || len(p.faultsOf(c)) > 0 || p.unmetNeed(c) != "" {
		return alone, nil
	}
	world, err := p.simulate(ctx, c, new(warningLog))
	if err != nil {
		return alone, err
	}
	for i, written := range c.Steps[:at] {
		step := p.vocabulary.Match(written.Text)
		if step != nil && !step.Asserts() && world.Perform(ctx, step, written.Input, p.stepAfter(c, i)) != nil {
			return alone, nil //nolint:nilerr // The run reports it on its own line.
		}
	}
	starts, err := world.Starts(ctx, p.vocabulary.Match(c.Steps[at].Text), c.Steps[at].Input)
	if err != nil {
		return alone, err
	}
	cases := make([]*testCase, len(starts))
	for i, start := range starts {
		one, scenario := *c, *c.Scenario
		scenario.Example = strings.TrimPrefix(c.Example+", starting at "+start, ", ")
		scenario.Steps = slices.Clone(c.Steps)
		scenario.Steps[at].Start = start
		one.Scenario, one.start = &scenario, start
		cases[i] = &one
	}
	return cases, nil
}
