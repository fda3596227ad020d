package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/steps"
)

// Checked is what Check found. Its lists are in order of file and line, and have nothing twice.
type Checked struct {
	// Scenarios is how many were read.
	Scenarios        int
	Faults, Warnings []*usertext.Error
	// Asked has the versions and the catalogs.
	Asked *reports.Asked
}

// Lint is Check, with each fault as "file:line: cause".
func Lint(ctx context.Context, options Options) (scenarios int, faults []string, err error) {
	checked, err := Check(ctx, options)
	for _, fault := range checked.Faults {
		faults = append(faults, fault.Error())
	}
	return checked.Scenarios, faults, err
}

// Check finds the faults and warnings of the selected scenarios, but does not judge their claims. It uses no cluster
// and pulls no image. An error means that the options are unusable.
func Check(ctx context.Context, options Options) (Checked, error) {
	vocabulary, err := options.vocabulary()
	if err != nil {
		return Checked{}, err
	}
	p := &plan{Options: options, opened: new(sync.Map), vocabulary: vocabulary, library: cmp.Or(options.Library, &catalogs.Library{})}
	var found []*usertext.Error
	for _, err := range flatten(p.selectCases()) {
		at, isPlaced := errors.AsType[*usertext.Error](err)
		if !isPlaced {
			return Checked{}, err
		}
		found = append(found, at)
	}
	if len(p.cases)+len(found) == 0 {
		return Checked{}, ErrNoScenario
	}
	warnings := p.fileWarnings
	for _, c := range p.cases {
		failures, fromSteps, err := p.lint(ctx, c)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return Checked{}, err
		}
		warnings = append(warnings, p.warningsOf(c, fromSteps)...)
		for _, failure := range failures {
			// A run gives each hint a line, and here a fault has just one.
			cause := strings.ReplaceAll(failure.Message, "\n  or: ", "; or: ")
			found = append(found, &usertext.Error{File: c.File, Line: failure.Line, Err: errors.New(cause)})
		}
	}
	return Checked{
		Asked: p.asked(ctx, new(Simulator())), Scenarios: len(p.cases),
		Faults: inOrder(append(found, duplicateNames(p.cases)...)), Warnings: inOrder(asFaults(warnings)),
	}, nil
}

func asFaults(warnings []reports.Warning) []*usertext.Error {
	faults := make([]*usertext.Error, len(warnings))
	for i, warning := range warnings {
		faults[i] = &usertext.Error{File: warning.File, Line: warning.Line, Err: errors.New(warning.Message)}
	}
	return faults
}

// inOrder sorts faults by their places, and drops the repeats that a Background or an outline gives.
func inOrder(faults []*usertext.Error) []*usertext.Error {
	seen := map[string]bool{}
	faults = slices.DeleteFunc(faults, func(fault *usertext.Error) (repeat bool) {
		repeat, seen[fault.Error()] = seen[fault.Error()], true
		return repeat
	})
	slices.SortStableFunc(faults, func(a, b *usertext.Error) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
	return faults
}

func flatten(err error) []error {
	joined, ok := err.(interface{ Unwrap() []error })
	if !ok {
		return slices.DeleteFunc([]error{err}, func(err error) bool { return err == nil })
	}
	var all []error
	for _, part := range joined.Unwrap() {
		all = append(all, flatten(part)...)
	}
	return all
}

// simulate gives a case a world on the simulator, in which chance always takes its first alternative.
func (p *plan) simulate(ctx context.Context, c *testCase, log *warningLog) (*steps.World, error) {
	log.line = c.Line
	simulated, err := Simulator().Open(ctx, cluster.Options{
		API: c.api, Platform: c.platform, Gates: c.gates, Variants: c.variants, Chooser: chance.Replay(nil), Warn: log.addMessage,
	})
	if err != nil {
		return nil, err
	}
	setting := p.settingOf(c)
	setting.Variants, setting.Warn = c.variants, log.add
	return steps.NewWorld(ctx, simulated, setting)
}

// lint reads each step of a case. If all are sound, and their catalogs are at hand, it goes on to a dry run.
func (p *plan) lint(ctx context.Context, c *testCase) ([]*reports.Failure, []reports.Warning, error) {
	var log warningLog
	world, err := p.simulate(ctx, c, &log)
	if err != nil {
		return nil, nil, err
	}
	failures := p.faultsOf(c)
	for i := range c.Steps {
		written := &c.Steps[i]
		step := p.vocabulary.Match(written.Text)
		if step == nil {
			continue
		}
		next := p.stepAfter(c, i)
		if next != nil && next.Check(c.api, c.Steps[i+1].Input) != nil {
			next = nil
		}
		log.line = written.Line
		// What Check finds is among the failures already.
		if err := world.Lint(ctx, step, written.Input, next); err != nil && step.Check(c.api, written.Input) == nil {
			failures = append(failures, stepFailure(c.stepAtFault(i, err), err))
		}
	}
	if len(failures) > 0 || !world.CatalogsKnown() || p.unmetNeed(c) != "" {
		return failures, log.standing(c.File, false), nil
	}
	cases, err := p.repeated(ctx, c)
	if err != nil {
		return []*reports.Failure{stepFailure(&c.Steps[slices.IndexFunc(c.Steps, p.repeats)], err)}, log.standing(c.File, false), nil
	}
	var warnings []reports.Warning
	for _, one := range cases {
		faults, doubts, err := p.dryRun(ctx, one)
		if err != nil {
			return nil, nil, err
		}
		failures, warnings = append(failures, faults...), append(warnings, doubts...)
	}
	return failures, warnings, nil
}

// dryRun performs a case's steps up to the first that fails, for what only shows then: warnings, and claims that could
// not fail. Other failures are for a run to report.
func (p *plan) dryRun(ctx context.Context, c *testCase) ([]*reports.Failure, []reports.Warning, error) {
	var log warningLog
	world, err := p.simulate(ctx, c, &log)
	if err != nil {
		return nil, nil, err
	}
	for i := range c.Steps {
		written := &c.Steps[i]
		step := p.vocabulary.Match(written.Text)
		if step == nil { // It is one of the user's own.
			return nil, log.standing(c.File, false), nil
		}
		log.line = written.Line
		switch err := world.Perform(ctx, step, written.Input, p.stepAfter(c, i)); {
		case errors.Is(err, steps.ErrCannotFail):
			return []*reports.Failure{stepFailure(written, err)}, log.standing(c.File, false), nil
		case err != nil:
			return nil, log.standing(c.File, false), nil //nolint:nilerr // Linting judges no claim.
		}
	}
	return nil, log.standing(c.File, true), nil
}

// duplicateNames finds scenarios that a report could not tell apart.
func duplicateNames(cases []*testCase) []*usertext.Error {
	type identity struct {
		file, rule, name string
		api              cluster.API
	}
	first := map[identity]int{}
	var faults []*usertext.Error
	for _, c := range cases {
		id := identity{c.File, c.Rule, c.Name, c.api}
		switch line, seen := first[id]; {
		case !seen:
			first[id] = c.Heading
		case line != c.Heading:
			faults = append(faults, &usertext.Error{File: c.File, Line: c.Heading, Err: fmt.Errorf("duplicate name: the scenario on line %d is also called %q", line, c.Name)})
		}
	}
	return faults
}
