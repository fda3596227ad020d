package reports

import (
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/grouping"
)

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
	return grouping.By(r.all(), func(s *Scenario) string { return s.File })
}

func (r *Results) skipsByReason() [][]*Scenario {
	return grouping.By(withStatus(r.all(), Skipped), func(s *Scenario) string { return s.SkipReason })
}

// apiDifferences lists, for each scenario on which the APIs disagree, its runs. A skipped run gave no answer.
func (r *Results) apiDifferences() [][]*Scenario {
	type identity struct {
		file, title string
		line        int
	}
	ran := slices.DeleteFunc(r.all(), func(s *Scenario) bool { return s.Status == Skipped })
	groups := grouping.By(ran, func(s *Scenario) identity { return identity{s.File, s.title(), s.Line} })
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

// warnings lists those of the run and of its scenarios, each once: scenarios that share a Background share its warnings.
func (r *Results) warnings() []Warning {
	all := slices.Clone(r.Warnings)
	for _, s := range r.all() {
		all = append(all, s.Warnings...)
	}
	var once []Warning
	for _, same := range grouping.By(all, func(w Warning) Warning { return w }) {
		once = append(once, same[0])
	}
	return once
}
