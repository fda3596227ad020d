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
// every step, and otherwise shows where the one that agrees longest parts from it.
func (t *trial) differenceFrom(ctx context.Context, alternatives []*trial) *reports.Failure {
	modelled, _ := t.tally.plan.sim.OLMVersion(ctx, t.api)
	running, _ := t.backend.OLMVersion(ctx, t.api)
	olderV1 := t.api == cluster.V1 && running != modelled
	var closest *reports.Failure
	longest := -1
	for _, simulated := range alternatives {
		step, expected, found := t.firstDifference(simulated, olderV1)
		if step < 0 {
			return nil
		}
		if step > longest {
			longest = step
			closest = stepFailure(&t.Steps[step], fmt.Errorf("the simulator (expected) and %s (found) differ after this step", t.backend.Name))
			closest.Cause, closest.Backend, closest.Expected, closest.Found = reports.Difference, t.backend.Name, expected, found
			closest.Trace, closest.Alternative = t.lastTransitions(step+1), simulated.answers()
		}
	}
	return closest
}

// firstDifference returns the index of a step with both sides after it, or -1.
func (t *trial) firstDifference(simulated *trial, olderV1 bool) (step int, expected, found []string) {
	for i := range min(len(t.outcomes), len(simulated.outcomes)) {
		expected, found = compare.Lines(simulated.outcomes[i].state, olderV1), compare.Lines(t.outcomes[i].state, olderV1)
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
