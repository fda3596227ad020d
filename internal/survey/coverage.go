package survey

import (
	"maps"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/survey/internal/install"
)

// coverage is how much of a package went through the simulator, under any API and in any install mode.
type coverage struct {
	installs, upgrades map[startName]reach
	ranOnV1            bool
	doubts             map[string]bool
	// addOns has the names of the bundles that were installed with each add-on's kind.
	addOns map[string]map[string]bool
}

// startName is the same for a bundle in every edition, so that it counts once.
type startName struct{ channel, from, bundle string }

// reach is how far the simulator got with a start.
type reach struct{ simulated, noManifests bool }

func (r reach) or(other reach) reach {
	return reach{r.simulated || other.simulated, r.noManifests || other.noManifests}
}

func newCoverage() coverage {
	return coverage{installs: map[startName]reach{}, upgrades: map[startName]reach{}, doubts: map[string]bool{}, addOns: map[string]map[string]bool{}}
}

// note keeps what a step to a bundle left open.
func (c *coverage) note(to *catalogs.Bundle, outcome *install.Outcome) {
	for _, doubt := range outcome.Doubts {
		c.doubts[doubt] = true
	}
	if outcome.Unknown != nil {
		c.doubts[to.Name+" could not be simulated: "+outcome.Unknown.Error()] = true
	}
	for _, kind := range outcome.AddOns {
		if c.addOns[kind] == nil {
			c.addOns[kind] = map[string]bool{}
		}
		c.addOns[kind][to.Name] = true
	}
}

func (c *coverage) addTo(r *Result, pkg string) {
	r.Installs.add(c.installs)
	r.Upgrades.add(c.upgrades)
	for _, text := range slices.Sorted(maps.Keys(c.doubts)) {
		r.Doubts = append(r.Doubts, Doubt{pkg, text})
	}
	for _, kind := range slices.Sorted(maps.Keys(c.addOns)) {
		r.Missing = append(r.Missing, Missing{Package: pkg, Needs: kind, AddOn: true, Bundles: slices.Sorted(maps.Keys(c.addOns[kind]))})
	}
}

func (t *Tally) add(starts map[startName]reach) {
	for _, r := range starts {
		switch t.Total++; {
		case !r.simulated:
			t.NotReached++
		case r.noManifests:
			t.NoManifests++
		}
	}
}
