package olmv0

import (
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/index"
)

// Reach names, in order, the given packages and all that their requirements lead to in any of the catalogs.
// No other package of the catalogs bears on how they resolve.
func Reach(contents []*catalogs.Catalog, packages ...string) []string {
	reached, followed := slices.Compact(slices.Sorted(slices.Values(packages))), map[string]bool{}
	for next := 0; next < len(reached); next++ {
		for _, requirement := range requirementsOf(contents, reached[next]) {
			if followed[requirement.Key] {
				continue
			}
			followed[requirement.Key] = true
			for _, provider := range providersOf(contents, requirement) {
				if !slices.Contains(reached, provider) {
					reached = append(reached, provider)
				}
			}
		}
	}
	slices.Sort(reached)
	return reached
}

func requirementsOf(contents []*catalogs.Catalog, pkg string) []*index.Requirement {
	var all []*index.Requirement
	for _, content := range contents {
		for _, channel := range index.Of(content).Channels(pkg) {
			for _, e := range channel.Entries {
				requirements, _ := e.Requirements() // One that does not parse leads nowhere.
				all = append(all, requirements...)
			}
		}
	}
	return all
}

// providersOf also counts entries that are not candidates, such as skipped ones, since an explanation may name them.
func providersOf(contents []*catalogs.Catalog, requirement *index.Requirement) []string {
	if requirement.Package != "" {
		return []string{requirement.Package}
	}
	var providers []string
	judge := index.NewJudge(requirement)
	meets := func(c *index.Channel) bool {
		return slices.ContainsFunc(c.Entries, func(e *index.Entry) bool { return judge.Passes(e.Operator) })
	}
	for _, content := range contents {
		if content == nil {
			continue
		}
		for _, p := range content.Packages() {
			if slices.ContainsFunc(index.Of(content).Channels(p.Name), meets) {
				providers = append(providers, p.Name)
			}
		}
	}
	return providers
}
