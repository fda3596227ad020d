package runner

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/cucumber/godog"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/scenario/variables"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner/internal/compare"
	"github.com/olmspec/olmspec/runner/internal/feature"
	"github.com/olmspec/olmspec/runner/internal/hops"
	"github.com/olmspec/olmspec/steps"
)

// trial is one run of a case: on one back end, under one set of variants, with one script of answers to chance.
type trial struct {
	*testCase
	tally   *tally
	backend *Backend
	// proving is the @catches: variant that is on besides the case's own.
	proving variant.Variant
	chooser *chance.Chooser

	cluster  cluster.Cluster
	world    *steps.World
	began    time.Time
	outcomes []stepOutcome
	failure  *reports.Failure
	over     bool
	log      warningLog
	// warnings are those of the log that stood at the end.
	warnings []reports.Warning
	// explain adds the explanation to a failure that does not have it yet.
	explain func(context.Context)
	// installed is what was installed at the end, if that is to be shown.
	installed []string
	graphs    []reports.Graph
	hops      hops.Reader
}

// stepOutcome is what one step that ran left behind.
type stepOutcome struct {
	duration time.Duration
	changes  []cluster.Change
	// state is the cluster after the step, if back ends are compared and the step changed it.
	state []compare.Fact
}

func (t *trial) open(ctx context.Context) (err error) {
	options := cluster.Options{API: t.api, Platform: t.platform, Gates: t.gates, Variants: t.variants, Chooser: t.chooser, Warn: t.log.addMessage}
	t.log.line = t.Line
	if t.proving != "" {
		options.Variants = append(variant.Set{t.proving}, t.variants...)
	}
	if t.cluster, err = t.backend.Open(ctx, options); err != nil {
		return err
	}
	setting := t.tally.plan.settingOf(t.testCase)
	setting.Variants, setting.Warn = options.Variants, t.log.add
	if t.world, err = steps.NewWorld(ctx, t.cluster, setting); err != nil {
		return errors.Join(err, t.cluster.Close(context.WithoutCancel(ctx)))
	}
	return nil
}

// step is the one that is running.
func (t *trial) step() *feature.Step { return &t.Steps[len(t.outcomes)] }

func (t *trial) beginStep(ctx context.Context, blank *godog.Step) error {
	if t.over {
		return nil
	}
	t.began = time.Now()
	step := t.step()
	blank.Text, t.log.line = t.tally.plan.vocabulary.Wording(step.Text), step.Line
	if t.tally.plan.vocabulary.Match(step.Text) != nil {
		return nil
	}
	blank.Type = step.Type
	if !step.Outcome() {
		if err := t.world.Foreign(ctx); err != nil {
			return err
		}
	}
	return fillIn(blank, step.Input, variables.Values(step.Values).Before(t.world.Expand))
}

// endForeignStep waits for OLM after an action of the user's own, and takes a failed check of theirs as a false claim.
func (t *trial) endForeignStep(ctx context.Context, err error) error {
	switch outcome := t.step().Outcome(); {
	case err == nil && !outcome:
		return t.world.Settle(ctx)
	case err != nil && outcome && !errors.Is(err, steps.ErrUndefined) && !errors.As(err, new(*steps.Mismatch)):
		return &steps.Mismatch{Message: err.Error()}
	default:
		return err
	}
}

func (t *trial) perform(ctx context.Context, step *steps.Step) error {
	err := t.world.Perform(ctx, step, t.step().Input, t.tally.plan.stepAfter(t.testCase, len(t.outcomes)))
	if tables := t.tally.plan.tables; tables != nil && step.Asserts() && t.step().Table != nil {
		return tables.note(t.Scenario, t.step(), err)
	}
	return err
}

// endStep records the running step, and reports whether it was the trial's last.
func (t *trial) endStep(ctx context.Context, err error) bool {
	step := t.step()
	if t.tally.plan.vocabulary.Match(step.Text) == nil {
		err = t.endForeignStep(ctx, err)
	}
	outcome := stepOutcome{duration: time.Since(t.began), changes: t.world.Drain()}
	t.cover(outcome.changes)
	if t.tally.compares(t) && t.world.Settled() {
		var failed error
		outcome.state, failed = t.observe(ctx, step)
		err = cmp.Or(err, failed)
	}
	t.outcomes = append(t.outcomes, outcome)
	if err != nil {
		t.failure = t.describeFailure(ctx, t.stepAtFault(len(t.outcomes)-1, err), err)
	}
	t.over = err != nil || len(t.outcomes) == len(t.Steps)
	return t.over
}

func (t *trial) close(ctx context.Context) error {
	if t.tally.compares(t) && t.backend == t.tally.plan.real {
		t.tally.difference, t.tally.incomparable = t.differenceFrom(ctx, t.tally.simulated)
	}
	t.warnings, t.log = t.log.standing(t.File, t.failure == nil), warningLog{}
	t.graphs = t.drawGraphs(ctx)
	var err error
	if t.severalAPIs {
		t.installed, err = t.world.Installed(ctx)
	}
	err = errors.Join(err, t.keepArtifacts(ctx), t.cluster.Close(ctx))
	t.cluster, t.world = nil, nil
	return err
}

// forgetObjects lets go of the cluster's objects, which with true manifests take megabytes. The trial itself is
// kept until its round ends.
func (t *trial) forgetObjects() {
	t.explain = nil
	for i := range t.outcomes {
		t.outcomes[i].changes = nil
	}
}
