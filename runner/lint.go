package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/steps"
)

// Lint finds the faults of the selected scenarios without running them. It returns how many scenarios it read, and
// each fault once, as "file:line: cause". An error means that the options are unusable.
func Lint(ctx context.Context, options Options) (scenarios int, faults []string, err error) {
	vocabulary, err := steps.Dialect(options.Dialect)
	if err != nil {
		return 0, nil, err
	}
	p := &plan{Options: options, vocabulary: vocabulary, library: &catalogs.Library{}}
	p.cases, err = selectCases(options, p.vocabulary)
	var found []*usertext.Error
	for _, err := range flatten(err) {
		at, isPlaced := errors.AsType[*usertext.Error](err)
		if !isPlaced {
			return 0, nil, err
		}
		found = append(found, at)
	}
	if len(p.cases)+len(found) == 0 {
		return 0, nil, errNoScenario
	}
	for _, c := range p.cases {
		failures, err := p.lint(ctx, c)
		if err != nil {
			return 0, nil, err
		}
		for _, failure := range failures {
			found = append(found, &usertext.Error{File: c.File, Line: failure.Line, Err: errors.New(failure.Message)})
		}
	}
	found = append(found, duplicateNames(p.cases)...)
	slices.SortStableFunc(found, func(a, b *usertext.Error) int {
		if a.File != b.File {
			return strings.Compare(a.File, b.File)
		}
		return a.Line - b.Line
	})
	seen := map[string]bool{}
	for _, fault := range found {
		if text := fault.Error(); !seen[text] {
			seen[text], faults = true, append(faults, text)
		}
	}
	return len(p.cases), faults, nil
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
	// The cluster only lends its names; nothing is published to it.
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
