package runner

import (
	"fmt"
	"path/filepath"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/report/coverage"
)

// cover adds what OLM installed during a step to the run's coverage, if that is asked for.
func (t *trial) cover(changes []cluster.Change) {
	tally := t.tally.plan.coverage
	if tally == nil || t.proving != "" {
		return
	}
	origins := map[string][]coverage.Origin{}
	for name, readings := range t.world.Readings() {
		under := fmt.Sprintf("catalog %q", name)
		for _, reading := range readings {
			origin := coverage.Origin{Place: filepath.ToSlash(reading.Place), Mode: string(reading.Mode)}
			if reading.Over != nil {
				origin.Over = under
			}
			tally.Add(origin, reading.Content, reading.Over)
			origins[name], under = append(origins[name], origin), origin.String()
		}
	}
	if t.api.Is2023() {
		tally.Note("Coverage leaves out the scenarios on OLM " + string(t.api))
	}
	for _, install := range t.hops.Read(changes, origins) {
		tally.Count(install)
	}
}
