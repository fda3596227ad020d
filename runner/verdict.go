package runner

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/reports"
)

// maxAlternatives is the limit on the ways in which one scenario is run under one set of variants.
const maxAlternatives = 1000

// verdict gathers a case's trials into its result.
type verdict struct {
	*testCase
	plan       *plan
	unfinished int

	// fault is what is wrong with the scenario as a whole.
	fault      *reports.Failure
	skipReason string
	// simulated has the first alternative, those that failed, and all if back ends are compared.
	simulated  []*trial
	onCluster  *trial
	difference *reports.Failure
	proofs     []*proof
	// alternatives counts the simulator's trials, those not yet run included.
	alternatives int

	result *reports.Scenario
}

// proof is the search for a failing assertion under one @catches: variant.
type proof struct {
	variant      variant.Variant
	alternatives int
	caught       bool
	// obstacle is a step that failed there before any assertion did.
	obstacle *reports.Failure
}

func (v *verdict) firstTrials(ctx context.Context) ([]*trial, error) {
	if faults := v.plan.faultsOf(v.testCase); len(faults) > 0 {
		v.fault = faults[0]
		return nil, nil
	}
	if v.skipReason = v.plan.unmetNeed(v.testCase); v.skipReason != "" {
		return nil, nil
	}
	var trials []*trial
	if sim := v.plan.sim; sim != nil {
		trials = append(trials, v.newTrial(sim, "", nil))
		v.alternatives = 1
	}
	for _, caught := range v.catches {
		if v.plan.Prove {
			trials = append(trials, v.newTrial(v.plan.sim, caught, nil))
			v.proofs = append(v.proofs, &proof{variant: caught, alternatives: 1})
		}
	}
	if v.plan.real == nil {
		return trials, nil
	}
	var err error
	if v.skipReason, err = v.plan.reasonToSkip(ctx, v.testCase); v.skipReason == "" {
		trials = append(trials, &trial{testCase: v.testCase, verdict: v, backend: v.plan.real})
	}
	return trials, err
}

func (v *verdict) newTrial(sim *Backend, proving variant.Variant, script chance.Script) *trial {
	return &trial{testCase: v.testCase, verdict: v, backend: sim, proving: proving, chooser: chance.Replay(script)}
}

// compares reports whether the trial is one side of a comparison between back ends.
func (v *verdict) compares(t *trial) bool {
	return v.plan.sim != nil && v.plan.real != nil && v.skipReason == "" && t.proving == ""
}

// record takes in a finished trial, and returns those of its alternatives that are still worth running.
func (v *verdict) record(t *trial) []*trial {
	switch {
	case t.backend == v.plan.real:
		v.onCluster = t
		return nil
	case t.proving != "":
		p := v.proofs[slices.IndexFunc(v.proofs, func(p *proof) bool { return p.variant == t.proving })]
		if t.failure != nil && t.failure.Cause == reports.FalseClaim {
			p.caught = true
		}
		if p.caught {
			return nil
		}
		p.obstacle = cmp.Or(p.obstacle, t.failure)
		return v.alternativesTo(t, &p.alternatives)
	}
	if len(v.simulated) == 0 || t.failure != nil || v.compares(t) {
		v.simulated = append(v.simulated, t)
	}
	if t.failure != nil && !v.compares(t) {
		return nil
	}
	return v.alternativesTo(t, &v.alternatives)
}

func (v *verdict) alternativesTo(t *trial, count *int) []*trial {
	scripts := t.chooser.Untried()
	if *count += len(scripts); *count > maxAlternatives {
		return nil
	}
	trials := make([]*trial, len(scripts))
	for i, script := range scripts {
		trials[i] = v.newTrial(t.backend, t.proving, script)
	}
	return trials
}

// judge makes the result, and lets go of the trials.
func (v *verdict) judge() {
	// Trials end in any order; the result must not.
	slices.SortFunc(v.simulated, func(a, b *trial) int {
		return slices.CompareFunc(a.chooser.Answers(), b.chooser.Answers(), func(a, b chance.Answer) int { return a.Picked - b.Picked })
	})
	var shown *trial
	if len(v.simulated) > 0 {
		shown = v.simulated[max(0, slices.IndexFunc(v.simulated, func(t *trial) bool { return t.failure != nil }))]
	}
	failure := cmp.Or(v.fault, v.difference, failureOf(shown), failureOf(v.onCluster), v.tooManyAlternatives(), v.failedProof())
	if failure == nil && v.skipReason != "" {
		v.result = v.skipped(v.skipReason)
	} else {
		v.result = v.ran(failure, shown, v.onCluster)
	}
	v.simulated, v.onCluster = nil, nil
}

func failureOf(t *trial) *reports.Failure {
	if t == nil {
		return nil
	}
	return t.failure
}

func (v *verdict) tooManyAlternatives() *reports.Failure {
	if v.alternatives <= maxAlternatives {
		return nil
	}
	return &reports.Failure{Cause: reports.StepError, Line: v.Line, Message: fmt.Sprintf(
		"OLM's outcome depends on chance in more ways than the limit of %d alternatives, so not all could be checked", maxAlternatives)}
}

func (v *verdict) failedProof() *reports.Failure {
	for _, p := range v.proofs {
		if p.caught {
			continue
		}
		failure := reports.Failure{Line: v.Line, Message: "every assertion holds there too"}
		if p.alternatives > maxAlternatives {
			failure.Message = fmt.Sprintf("no assertion failed there within the limit of %d alternatives", maxAlternatives)
		}
		if p.obstacle != nil {
			failure = *p.obstacle
			failure.Message = "a step failed there before any assertion did: " + failure.Message
		}
		failure.Cause = reports.NotCaught
		failure.Message = fmt.Sprintf("the scenario does not catch variant %s: %s", p.variant, failure.Message)
		return &failure
	}
	return nil
}
