package mirror

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// checker tries a configuration with any additions. It is for one goroutine, but for playOn.
type checker struct {
	Question
	ctx   context.Context
	blank *dryrun.Input
	given []*start
	fresh map[place]*start
	// filtered gives the same pointer for what is filtered alike, by which a trial knows what has not changed.
	filtered map[string]filtered
	// widest are the most that a mirror could hold: within the maxVersions that are written, and then past them.
	widest     [][]*catalogs.Catalog
	references map[*start][]*play
}

// place is a channel, or with none a package, in one of the Catalogs.
type place struct {
	catalog      int
	pkg, channel string
}

// change is an addition to one of the Catalogs.
type change struct {
	catalog int
	imageset.Addition
}

func (c change) place() place { return place{c.catalog, c.Package, c.Channel} }

// filtered is what is kept of a package, or why there would be no mirror that serves it.
type filtered struct {
	kept  *catalogs.Package
	fault error
}

// trial is the mirror with some additions.
type trial struct {
	// repairs follow from the chosen ones, and add no bundle.
	chosen, repairs []change
	// mirrors and contents are by catalog. A package that has a fault is in broken instead.
	mirrors  []imageset.Mirror
	contents []*catalogs.Catalog
	broken   []Finding
	plays    []*play
}

func newChecker(ctx context.Context, q Question) (c *checker, err error) {
	c = &checker{Question: q, ctx: ctx, fresh: map[place]*start{}, filtered: map[string]filtered{}, references: map[*start][]*play{}}
	if c.blank, err = blankInput(q); err == nil {
		c.given, c.widest = c.givenStarts(), [][]*catalogs.Catalog{c.widen(true), c.widen(false)}
	}
	return c, err
}

func (c *checker) mirrorOf(catalog int) imageset.Mirror {
	return c.Config.Mirrors[c.Catalogs[catalog].Index]
}

func (c *checker) fullOf(at place) *catalogs.Package {
	return c.Catalogs[at.catalog].Content.Package(at.pkg)
}

func (c *checker) filterPackage(catalog int, m imageset.Mirror, full *catalogs.Package) filtered {
	asked, ok := m.Package(full.Name)
	if !ok {
		return filtered{}
	}
	key := fmt.Sprintf("%d %#v", catalog, asked)
	f, known := c.filtered[key]
	if !known {
		if f.kept, f.fault = m.Filter(full); f.fault == nil {
			f.fault = faultOf(f.kept)
		}
		c.filtered[key] = f
	}
	return f
}

func faultOf(p *catalogs.Package) error { return new(catalogs.Catalog).WithPackages(p).Validate() }

// filter makes a trial that is not played yet.
func (c *checker) filter(chosen []change) *trial {
	t := &trial{chosen: chosen}
	for i, catalog := range c.Catalogs {
		m := c.mirrorOf(i)
		for _, change := range chosen {
			if change.catalog == i {
				m = m.With(catalog.Content, change.Addition)
			}
		}
		var kept []*catalogs.Package
		for _, full := range catalog.Content.Packages() {
			f := c.filterPackage(i, m, full)
			if f.fault != nil {
				m = c.repair(t, i, m, full)
				f = c.filterPackage(i, m, full)
			}
			if f.fault != nil {
				t.broken = append(t.broken, c.faultFinding(i, full, f))
			} else if f.kept != nil {
				kept = append(kept, f.kept)
			}
		}
		t.mirrors, t.contents = append(t.mirrors, m), append(t.contents, new(catalogs.Catalog).WithPackages(kept...))
		t.broken = append(t.broken, c.missing(i, t)...)
	}
	return t
}

// repair mends a package without adding a bundle, if that can be done: it leaves out the channels of which nothing is
// kept, or makes one that is kept the default, or both.
func (c *checker) repair(t *trial, catalog int, m imageset.Mirror, full *catalogs.Package) imageset.Mirror {
	asked, _ := m.Package(full.Name)
	var head *catalogs.Bundle
	newDefault, listing := imageset.Addition{Package: full.Name}, imageset.Addition{Package: full.Name}
	for _, channel := range full.Channels {
		for _, bundle := range bundlesOf(full, keptOf(m, full, channel)) {
			if isNewer(bundle, head) {
				head, newDefault.DefaultChannel = bundle, channel.Name
			}
		}
	}
	for _, additions := range [][]imageset.Addition{{listing}, {newDefault}, {listing, newDefault}} {
		// With no packages named, oc-mirror keeps all; a fault then is the full catalog's.
		if head == nil || len(m.Packages) == 0 || additions[0] == listing && !asked.IsSet() {
			continue
		}
		if repaired := m.With(c.Catalogs[catalog].Content, additions...); c.filterPackage(catalog, repaired, full).fault == nil {
			for _, a := range additions {
				t.repairs = append(t.repairs, change{catalog, a})
			}
			return repaired
		}
	}
	return m
}

// keptOf is what a mirror keeps of a channel. One that is refused keeps nothing.
func keptOf(m imageset.Mirror, full *catalogs.Package, channel *catalogs.Channel) []catalogs.Entry {
	asked, hasPackage := m.Package(full.Name)
	if bounds, ok := asked.Channel(channel.Name); ok && hasPackage {
		entries, _ := m.Entries(full, channel, bounds)
		return entries
	}
	return nil
}

// play plays every start. It takes over an earlier trial's play if none of the packages in that has changed.
func (c *checker) play(t *trial, earlier *trial) *trial {
	t.plays = c.carriedOver(t, earlier)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, p := range t.plays {
		// One that falls short may lack a package that it never got to see.
		if !p.played() || !p.good() {
			group.Go(func() error {
				t.plays[i] = c.playOn(p.start, t.contents)
				return nil
			})
		}
	}
	_ = group.Wait() // Each play keeps its own error.
	return t
}

// carriedOver has a play for each start of a trial: the earlier one if that still holds, or else an empty one.
func (c *checker) carriedOver(t, earlier *trial) (plays []*play) {
	starts := slices.Clone(c.given)
	for i, content := range t.contents {
		for _, p := range content.Packages() {
			for _, channel := range p.Channels {
				starts = append(starts, c.freshStart(place{i, p.Name, channel.Name}))
			}
		}
	}
	known := map[*start]*play{}
	for _, p := range cmp.Or(earlier, &trial{}).plays {
		if !slices.ContainsFunc(p.packages(), func(name string) bool { return t.differs(earlier, name) }) {
			known[p.start] = p
		}
	}
	for _, s := range starts {
		plays = append(plays, cmp.Or(known[s], &play{start: s}))
	}
	return plays
}

func (t *trial) differs(other *trial, pkg string) bool {
	return !slices.EqualFunc(t.contents, other.contents, func(a, b *catalogs.Catalog) bool { return a.Package(pkg) == b.Package(pkg) })
}

// widen gives each full catalog as far as it can be served, with the mirror's default channels.
func (c *checker) widen(capped bool) (contents []*catalogs.Catalog) {
	for i, catalog := range c.Catalogs {
		var packages []*catalogs.Package
		for _, full := range catalog.Content.Packages() {
			if wide := c.widenPackage(i, full, capped); faultOf(wide) == nil {
				packages = append(packages, wide)
			}
		}
		contents = append(contents, new(catalogs.Catalog).WithPackages(packages...))
	}
	return contents
}

func (c *checker) widenPackage(catalog int, full *catalogs.Package, capped bool) *catalogs.Package {
	m := c.mirrorOf(catalog)
	asked, _ := m.Package(full.Name)
	if !m.Names(full.Name) {
		return full
	}
	entries := map[string][]catalogs.Entry{}
	for _, channel := range full.Channels {
		entries[channel.Name] = channel.Entries
		if bounds := c.widestRange(place{catalog, full.Name, channel.Name}, capped); bounds.Max != "" {
			entries[channel.Name], _ = m.Entries(full, channel, bounds) // It has seen that something is kept.
		}
	}
	if full.Channel(asked.DefaultChannel) == nil {
		asked.DefaultChannel = full.DefaultChannel
	}
	return full.WithChannels(asked.DefaultChannel, entries)
}

// referencesOf plays a start on the widest mirrors, and stops at one on which it does well.
func (c *checker) referencesOf(s *start) []*play {
	for _, contents := range c.widest[len(c.references[s]):] {
		if !slices.ContainsFunc(c.references[s], (*play).good) {
			c.references[s] = append(c.references[s], c.playOn(s, contents))
		}
	}
	return c.references[s]
}
