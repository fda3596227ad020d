package runner

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/scenario/variables"
	"github.com/olmspec/olmspec/runner/internal/feature"
	"github.com/olmspec/olmspec/runner/internal/tagexpr"
)

// selectCases lists those of the files that could be read, and returns the faults of the others.
func (p *plan) selectCases() error {
	defaultAPI, err := cluster.ParseAPI(cmp.Or(p.OLM, string(p.vocabulary.DefaultAPI())))
	if err != nil {
		return err
	}
	defaultPlatform, err := platform.Parse(p.Platform)
	if err != nil {
		return err
	}
	if err := variables.Values(p.Values).Check(); err != nil {
		return err
	}
	hasTags, err := tagexpr.Parse(p.Tags)
	if err != nil {
		return err
	}
	name, err := regexp.Compile(p.Name)
	if err != nil {
		return fmt.Errorf("bad name pattern: %w", err)
	}
	paths := p.Paths
	if len(paths) == 0 {
		paths = []string{"features"}
	}
	selection, err := feature.Load(paths, p.Overlay, p.vocabulary)
	p.files, p.fileWarnings = selection.Files, selection.Warnings
	faults := []error{err}
	for _, scenario := range selection.Scenarios {
		for i := range scenario.Steps {
			scenario.Steps[i].Values = p.Values
		}
		d, err := readDirectives(scenario, p.vocabulary, defaultAPI)
		if err == nil {
			if !name.MatchString(scenario.Name) || !hasTags(append(tagNames(scenario), "@olm:"+string(d.apis[0]))) {
				continue
			}
			err = d.checkVariants(scenario)
		}
		if err != nil {
			// A tag on a feature is inherited by each of its scenarios.
			if last := faults[len(faults)-1]; last == nil || last.Error() != err.Error() {
				faults = append(faults, err)
			}
			continue
		}
		for _, api := range d.apis {
			p.cases = append(p.cases, &testCase{
				Scenario: scenario, api: api, since: d.sinceFor(api), severalAPIs: len(d.apis) > 1,
				variants: knownTo(api, d.variants), catches: knownTo(api, d.catches),
				platform: p.vocabulary.PlatformOf(scriptOf(scenario), defaultPlatform), gates: d.gatesFor(api),
			})
		}
	}
	return errors.Join(faults...)
}
