package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/cluster/ability"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report/coverage"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner/internal/feature"
	"github.com/olmspec/olmspec/steps"
)

// plan is the options, checked, and the cases that they select.
type plan struct {
	Options
	backends
	vocabulary *steps.Vocabulary
	library    *catalogs.Library
	cases      []*testCase
	files      map[string]feature.File
	// opened has the digest of each openedCatalog.
	opened *sync.Map
	// fileWarnings belong to no scenario.
	fileWarnings []reports.Warning
	// surveys are what the real back end has told so far.
	surveys map[cluster.API]ability.Survey
	// coverage is nil unless it is asked for.
	coverage *coverage.Tally
	// tables, if set, takes the failures of table assertions, so that they can be rewritten.
	tables *foundTables
}

// stepAfter returns our own step that follows the case's i-th, or nil.
func (p *plan) stepAfter(c *testCase, i int) *steps.Step {
	if i+1 == len(c.Steps) {
		return nil
	}
	return p.vocabulary.Match(c.Steps[i+1].Text)
}

func (p *plan) settingOf(c *testCase) steps.Setting {
	return steps.Setting{
		API: c.api, Platform: c.platform, Gates: c.gates,
		Dir: filepath.Dir(c.File), Library: p.library, Overlay: p.Overlay, Script: scriptOf(c.Scenario), Opening: p.Opening, Opened: p.noteOpened,
	}
}

func scriptOf(scenario *feature.Scenario) []steps.Input {
	script := make([]steps.Input, len(scenario.Steps))
	for i, step := range scenario.Steps {
		script[i] = step.Input
	}
	return script
}

// testCase is one scenario or Examples row under one API. It gives one result.
type testCase struct {
	*feature.Scenario
	api               cluster.API
	variants, catches variant.Set
	platform          platform.Platform
	gates             gate.Set
	since             *semver.Version
	// start is the version that the case starts at, if its scenario starts at every version.
	start string
	// severalAPIs says that the scenario has other cases, to be shown beside this one.
	severalAPIs bool
}

func (c *testCase) fileStem() string {
	return strings.TrimSuffix(filepath.Base(c.File), filepath.Ext(c.File))
}

// stepAtFault is the step to show for the error of the case's i-th.
func (c *testCase) stepAtFault(i int, err error) *feature.Step {
	if earlier, ok := errors.AsType[*steps.EarlierError](err); ok {
		i -= earlier.StepsBack
	}
	return &c.Steps[i]
}

func newPlan(ctx context.Context, options Options) (*plan, error) {
	vocabulary, err := options.vocabulary()
	if err != nil {
		return nil, err
	}
	p := &plan{Options: options, opened: new(sync.Map), vocabulary: vocabulary, library: cmp.Or(options.Library, &catalogs.Library{}), surveys: map[cluster.API]ability.Survey{}}
	if p.backends, err = sortBackends(options.Backends); err != nil {
		return nil, err
	}
	if options.Jobs < 0 {
		return nil, fmt.Errorf("the number of jobs is %d, and must be at least 1", options.Jobs)
	}
	if err := p.selectCases(); err != nil {
		return nil, err
	}
	if len(p.cases) == 0 {
		return nil, ErrNoScenario
	}
	if options.Prove && p.sim == nil {
		return nil, errors.New("proving runs variants, which need the simulator among the back ends")
	}
	if err := p.addVariants(); err != nil {
		return nil, err
	}
	p.repeatCases(ctx)
	return p, nil
}

// addVariants switches on those of the options, wherever the API has them.
func (p *plan) addVariants() error {
	for _, name := range p.Variants {
		v, err := variant.Parse(name)
		if err != nil {
			return err
		}
		if p.real != nil {
			return fmt.Errorf("variant %s runs on the simulator only, not on %s", v, p.real.Name)
		}
		if !slices.ContainsFunc(p.cases, func(c *testCase) bool { return c.api.Knows(v) }) {
			return fmt.Errorf("variant %s has no meaning for the OLM API of any selected scenario", v)
		}
		for _, c := range p.cases {
			if c.api.Knows(v) && !slices.Contains(c.variants, v) {
				c.variants = append(c.variants, v)
			}
		}
	}
	return nil
}

func tagNames(scenario *feature.Scenario) []string {
	var names []string
	for _, tag := range scenario.Tags {
		names = append(names, tag.Name)
	}
	return names
}
