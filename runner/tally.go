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

// tally gathers a case's trials into its result.
type tally struct {
	*testCase
	plan       *plan
	unfinished int

	// fault is what is wrong with the scenario as a whole.
	fault      *reports.Failure
	skipReason string
	// simulated has the first alternative, those that failed, and all if back ends are compared.
	simulated []*trial
	// firstFailed is the one of those that the result shows, and the only one that keeps its cluster to be explained.
	firstFailed *trial
	onCluster   *trial
	difference  *reports.Failure
	proofs      []*proof
	warnings    []reports.Warning
	// incomparable says why the trial on the real back end does not count, which shows only once it has run.
	incomparable string
	// alternatives is nil unless the simulator runs the case.
	alternatives *chance.Exploration

	result *reports.Scenario
}

// proof is the search for a failing assertion under one @catches: variant.
type proof struct {
	variant      variant.Variant
	alternatives *chance.Exploration
	caught       bool
	// obstacle is the first alternative in which a step failed before any assertion did.
	obstacle *trial
}

func (v *tally) firstTrials(ctx context.Context) ([]*trial, error) {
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
		v.alternatives = chance.Explore()
	}
	for _, caught := range v.catches {
		if v.plan.Prove {
			trials = append(trials, v.newTrial(v.plan.sim, caught, nil))
			v.proofs = append(v.proofs, &proof{variant: caught, alternatives: chance.Explore()})
		}
	}
	if v.plan.real == nil {
		return trials, nil
	}
	var err error
	if v.skipReason, err = v.plan.reasonToSkip(ctx, v.testCase); v.skipReason == "" {
		trials = append(trials, &trial{testCase: v.testCase, tally: v, backend: v.plan.real})
	}
	return trials, err
}

func (v *tally) newTrial(sim *Backend, proving variant.Variant, script chance.Script) *trial {
	return &trial{testCase: v.testCase, tally: v, backend: sim, proving: proving, chooser: chance.Replay(script)}
}

// compares reports whether the trial is one side of a comparison between back ends.
func (v *tally) compares(t *trial) bool {
	return v.plan.sim != nil && v.plan.real != nil && v.skipReason == "" && t.proving == ""
}

// record takes in a finished trial, and returns those of its alternatives that are still worth running.
func (v *tally) record(t *trial) []*trial {
	if t.proving == "" {
		v.warnings = append(v.warnings, t.warnings...)
	}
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
		if t.failure != nil && (p.obstacle == nil || byAnswers(t, p.obstacle) < 0) {
			p.obstacle = t
		}
		return v.trialsLike(t, p.alternatives.Next(t.chooser.Untried()))
	}
	if t.failure != nil {
		later := t
		if v.firstFailed == nil || byAnswers(t, v.firstFailed) < 0 {
			v.firstFailed, later = t, v.firstFailed
		}
		if later != nil {
			later.explain = nil
		}
	}
	if len(v.simulated) == 0 || t.failure != nil || v.compares(t) {
		v.simulated = append(v.simulated, t)
	} else {
		t.forgetObjects()
	}
	if t.failure != nil && !v.compares(t) {
		return v.trialsLike(t, v.alternatives.Next(nil))
	}
	return v.trialsLike(t, v.alternatives.Next(t.chooser.Untried()))
}

func (v *tally) trialsLike(t *trial, scripts []chance.Script) []*trial {
	trials := make([]*trial, len(scripts))
	for i, script := range scripts {
		trials[i] = v.newTrial(t.backend, t.proving, script)
	}
	return trials
}

func byAnswers(a, b *trial) int {
	return slices.CompareFunc(a.chooser.Answers(), b.chooser.Answers(), func(a, b chance.Answer) int { return a.Picked - b.Picked })
}

// judge makes the result, and lets go of the trials.
func (v *tally) judge() {
	// Trials end in any order; the result must not.
	slices.SortFunc(v.simulated, byAnswers)
	var shown *trial
	if len(v.simulated) > 0 {
		shown = cmp.Or(v.firstFailed, v.simulated[0])
	}
	if v.incomparable != "" {
		v.skipReason, v.onCluster = v.incomparable, nil
	}
	tooMany := v.tooManyAlternatives()
	if tooMany != nil {
		v.difference = nil // Real OLM may have taken an alternative that was not run.
	}
	warnings := v.plan.warningsOf(v.testCase, v.warnings)
	failure := cmp.Or(v.fault, v.difference, failureOf(shown), failureOf(v.onCluster), tooMany, v.failedProof(), v.plan.strictFailure(warnings))
	if failure == nil && v.skipReason != "" {
		v.result = v.skipped(v.skipReason)
	} else {
		v.result = v.ran(failure, shown, v.onCluster)
	}
	v.result.Warnings, v.warnings = warnings, nil
	for _, t := range v.simulated {
		t.forgetObjects()
	}
	v.simulated, v.firstFailed, v.onCluster, v.alternatives, v.proofs = nil, nil, nil, nil, nil
}

func failureOf(t *trial) *reports.Failure {
	if t == nil {
		return nil
	}
	return t.failure
}

func (v *tally) tooManyAlternatives() *reports.Failure {
	if v.alternatives == nil || !v.alternatives.PastLimit() {
		return nil
	}
	return &reports.Failure{Cause: reports.StepError, Line: v.Line, Message: fmt.Sprintf(
		"OLM's outcome depends on chance in more ways than the limit of %d alternatives, so not all could be checked", chance.Limit)}
}

func (v *tally) failedProof() *reports.Failure {
	for _, p := range v.proofs {
		if p.caught {
			continue
		}
		failure := reports.Failure{Line: v.Line, Message: "every assertion holds there too"}
		if p.alternatives.PastLimit() {
			failure.Message = fmt.Sprintf("no assertion failed there within the limit of %d alternatives", chance.Limit)
		}
		if p.obstacle != nil {
			failure = *p.obstacle.failure
			failure.Message = "a step failed there before any assertion did: " + failure.Message
		}
		failure.Cause = reports.NotCaught
		failure.Message = fmt.Sprintf("the scenario does not catch variant %s: %s", p.variant, failure.Message)
		return &failure
	}
	return nil
}
