package survey

import (
	"cmp"
	"slices"
	"sync"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/survey/internal/walk"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// scope is the survey of one world.
type scope struct {
	*World
	options *Options
	views   []*view
	// reached has the selected packages and their dependencies. It is nil if all are selected.
	reached   []string
	providers func() providers

	packages []*packageSurvey
	// general has the findings about files, and about packages that are only dependencies.
	general []*Finding
	missing []Missing
}

// view is a world under the rules of one API.
type view struct {
	*scope
	now walk.OLM
	// earlier are the editions from which a bundle may have been installed: the previous one, and the older platform's.
	earlier []*edition
}

// edition is the catalogs as they once were.
type edition struct {
	walk.OLM
	platform platform.Platform
	// swapped names the catalogs that have been replaced since.
	swapped []string
}

func newScope(world *World, options *Options) *scope {
	s := &scope{World: world, options: options}
	now := sourcesOf(world.Catalogs, world.Dependencies)
	s.providers = sync.OnceValue(func() providers { return indexProviders(now) })
	if len(options.Packages) > 0 {
		s.reached = olmv0.Reach(contentsOf(now), options.Packages...)
	}
	for _, api := range options.APIs {
		if !s.runs(api, world.Platform) {
			continue
		}
		v := &view{scope: s, now: walk.OLM{API: api, Catalogs: now}}
		for _, e := range []*edition{world.previousEdition(), world.olderEdition()} {
			if len(e.swapped) > 0 && s.runs(api, e.platform) {
				e.API, v.earlier = api, append(v.earlier, e)
			}
		}
		// OLM v1 refuses a bundle that has any requirement, met or not.
		if world.Assume && api == cluster.V0 {
			v.waiveRequirements()
		}
		s.views = append(s.views, v)
	}
	return s
}

func (s *scope) runs(api cluster.API, on platform.Platform) bool {
	return api != cluster.V1 || !s.options.Deep || on.HasOLMv1()
}

func (w *World) previousEdition() *edition {
	e := &edition{OLM: walk.OLM{Catalogs: sourcesOf(w.Catalogs, w.Dependencies)}, platform: w.Platform}
	for i, c := range w.Catalogs {
		if c.Previous != nil {
			e.Catalogs[i].Content, e.swapped = c.Previous, append(e.swapped, c.Name)
		}
	}
	return e
}

// olderEdition pairs catalogs by name. A sole one takes the name of its successor, which may come from another path.
func (w *World) olderEdition() *edition {
	if w.Older == nil {
		return new(edition)
	}
	e := &edition{OLM: walk.OLM{Catalogs: sourcesOf(w.Older.Catalogs, w.Older.Dependencies)}, platform: w.Older.Platform}
	if len(w.Catalogs) == 1 && len(w.Older.Catalogs) == 1 {
		e.Catalogs[0].Name = w.Catalogs[0].Name
	}
	for _, c := range e.Catalogs[:len(w.Older.Catalogs)] {
		e.swapped = append(e.swapped, c.Name)
	}
	return e
}

// olmOf resolves in an earlier edition, or with nil in today's.
func (v *view) olmOf(e *edition) walk.OLM {
	if e == nil {
		return v.now
	}
	return e.OLM
}

// content is nil unless the catalog was swapped.
func (e *edition) content(catalog string) *catalogs.Catalog {
	if !slices.Contains(e.swapped, catalog) {
		return nil
	}
	return contentOf(e.Catalogs, catalog)
}

func sourcesOf(lists ...[]Catalog) []walk.Catalog {
	var sources []walk.Catalog
	for _, c := range slices.Concat(lists...) {
		sources = append(sources, walk.Catalog{Name: c.Name, Content: cmp.Or(c.Content, new(catalogs.Catalog))})
	}
	return sources
}

func contentsOf(sources []walk.Catalog) []*catalogs.Catalog {
	contents := make([]*catalogs.Catalog, len(sources))
	for i, source := range sources {
		contents[i] = source.Content
	}
	return contents
}

func contentOf(sources []walk.Catalog, name string) *catalogs.Catalog {
	return sources[slices.IndexFunc(sources, func(source walk.Catalog) bool { return source.Name == name })].Content
}

func (s *scope) selects(pkg string) bool {
	return len(s.options.Packages) == 0 || slices.Contains(s.options.Packages, pkg)
}

// reaches is true of a package that is selected, or that one of those depends on.
func (s *scope) reaches(pkg string) bool { return s.selects(pkg) || slices.Contains(s.reached, pkg) }

// label names a package, with its catalog if there are several.
func (s *scope) label(p Package) string {
	switch {
	case p.Name == "":
		return "catalog " + p.Catalog
	case len(s.Catalogs) == 1 && p.Catalog == s.Catalogs[0].Name:
		return p.Name
	}
	return p.Name + " in catalog " + p.Catalog
}
