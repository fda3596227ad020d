package repository

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/source"
)

// api is a kind, in any version.
type api struct{ Group, Kind string }

// offer is what bundles require, or what they provide.
type offer struct {
	packages []string
	apis     []api
}

func (o offer) meets(other offer) bool {
	return slices.ContainsFunc(o.packages, func(name string) bool { return slices.Contains(other.packages, name) }) ||
		slices.ContainsFunc(o.apis, func(a api) bool { return slices.Contains(other.apis, a) })
}

// requirement is the value of any property that requires something. A constraint nests them.
type requirement struct {
	api
	PackageName, Name string
	Package, GVK      *requirement
	All, Any, Not     *requirement
	Constraints       []*requirement
}

func (o *offer) add(r *requirement) {
	if r == nil {
		return
	}
	for _, name := range []string{r.PackageName, r.Name} {
		if name != "" && !slices.Contains(o.packages, name) {
			o.packages = append(o.packages, name)
		}
	}
	if r.Kind != "" && !slices.Contains(o.apis, r.api) {
		o.apis = append(o.apis, r.api)
	}
	for _, inner := range append(r.Constraints, r.Package, r.GVK, r.All, r.Any, r.Not) {
		o.add(inner)
	}
}

func offerOf(bundles []*catalogs.Bundle, types ...string) (o offer) {
	seen := map[string]bool{}
	for _, b := range bundles {
		for _, property := range b.Properties {
			var r requirement
			if slices.Contains(types, property.Type) && !seen[string(property.Value)] && json.Unmarshal(property.Value, &r) == nil {
				seen[string(property.Value)] = true
				o.add(&r)
			}
		}
	}
	return o
}

func required(bundles []*catalogs.Bundle) offer {
	return offerOf(bundles, opm.TypePackageRequired, opm.TypeGVKRequired, opm.TypeConstraint)
}

func provided(bundles []*catalogs.Bundle) offer {
	return offerOf(bundles, opm.TypePackage, opm.TypeGVK)
}

// closure adds to the worlds of one package all that they require.
type closure struct {
	*Repository
	ctx  context.Context
	into *Package
	// providers has the repository's packages for each kind that was looked for.
	providers map[api][]string
	loaded    map[string]*Package
}

func (c *closure) complete(w World) (*World, error) {
	var added []*catalogs.Package
	has := map[string]bool{w.loader.Name: true}
	for queue := [][]*catalogs.Bundle{w.bundles()}; len(queue) > 0; queue = queue[1:] {
		found, err := c.suppliers(&w, required(queue[0]))
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			if !has[p.Name] {
				has[p.Name], added, queue = true, append(added, p), append(queue, p.Bundles)
			}
		}
	}
	same := w.Released == w.Catalog
	if w.Catalog, w.Released = w.Catalog.WithPackages(added...), w.Released.WithPackages(added...); same {
		w.Released = w.Catalog
	}
	if w.Previous != nil {
		w.Previous = w.Previous.WithPackages(added...)
	}
	return &w, nil
}

// suppliers lists the packages on a world's platform that have something of what is wanted, the repository's own first.
func (c *closure) suppliers(w *World, wanted offer) (found []*catalogs.Package, err error) {
	if len(wanted.packages)+len(wanted.apis) == 0 {
		return nil, nil
	}
	for _, name := range slices.Concat(wanted.packages, c.providersOf(wanted.apis)) {
		if c.loaded[name] == nil {
			c.loaded[name] = c.own(c.ctx, name)
		}
		dependency := c.loaded[name]
		if there := dependency.supplierOf(w); there != nil && there.Catalog.Validate() != nil && name != c.into.Name {
			c.into.Notes.AddOncef("the dependency %s is left out, since opm would not serve it", name)
		} else if there != nil {
			found, w.dependencies = append(found, there.own()), append(w.dependencies, dependency)
		}
	}
	for _, s := range c.Dependencies {
		if len(s.Platforms) > 0 && !slices.Contains(s.Platforms, w.Platform) {
			continue
		}
		place := source.Locate(c.clone.Dir, s.Path)
		if !source.IsPath(place) && !c.Pull {
			c.into.Notes.AddOncef("the dependencies in %s are left out; --pull fetches them", s.Path)
			continue
		}
		opened, err := source.Open(c.ctx, &c.library, source.Source{Place: place, Mode: s.Mode})
		if err != nil {
			return nil, fmt.Errorf("a catalog of dependencies: %w", err)
		}
		for _, p := range opened.Content.Packages() {
			if wanted.meets(c.offers.Value(p, func() offer { return provided(p.Bundles) })) {
				found = append(found, p)
			}
		}
	}
	return found, nil
}

// supplierOf finds a dependency's world: the one on the same platform, or else any that is not tied to another.
func (p *Package) supplierOf(other *World) *World {
	return firstOf(best(p.Worlds, func(w *World) int {
		switch {
		case w.Edition != Written:
			return -1
		case w.Platform == other.Platform:
			return mostDepth + commonDepth(w.Source, other.Source)
		case !w.Platform.Named() || !other.Platform.Named():
			return int(w.Platform.KubernetesMinor())
		}
		return -1
	}))
}

func (c *closure) providersOf(apis []api) (names []string) {
	if c.providers == nil {
		c.providers, c.loaded = map[api][]string{}, map[string]*Package{}
	}
	var wanted offer
	for _, a := range apis {
		if _, known := c.providers[a]; !known {
			c.providers[a], wanted.apis = nil, append(wanted.apis, a)
		}
	}
	if len(wanted.apis) > 0 {
		c.search(c.ctx, wanted.isMentioned, func(pkg string, bundles []*catalogs.Bundle) bool {
			for _, a := range provided(bundles).apis {
				if slices.Contains(wanted.apis, a) && !slices.Contains(c.providers[a], pkg) {
					c.providers[a] = append(c.providers[a], pkg)
				}
			}
			return false
		})
	}
	for _, a := range apis {
		names = append(names, c.providers[a]...)
	}
	return names
}
