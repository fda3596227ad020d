package runner

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/cucumber/godog"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner/internal/compare"
	"github.com/olmspec/olmspec/runner/internal/feature"
	"github.com/olmspec/olmspec/steps"
)

// trial is one run of a case: on one back end, under one set of variants, with one script of answers to chance.
type trial struct {
	*testCase
	verdict *verdict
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
	// installed is what was installed at the end, if that is to be shown.
	installed []string
	graphs    []reports.Graph
}

// stepOutcome is what one step that ran left behind.
type stepOutcome struct {
	duration time.Duration
	changes  []cluster.Change
	// state is the cluster after the step, if back ends are compared and the step changed it.
	state []compare.Fact
}

func (t *trial) open(ctx context.Context) (err error) {
	options := cluster.Options{API: t.api, Variants: t.variants, Chooser: t.chooser}
	if t.proving != "" {
		options.Variants = append(variant.Set{t.proving}, t.variants...)
	}
	if t.cluster, err = t.backend.Open(ctx, options); err != nil {
		return err
	}
	setting := steps.Setting{API: t.api, Dir: filepath.Dir(t.File), Library: t.verdict.plan.library}
	if t.world, err = steps.NewWorld(ctx, t.cluster, setting); err != nil {
		return errors.Join(err, t.cluster.Close(context.WithoutCancel(ctx)))
	}
	return nil
}

// step is the one that is running.
func (t *trial) step() *feature.Step { return &t.Steps[len(t.outcomes)] }

func (t *trial) beginStep(blank *godog.Step) error {
	if t.over {
		return nil
	}
	t.began = time.Now()
	step := t.step()
	blank.Text = step.Text
	if t.verdict.plan.vocabulary.Match(step.Text) != nil {
		return nil
	}
	if blank.Type = messages.PickleStepType_UNKNOWN; step.Outcome {
		blank.Type = messages.PickleStepType_OUTCOME
	}
	return fillIn(blank, step.Input, t.world.Expand)
}

func (t *trial) perform(ctx context.Context, step *steps.Step) error {
	var next *steps.Step
	if i := len(t.outcomes) + 1; i < len(t.Steps) {
		next = t.verdict.plan.vocabulary.Match(t.Steps[i].Text)
	}
	return t.world.Perform(ctx, step, t.step().Input, next)
}

// endStep records the running step, and reports whether it was the trial's last.
func (t *trial) endStep(ctx context.Context, err error) bool {
	step := t.step()
	outcome := stepOutcome{duration: time.Since(t.began), changes: t.world.Drain()}
	if t.verdict.compares(t) && t.world.Settled() {
		var failed error
		outcome.state, failed = t.observe(ctx, step)
		err = cmp.Or(err, failed)
	}
	t.outcomes = append(t.outcomes, outcome)
	if err != nil {
		t.failure = t.describeFailure(ctx, step, err)
	}
	t.over = err != nil || len(t.outcomes) == len(t.Steps)
	return t.over
}

func (t *trial) close(ctx context.Context) error {
	if t.verdict.compares(t) && t.backend == t.verdict.plan.real {
		t.verdict.difference = t.differenceFrom(ctx, t.verdict.simulated)
	}
	t.graphs = t.drawGraphs(ctx)
	var err error
	if t.severalAPIs {
		t.installed, err = t.world.Installed(ctx)
	}
	err = errors.Join(err, t.keepArtifacts(ctx), t.cluster.Close(ctx))
	t.cluster, t.world = nil, nil
	return err
}
