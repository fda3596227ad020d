// Package survey installs every channel of a catalog, upgrades from every entry, and says what goes wrong. It is the
// engine of "olmspec audit" and "olmspec check". The resolvers choose each path; a deep survey then takes the simulator
// along it, on the bundles' manifests.
package survey

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/survey/internal/install"
	"github.com/olmspec/olmspec/internal/versions"
)

// Options say what to survey.
type Options struct {
	// Worlds share the work that they have in common.
	Worlds []*World
	// Packages are the only ones to survey, if there are any. The others can still be dependencies.
	Packages []string
	APIs     []cluster.API
	Switches []Switch
	// Deep installs the manifests. Without it, every bundle that OLM picks is taken to work.
	Deep bool
	// Progress is told how many starts have been followed, never concurrently.
	Progress func(done, total int)
}

// World is the catalogs that clusters on one platform see, all at one priority and under different names.
type World struct {
	// Platform bears only on a deep survey, which leaves out OLM v1 where that cannot run.
	Platform platform.Platform
	Catalogs []Catalog
	// Dependencies are visible too, but are not surveyed.
	Dependencies []Catalog
	// Older, if set, is the world that clusters are upgraded from. Any entry that lets them may be installed then.
	Older *World
	// Base, if set, is another of the Worlds: this one before a change. Of both, every start is resolved, but only those
	// are simulated that the change can reach.
	Base *World
	// Assume takes a requirement that no catalog could meet as met, and the kinds of add-ons as served.
	Assume bool
	// Mend has fixes tried for the faults in the graph.
	Mend bool
	// CanEdit, if set, says which fields of a bundle's entries a person can write. Fixes that keep to those are tried first.
	CanEdit func(bundle, field string) bool
}

// Catalog is a catalog under its name.
type Catalog struct {
	Name    string
	Content *catalogs.Catalog
	// Previous, if set, is the content that Content replaces. Any of its entries may be installed at the swap.
	Previous *catalogs.Catalog
}

// Package is a package of one catalog.
type Package struct{ Catalog, Name string }

// Run returns a result for each world. An error means that a limit was reached, or that the context is done.
func Run(ctx context.Context, options Options) ([]*Result, error) {
	var scopes []*scope
	var all []*packageSurvey
	for _, world := range options.Worlds {
		s := newScope(world, &options)
		s.plan()
		scopes, all = append(scopes, s), append(all, s.packages...)
	}
	var mutex sync.Mutex
	done, total := 0, startsIn(all)
	tick := func() {
		mutex.Lock()
		defer mutex.Unlock()
		if done++; options.Progress != nil {
			options.Progress(done, total)
		}
	}
	// The largest go first, so that none is left to run alone at the end.
	jobs := grouping.By(all, func(p *packageSurvey) string { return p.Name })
	slices.SortStableFunc(jobs, func(a, b []*packageSurvey) int { return cmp.Compare(startsIn(b), startsIn(a)) })
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, job := range jobs {
		group.Go(func() error { return runJob(ctx, job, options.platforms(), tick) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	results := make([]*Result, len(scopes))
	for i, s := range scopes {
		results[i] = s.result()
	}
	return results, nil
}

// runJob surveys one package in every world. What it has simulated is let go at the end.
func runJob(ctx context.Context, job []*packageSurvey, platforms []platform.Platform, tick func()) error {
	bench := install.NewBench(platforms)
	if err := runTogether(ctx, job, bench, tick); err != nil {
		return err
	}
	for _, p := range job {
		if err := p.mend(ctx, bench); err != nil {
			return err
		}
	}
	return nil
}

func runTogether(ctx context.Context, packages []*packageSurvey, bench *install.Bench, tick func()) error {
	var journeys []journey
	for _, p := range packages {
		for _, s := range p.channels {
			s.bench = bench
			if err := s.resolve(ctx, tick); err != nil {
				return err
			}
			journeys = append(journeys, s.journeys...)
		}
	}
	journeys = narrow(ctx, packages, journeys)
	// From the newest down, a path soon meets one that is known, and each bundle's manifests are needed only for a while.
	slices.SortStableFunc(journeys, func(a, b journey) int { return versions.Compare(b.version(), a.version()) })
	for _, j := range journeys {
		if err := j.simulate(ctx); err != nil {
			return err
		}
		tick()
	}
	for _, p := range packages {
		p.conclude()
	}
	return nil
}

func startsIn(packages []*packageSurvey) (count int) {
	for _, p := range packages {
		for _, s := range p.channels {
			count += len(s.starts)
		}
	}
	return count
}

// platforms lists those of the worlds, oldest first.
func (o *Options) platforms() []platform.Platform {
	var all []platform.Platform
	for _, world := range o.Worlds {
		for _, w := range []*World{world, world.Older} {
			if w != nil && !slices.Contains(all, w.Platform) {
				all = append(all, w.Platform)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b platform.Platform) int { return cmp.Compare(a.KubernetesMinor(), b.KubernetesMinor()) })
	return all
}
