package runner

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cucumber/godog"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/olmspec/olmspec/steps"
)

// silentFormat prints nothing: results are recorded in hooks, with their own files and lines.
const silentFormat = "olmspec-silent"

type silentFormatter struct{ *godog.BaseFmt }

func (silentFormatter) Summary() {}

var registerFormat = sync.OnceFunc(func() {
	godog.Format(silentFormat, "Prints nothing.", func(suite string, out io.Writer) godog.Formatter {
		return silentFormatter{godog.NewBaseFmt(suite, out)}
	})
})

type trialKey struct{}

func trialOf(ctx context.Context) *trial { return ctx.Value(trialKey{}).(*trial) }

// runRound has godog match and call the trials' steps. godog cannot replay a scenario or pick an Examples row, so
// it gets a blank scenario for each trial, whose steps are filled in just before they are matched.
func (s *schedule) runRound(ctx context.Context, trials []*trial, jobs int) {
	registerFormat()
	blanks := bytes.NewBufferString("Feature: round\n")
	for i, t := range trials {
		fmt.Fprintf(blanks, "Scenario: %d\n%s", i, strings.Repeat("* _\n", len(t.Steps)))
	}
	godog.TestSuite{
		TestSuiteInitializer: func(suite *godog.TestSuiteContext) { s.register(suite.ScenarioContext(), trials) },
		Options: &godog.Options{
			Format:          silentFormat,
			Output:          io.Discard,
			Strict:          true,
			Concurrency:     jobs,
			DefaultContext:  ctx,
			FeatureContents: []godog.Feature{{Name: "round", Contents: blanks.Bytes()}},
		},
	}.Run()
}

func (s *schedule) register(sc *godog.ScenarioContext, trials []*trial) {
	sc.Before(func(ctx context.Context, blank *godog.Scenario) (context.Context, error) {
		i, _ := strconv.Atoi(blank.Name)
		return context.WithValue(ctx, trialKey{}, trials[i]), s.open(ctx, trials[i])
	})
	sc.StepContext().Before(func(ctx context.Context, blank *godog.Step) (context.Context, error) {
		return ctx, trialOf(ctx).beginStep(ctx, blank)
	})
	for step, pattern := range s.patternsFor(trials) {
		sc.Step(pattern, func(ctx context.Context) error { return trialOf(ctx).perform(ctx, step) })
	}
	if s.Steps != nil {
		s.Steps(sc)
	}
	sc.StepContext().After(func(ctx context.Context, _ *godog.Step, status godog.StepResultStatus, err error) (context.Context, error) {
		t := trialOf(ctx)
		if status == godog.StepUndefined && !t.over {
			err = s.vocabulary.UndefinedIn(s.settingOf(t.testCase), t.step().Input)
		}
		if status != godog.StepPassed && err == nil {
			err = errors.New("the step was skipped, which cannot count as a pass")
		}
		if !t.over && t.endStep(ctx, err) {
			s.close(ctx, t)
		}
		return ctx, nil
	})
}

// patternsFor gives godog a pattern for each step that the trials call. It has no others, since godog tries every pattern
// on every step, twice.
func (s *schedule) patternsFor(trials []*trial) map[*steps.Step]*regexp.Regexp {
	wordings, own := map[*steps.Step][]string{}, map[string]bool{}
	for _, t := range trials {
		for _, written := range t.Steps {
			if step := s.vocabulary.Match(written.Text); step != nil {
				wordings[step] = append(wordings[step], s.vocabulary.Wording(written.Text))
			} else {
				own[written.Text] = true
			}
		}
	}
	patterns := map[*steps.Step]*regexp.Regexp{}
	for step, texts := range wordings {
		patterns[step] = step.Pattern()
		// godog would call a text ambiguous that a step of the user's own has taken from ours.
		if slices.ContainsFunc(slices.Collect(maps.Keys(own)), step.Pattern().MatchString) {
			patterns[step] = anyOf(texts)
		}
	}
	return patterns
}

func anyOf(texts []string) *regexp.Regexp {
	var quoted []string
	for _, text := range slices.Compact(slices.Sorted(slices.Values(texts))) {
		quoted = append(quoted, regexp.QuoteMeta(text))
	}
	return regexp.MustCompile("^(?:" + strings.Join(quoted, "|") + ")$")
}

// open gives a trial its cluster. A back end that cannot give one ends the whole run.
func (s *schedule) open(ctx context.Context, t *trial) error {
	err := ctx.Err()
	if err == nil {
		err = t.open(ctx)
	}
	if err != nil {
		t.over = true
		s.stop(fmt.Errorf("back end %s: %w", t.backend.Name, err))
	}
	return err
}

func (s *schedule) close(ctx context.Context, t *trial) {
	cutShort := ctx.Err() != nil && t.failure != nil
	if err := t.close(context.WithoutCancel(ctx)); err != nil {
		s.stop(fmt.Errorf("back end %s: %w", t.backend.Name, err))
	}
	if !cutShort {
		s.finish(ctx, t)
	}
}

// fillIn gives a blank step its text and argument. Users' own steps read them there, with variables expanded.
func fillIn(blank *godog.Step, input steps.Input, expand func(string) (string, error)) error {
	var faults []error
	expanded := func(text string) string {
		text, err := expand(text)
		faults = append(faults, err)
		return text
	}
	blank.Text = expanded(input.Text)
	if input.DocString != nil {
		blank.Argument = &messages.PickleStepArgument{DocString: &godog.DocString{Content: expanded(*input.DocString)}}
	}
	if input.Table != nil {
		table := &godog.Table{}
		for _, cells := range input.Table {
			row := &messages.PickleTableRow{}
			for _, cell := range cells {
				row.Cells = append(row.Cells, &messages.PickleTableCell{Value: expanded(cell)})
			}
			table.Rows = append(table.Rows, row)
		}
		blank.Argument = &messages.PickleStepArgument{DataTable: table}
	}
	return errors.Join(faults...)
}
