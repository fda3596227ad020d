package reports

import (
	"slices"
	"strings"
)

// groupBy collects the scenarios that share a key, in order of first appearance.
func groupBy[K comparable](scenarios []*Scenario, key func(*Scenario) K) [][]*Scenario {
	var groups [][]*Scenario
	index := map[K]int{}
	for _, scenario := range scenarios {
		i, seen := index[key(scenario)]
		if !seen {
			i = len(groups)
			index[key(scenario)] = i
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], scenario)
	}
	return groups
}

func (r *Results) all() []*Scenario {
	all := make([]*Scenario, len(r.Scenarios))
	for i := range r.Scenarios {
		all[i] = &r.Scenarios[i]
	}
	return all
}

func withStatus(scenarios []*Scenario, status Status) []*Scenario {
	return slices.DeleteFunc(slices.Clone(scenarios), func(s *Scenario) bool { return s.Status != status })
}

func (r *Results) byFile() [][]*Scenario {
	return groupBy(r.all(), func(s *Scenario) string { return s.File })
}

func (r *Results) skipsByReason() [][]*Scenario {
	return groupBy(withStatus(r.all(), Skipped), func(s *Scenario) string { return s.SkipReason })
}

// apiDifferences lists, for each scenario on which the APIs disagree, its runs. A skipped run gave no answer.
func (r *Results) apiDifferences() [][]*Scenario {
	type identity struct {
		file, title string
		line        int
	}
	ran := slices.DeleteFunc(r.all(), func(s *Scenario) bool { return s.Status == Skipped })
	groups := groupBy(ran, func(s *Scenario) identity { return identity{s.File, s.title(), s.Line} })
	return slices.DeleteFunc(groups, func(runs []*Scenario) bool {
		return !slices.ContainsFunc(runs[1:], func(s *Scenario) bool {
			return s.API != runs[0].API && s.outcome() != runs[0].outcome()
		})
	})
}

// outcome is what is compared between APIs.
func (s *Scenario) outcome() string {
	if len(s.Installed) == 0 {
		return string(s.Status) + ", nothing installed"
	}
	return string(s.Status) + ", installed " + strings.Join(slices.Sorted(slices.Values(s.Installed)), ", ")
}
