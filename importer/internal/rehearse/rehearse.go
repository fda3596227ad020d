// Package rehearse runs a scenario that is being written, so that it asserts only what really happens in it.
package rehearse

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/cucumber/godog"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/importer/internal/outcome"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// Stage has the files that a scenario names. The zero value has none.
type Stage usertext.Overlay

// End is the cluster after the last step, in one alternative of a scenario. Its State has no Sources.
type End struct {
	explain.State
	Namespace string
}

// Run runs a scenario on the simulator, and returns an End for each alternative.
func (s Stage) Run(ctx context.Context, api cluster.API, scenario *scenariotext.Scenario) ([]End, error) {
	const file, last = "rehearsal.feature", "the rehearsal is over"
	files := usertext.Overlay{file: []byte(scenariotext.Feature("Rehearsal", scenario) + "    Then " + last + "\n")}
	maps.Copy(files, s)
	var ends []End
	look := func(ctx context.Context) error {
		state, err := explain.State{API: api}.Read(ctx, runner.Cluster(ctx), nil)
		ends = append(ends, End{state, runner.Namespace(ctx)})
		return err
	}
	results, err := runner.Run(ctx, runner.Options{
		Paths: []string{file}, Overlay: files, Jobs: 1,
		Steps: func(sc *godog.ScenarioContext) { sc.Step("^"+last+"$", look) },
	})
	switch {
	case err != nil:
		return nil, err
	case results.Scenarios[0].Failure != nil:
		return nil, errors.New(results.Scenarios[0].Failure.Message)
	case results.Count(reports.Passed) == 0:
		return nil, fmt.Errorf("it was skipped: %s", results.Scenarios[0].SkipReason)
	}
	return ends, nil
}

// Conclude adds the assertions that hold at all of a scenario's ends, and checks that it passes with them. It
// asserts the culprits of the explanations too, if they are the same there.
func (s Stage) Conclude(ctx context.Context, scenario *scenariotext.Scenario, ends []End, explanations ...explain.Explanation) error {
	outcomes := make([]outcome.Outcome, len(ends))
	for i, end := range ends {
		outcomes[i] = outcome.Of(end.Objects)
	}
	assertions := outcome.Assertions(outcomes)
	if len(assertions) == 0 {
		return errors.New("nothing holds in all of the outcomes that chance allows")
	}
	for _, step := range assertions {
		scenario.Then(step)
	}
	explained := *scenario
	for _, e := range explanations {
		explained.Then(phrase.StuckBecause.With(e.Package, string(e.Culprit().Kind)))
	}
	if _, err := s.Run(ctx, ends[0].API, &explained); err == nil {
		*scenario = explained
		return nil
	}
	_, err := s.Run(ctx, ends[0].API, scenario)
	return err
}
