package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/grammar"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner/internal/feature"
	"github.com/olmspec/olmspec/steps"
)

// traceLength is how many of the last transitions a failure shows.
const traceLength = 12

// stepFailure places a step's error on its line, or on the line of its table or doc string that is at fault.
func stepFailure(step *feature.Step, err error) *reports.Failure {
	failure := &reports.Failure{Cause: reports.StepError, Line: step.Line, Step: step.Keyword + " " + step.Text, Message: err.Error()}
	if at, ok := errors.AsType[*usertext.Error](err); ok && at.File == "" {
		failure.Message = strings.Replace(failure.Message, at.Error(), at.Err.Error(), 1)
		if at.Line > 0 && len(step.ArgumentLines) > 0 {
			failure.Line = step.ArgumentLines[min(at.Line, len(step.ArgumentLines))-1]
		}
	}
	if mismatch, ok := errors.AsType[*steps.Mismatch](err); ok {
		failure.Cause, failure.Expected, failure.Found = reports.FalseClaim, mismatch.Expected, mismatch.Found
	}
	if hinted, ok := errors.AsType[*grammar.Hinted](err); ok {
		failure.Hints = hinted.Hints
	}
	if errors.Is(err, steps.ErrUndefined) {
		failure.Cause = reports.UndefinedStep
	}
	return failure
}

func (t *trial) describeFailure(ctx context.Context, step *feature.Step, err error) *reports.Failure {
	failure := stepFailure(step, err)
	if t.proving != "" && failure.Cause == reports.FalseClaim {
		// Under --prove a false claim is the success, and is never shown, so it needs no explanation.
		return failure
	}
	if failure.Cause == reports.FalseClaim && step.Type == messages.PickleStepType_CONTEXT {
		if actions := t.tally.plan.vocabulary.ActionsFor(t.world.Setting, step.Input); len(actions) > 0 {
			failure.Message += "\nUnder Given too, this step only checks. The nearest that acts is: " + actions[0]
			failure.Hints = actions[:1]
		}
	}
	failure.Backend, failure.Trace, failure.Alternative = t.backend.Name, t.lastTransitions(len(t.outcomes)), t.answers()
	world := t.world
	t.explain = func(ctx context.Context) { failure.Explanation = world.Explain(ctx, err) }
	// A real cluster is gone once the trial ends. Of the simulator's alternatives only the one that is shown is explained.
	if t.backend != t.tally.plan.sim || t.proving != "" {
		t.explain(ctx)
		t.explain = nil
	}
	return failure
}

func (t *trial) answers() []string {
	var answers []string
	for _, answer := range t.chooser.Answers() {
		answers = append(answers, answer.String())
	}
	return answers
}

// lastTransitions returns the last lines of the trace, as it was after stepCount steps.
func (t *trial) lastTransitions(stepCount int) []string {
	var trace []string
	for i := stepCount - 1; i >= 0 && len(trace) < traceLength; i-- {
		trace = append(transitions(t.outcomes[i].changes), trace...)
	}
	return trace[max(0, len(trace)-traceLength):]
}

func transitions(changes []cluster.Change) []string {
	var lines []string
	for _, change := range changes {
		lines = append(lines, change.Transitions()...)
	}
	return lines
}

// keepArtifacts saves what a real cluster has to show, while it is still there.
func (t *trial) keepArtifacts(ctx context.Context) error {
	inspectable, ok := t.cluster.(cluster.Inspectable)
	if !ok || t.tally.plan.Artifacts == "" {
		return nil
	}
	failure := cmp.Or(t.tally.difference, t.failure)
	if failure == nil {
		return nil
	}
	failure.Artifacts = filepath.Join(t.tally.plan.Artifacts, t.artifactsFolder())
	return inspectable.SaveArtifacts(ctx, failure.Artifacts)
}

// artifactsFolder ends in a hash, for files in two folders may have one name, and one line may give several cases.
func (c *testCase) artifactsFolder() string {
	return fmt.Sprintf("%s-%d-%s-%.4x", c.fileStem(), c.Line, c.api, sha256.Sum256([]byte(c.File+"\n"+c.start)))
}
