package runner

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/runner/internal/feature"
	"github.com/olmspec/olmspec/runner/internal/tagexpr"
	"github.com/olmspec/olmspec/steps"
)

// selectCases returns those of the files that could be read, with the faults of the others.
func selectCases(options Options, vocabulary *steps.Vocabulary) ([]*testCase, error) {
	defaultAPI, err := cluster.ParseAPI(cmp.Or(options.OLM, string(vocabulary.DefaultAPI())))
	if err != nil {
		return nil, err
	}
	hasTags, err := tagexpr.Parse(options.Tags)
	if err != nil {
		return nil, err
	}
	name, err := regexp.Compile(options.Name)
	if err != nil {
		return nil, fmt.Errorf("bad name pattern: %w", err)
	}
	paths := options.Paths
	if len(paths) == 0 {
		paths = []string{"features"}
	}
	scenarios, err := feature.Load(paths, options.Overlay, vocabulary)
	faults := []error{err}
	var cases []*testCase
	for _, scenario := range scenarios {
		d, err := readDirectives(scenario, defaultAPI)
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
			cases = append(cases, &testCase{
				Scenario: scenario, api: api, since: d.sinceFor(api), severalAPIs: len(d.apis) > 1,
				variants: knownTo(api, d.variants), catches: knownTo(api, d.catches),
			})
		}
	}
	return cases, errors.Join(faults...)
}
