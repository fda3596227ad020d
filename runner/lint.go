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
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/steps"
)

// Checked is what Check found. Its lists are in order of file and line, and have nothing twice.
type Checked struct {
	// Scenarios is how many were read.
	Scenarios        int
	Faults, Warnings []*Fault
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

// Check finds the faults of the selected scenarios without running them. An error means that the options are unusable.
func Check(ctx context.Context, options Options) (Checked, error) {
	vocabulary, err := steps.Dialect(options.Dialect)
	if err != nil {
		return Checked{}, err
	}
	p := &plan{Options: options, opened: new(sync.Map), vocabulary: vocabulary, library: &catalogs.Library{}}
	p.cases, err = selectCases(options, p.vocabulary)
	var found []*Fault
	for _, err := range flatten(err) {
		at, isPlaced := errors.AsType[*Fault](err)
		if !isPlaced {
			return Checked{}, err
		}
		found = append(found, at)
	}
	if len(p.cases)+len(found) == 0 {
		return Checked{}, errNoScenario
	}
	for _, c := range p.cases {
		failures, err := p.lint(ctx, c)
		if err != nil {
			return Checked{}, err
		}
		for _, failure := range failures {
			found = append(found, &Fault{File: c.File, Line: failure.Line, Err: errors.New(failure.Message)})
		}
	}
	return Checked{Asked: p.asked(ctx, new(Simulator())), Scenarios: len(p.cases), Faults: inOrder(append(found, duplicateNames(p.cases)...))}, nil
}

// inOrder sorts faults by their places, and drops the repeats that a Background or an outline gives.
func inOrder(faults []*Fault) []*Fault {
	seen := map[string]bool{}
	faults = slices.DeleteFunc(faults, func(fault *Fault) (repeat bool) {
		repeat, seen[fault.Error()] = seen[fault.Error()], true
		return repeat
	})
	slices.SortStableFunc(faults, func(a, b *Fault) int { return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line) })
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

func (p *plan) lint(ctx context.Context, c *testCase) ([]*reports.Failure, error) {
	// Steps need a cluster for the names of its namespaces and images. Nothing is installed on this one.
	idle, err := Simulator().Open(ctx, cluster.Options{API: c.api})
	if err != nil {
		return nil, err
	}
	world, err := steps.NewWorld(ctx, idle, p.settingOf(c))
	if err != nil {
		return nil, err
	}
	failures := p.faultsOf(c)
	for i := range c.Steps {
		written := &c.Steps[i]
		step := p.vocabulary.Match(written.Text)
		if step == nil || step.Check(c.api, written.Input) != nil {
			continue
		}
		next := p.stepAfter(c, i)
		if next != nil && next.Check(c.api, c.Steps[i+1].Input) != nil {
			next = nil
		}
		if err := world.Lint(ctx, step, written.Input, next); err != nil {
			failures = append(failures, stepFailure(c.stepAtFault(i, err), err))
		}
	}
	return failures, nil
}

// duplicateNames finds scenarios that a report could not tell apart.
func duplicateNames(cases []*testCase) []*Fault {
	type identity struct {
		file, rule, name string
		api              cluster.API
	}
	first := map[identity]int{}
	var faults []*Fault
	for _, c := range cases {
		id := identity{c.File, c.Rule, c.Name, c.api}
		switch line, seen := first[id]; {
		case !seen:
			first[id] = c.Heading
		case line != c.Heading:
			faults = append(faults, &Fault{File: c.File, Line: c.Heading, Err: fmt.Errorf("duplicate name: the scenario on line %d is also called %q", line, c.Name)})
		}
	}
	return faults
}
