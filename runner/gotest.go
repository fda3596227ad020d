package runner

import (
	"context"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/steps"
)

// Test runs scenarios as subtests named FILE/SCENARIO, which "go test -run" can select. With more than one job,
// those of a file run in parallel.
func Test(t *testing.T, options Options) {
	t.Helper()
	p, err := newPlan(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	logWarnings(t, p.fileWarnings)
	if len(p.fileFailures()) > 0 {
		t.Fail()
	}
	for _, cases := range grouping.By(p.cases, func(c *testCase) string { return c.File }) {
		t.Run(cases[0].fileStem(), func(t *testing.T) {
			for _, c := range cases {
				t.Run(c.testName(), func(t *testing.T) { testOne(t, *p, c) })
			}
		})
	}
}

func (c *testCase) testName() string {
	name := c.Name
	if c.Example != "" {
		name += " (" + c.Example + ")"
	}
	if c.severalAPIs {
		name += " @olm:" + string(c.api)
	}
	return name
}

func testOne(t *testing.T, p plan, c *testCase) {
	if p.Jobs > 1 {
		t.Parallel()
	}
	p.cases = []*testCase{c}
	scenarios, err := newSchedule(&p).run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	switch result := scenarios[0]; result.Status {
	case reports.Passed:
		logWarnings(t, result.Warnings)
	case reports.Skipped:
		t.Skip(result.SkipReason)
	case reports.Failed:
		t.Fail()
		if err := reports.Write(t.Output(), "text", &reports.Results{Scenarios: scenarios}, reports.Style{}); err != nil {
			t.Error(err)
		}
	}
}

func logWarnings(t *testing.T, warnings []reports.Warning) {
	t.Helper()
	for _, warning := range warnings {
		t.Log(warning)
	}
}

// Cluster returns the running scenario's cluster, from the context of a step that Options.Steps registered.
// Unless that step is a Then, OLM settles after it.
func Cluster(ctx context.Context) cluster.Cluster { return trialOf(ctx).world.Cluster() }

// Namespace returns the name of the namespace that the running scenario works in.
func Namespace(ctx context.Context) string { return trialOf(ctx).world.Namespace() }

// Do carries out one of olmspec's steps, given without its keyword, from inside one of the user's own.
func Do(ctx context.Context, text string) error {
	t := trialOf(ctx)
	step := t.tally.plan.vocabulary.Match(text)
	if step == nil {
		return t.tally.plan.vocabulary.Undefined(text)
	}
	return t.world.Perform(ctx, step, steps.Input{Text: text, Values: t.tally.plan.Values}, nil)
}
