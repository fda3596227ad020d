package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner/internal/compare"
	"github.com/olmspec/olmspec/runner/internal/feature"
)

// observe reads the cluster after a step, unless the step cannot have changed it.
func (t *trial) observe(ctx context.Context, written *feature.Step) ([]compare.Fact, error) {
	if step := t.tally.plan.vocabulary.Match(written.Text); step != nil && step.Asserts() {
		return nil, nil
	}
	return compare.Observe(ctx, t.cluster, t.api, t.world.Namespaces())
}

// differenceFrom compares a real trial with the simulator's alternatives. It is nil if one of them agrees at
// every step, and otherwise shows where the one that agrees longest parts from it. If they part because of a
// bundle that the running release treats differently, there is a reason to skip the case instead.
func (t *trial) differenceFrom(ctx context.Context, alternatives []*trial) (closest *reports.Failure, skipReason string) {
	running, _ := t.backend.OLMVersion(ctx, t.api) // An unknown release is held to all that the simulator says.
	release := compare.Release{API: t.api, Version: running}
	longest := -1
	for _, simulated := range alternatives {
		step, expected, found := t.firstDifference(simulated, release)
		if step < 0 {
			return nil, ""
		}
		if step > longest {
			longest = step
			closest = stepFailure(&t.Steps[step], fmt.Errorf("the simulator (expected) and %s (found) differ after this step", t.backend.Name))
			closest.Cause, closest.Backend, closest.Expected, closest.Found = reports.Difference, t.backend.Name, expected, found
			closest.Trace, closest.Alternative = t.lastTransitions(step+1), simulated.answers()
			skipReason = release.Obstacle(simulated.changesUpTo(step), t.changesUpTo(step))
		}
	}
	if skipReason != "" {
		return nil, fmt.Sprintf("%s, and %s runs %s", skipReason, t.backend.Name, running)
	}
	return closest, ""
}

func (t *trial) changesUpTo(step int) (changes []cluster.Change) {
	for _, outcome := range t.outcomes[:step+1] {
		changes = append(changes, outcome.changes...)
	}
	return changes
}

// firstDifference returns the index of a step with both sides after it, or -1.
func (t *trial) firstDifference(simulated *trial, release compare.Release) (step int, expected, found []string) {
	for i := range min(len(t.outcomes), len(simulated.outcomes)) {
		expected, found = release.Lines(simulated.outcomes[i].state, t.outcomes[i].state)
		if simulated.failedAt(i) != t.failedAt(i) {
			return i, append(simulated.describeStep(i), expected...), append(t.describeStep(i), found...)
		}
		if !slices.Equal(expected, found) {
			return i, expected, found
		}
	}
	return -1, nil, nil
}

func (t *trial) failedAt(step int) bool { return t.failure != nil && step == len(t.outcomes)-1 }

func (t *trial) describeStep(step int) []string {
	if !t.failedAt(step) {
		return []string{"the step passes"}
	}
	return append([]string{"the step fails: " + t.failure.Message}, t.failure.Found...)
}
