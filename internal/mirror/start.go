package mirror

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// Origin says why a start is played.
type Origin string

// The origins.
const (
	// OfCluster is a namespace of the fleet.
	OfCluster Origin = "cluster"
	// OfPrevious is an entry of the previous mirror, installed.
	OfPrevious Origin = "previous"
	// Fresh is an install from a channel of the mirror.
	Fresh Origin = "fresh"
)

// start is something that the mirror has to serve. Its input has the full catalogs.
type start struct {
	origin    Origin
	input     *dryrun.Input
	namespace *fleet.Namespace
	// incidental marks a fresh install from a channel that nobody chose.
	incidental bool
}

// String names a start that is no cluster's.
func (s *start) String() string {
	r := s.input.Requests[0]
	if r.Installed != nil {
		return fmt.Sprintf("%s %s of the previous mirror", r.Package, r.Installed.Version)
	}
	return fmt.Sprintf("a fresh install of %s from channel %s", r.Package, r.Channels[0])
}

// blankInput is a namespace with no request. It has OLM v0, unless the fleet has only v1.
func blankInput(q Question) (*dryrun.Input, error) {
	in, err := dryrun.Arguments{}.Read(q.full(), q.Platform, nil)
	uses := func(api cluster.API) bool {
		return slices.ContainsFunc(q.Fleet.Namespaces, func(n *fleet.Namespace) bool { return n.Input != nil && n.Input.API == api })
	}
	if err == nil && uses(cluster.V1) && !uses(cluster.V0) {
		in.API = cluster.V1
	}
	return in, err
}

func (c *checker) asking(requests ...*whatif.Request) *dryrun.Input {
	in := *c.blank
	in.Requests = requests
	return &in
}

func following(catalog, pkg, channel string) *whatif.Request {
	return &whatif.Request{Name: pkg, Package: pkg, Catalog: catalog, Channels: []string{channel}, Asked: true}
}

// freshStart is the same for a channel each time, so that its outcomes can be kept.
func (c *checker) freshStart(at place) *start {
	if c.fresh[at] == nil {
		m, catalog := c.mirrorOf(at.catalog), c.Catalogs[at.catalog]
		asked, _ := m.Package(at.pkg)
		chosen := asked.Names(at.channel)
		// To list every channel chooses no more than to list none, and a range for one of them needs such a list.
		if full := c.fullOf(at); full != nil && m.Names(at.pkg) && (len(asked.Channels) == 0 || len(asked.Channels) == len(full.Channels) && chosen) {
			chosen = at.channel == cmp.Or(asked.DefaultChannel, full.DefaultChannel)
		}
		c.fresh[at] = &start{origin: Fresh, input: c.asking(following(catalog.Name, at.pkg, at.channel)), incidental: !chosen}
	}
	return c.fresh[at]
}

// givenStarts are those that do not depend on what is mirrored.
func (c *checker) givenStarts() (starts []*start) {
	for _, n := range c.Fleet.Namespaces {
		if n.Input != nil {
			starts = append(starts, &start{origin: OfCluster, input: n.Input, namespace: n})
		}
	}
	for _, catalog := range c.Catalogs {
		if catalog.Previous == nil {
			continue
		}
		for _, p := range catalog.Previous.Content.Packages() {
			for _, channel := range p.Channels {
				for _, bundle := range bundlesOf(p, channel.Entries) {
					starts = append(starts, c.previousStart(catalog, channel.Name, bundle))
				}
			}
		}
	}
	return starts
}

// previousStart has a bundle installed, with the dependencies that the previous mirror gave it.
func (c *checker) previousStart(catalog Catalog, channel string, bundle *catalogs.Bundle) *start {
	installed := func(catalog, channel string, b *catalogs.Bundle) *whatif.Request {
		r := following(catalog, b.Package, channel)
		r.Installed = &whatif.Installation{Name: b.Name, Version: b.Version, Bundle: b}
		return r
	}
	s := &start{origin: OfPrevious, input: c.asking(installed(catalog.Name, channel, bundle))}
	if !slices.ContainsFunc(bundle.Properties, func(p catalogs.Property) bool {
		return strings.HasSuffix(p.Type, ".required") || p.Type == "olm.constraint"
	}) {
		return s
	}
	old := map[string]*catalogs.Catalog{}
	for _, other := range c.Catalogs {
		if other.Previous != nil {
			old[other.Name] = other.Previous.Content
		}
	}
	old[catalog.Name] = old[catalog.Name].WithSole(bundle, channel)
	// If the previous mirror could not install it, the new one has to have its dependencies.
	if then, err := s.input.On(old).Play(c.ctx, s.input.API); err == nil {
		for _, p := range then.Packages[1:] {
			if p.Version != "" && p.Content != nil && p.Content.BundleAt(p.Version) != nil {
				s.input.Requests = append(s.input.Requests, installed(p.Catalog, p.Channel, p.Content.BundleAt(p.Version)))
			}
		}
	}
	return s
}

func bundlesOf(p *catalogs.Package, entries []catalogs.Entry) (bundles []*catalogs.Bundle) {
	for _, entry := range entries {
		if bundle := p.Bundle(entry.Name); bundle != nil {
			bundles = append(bundles, bundle)
		}
	}
	return bundles
}

// on is a start's namespace with other content for each catalog.
func (c *checker) on(s *start, contents []*catalogs.Catalog) *dryrun.Input {
	read, repositories := map[string]bool{}, map[string]bool{}
	for _, r := range s.input.Requests {
		at := c.catalogOf(s.input, r.Package, r.Catalog)
		read[c.Catalogs[at].Name], repositories[c.mirrorOf(at).Source().Repository] = true, true
	}
	byName := map[string]*catalogs.Catalog{}
	for i, catalog := range c.Catalogs {
		// Another tag of the same image is for another release of the platform, so no dependency can come from it.
		if byName[catalog.Name] = contents[i]; !read[catalog.Name] && repositories[c.mirrorOf(i).Source().Repository] {
			byName[catalog.Name] = new(catalogs.Catalog)
		}
	}
	in := s.input.On(byName)
	for i, r := range s.input.Requests {
		// A Subscription with no channel follows the mirror's default, which need not be the full catalog's.
		if r.Installed != nil && r.Asked && len(r.Channels) == 0 {
			in.Requests[i].Channels = nil
		}
	}
	return in
}

// catalogOf finds among the Catalogs the one that a namespace knows by a name, or else reads a package from.
func (c *checker) catalogOf(in *dryrun.Input, pkg, name string) int {
	supplied := in.SuppliedAs(&whatif.Request{Package: pkg, Catalog: name})
	return slices.IndexFunc(c.Catalogs, func(catalog Catalog) bool { return catalog.Name == supplied })
}
