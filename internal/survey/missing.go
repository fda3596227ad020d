package survey

import (
	"maps"
	"slices"
	"sync"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/survey/internal/walk"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// waiveRequirements takes the requirements that nothing could meet out of each edition, so that their bundles are
// still installed and upgraded. One that the previous edition could meet stays: its loss is a finding.
func (v *view) waiveRequirements() {
	lacks := lackedBy(v.now.Catalogs)
	for _, e := range v.earlier {
		today, then := lacks, lackedBy(e.Catalogs)
		if e.Catalogs = v.waived(e.Catalogs, then, func(*catalogs.Bundle, string) {}); e.platform == v.Platform {
			lacks = func(p catalogs.Property) []string {
				return slices.DeleteFunc(today(p), func(name string) bool { return !slices.Contains(then(p), name) })
			}
		}
	}
	bundles := map[string]map[string][]string{}
	v.now.Catalogs = v.waived(v.now.Catalogs, lacks, func(bundle *catalogs.Bundle, needs string) {
		if bundles[bundle.Package] == nil {
			bundles[bundle.Package] = map[string][]string{}
		}
		bundles[bundle.Package][needs] = append(bundles[bundle.Package][needs], bundle.Name)
	})
	for _, pkg := range slices.Sorted(maps.Keys(bundles)) {
		for _, needs := range slices.Sorted(maps.Keys(bundles[pkg])) {
			v.missing = append(v.missing, Missing{Package: pkg, Needs: needs, Bundles: distinct(bundles[pkg][needs])})
		}
	}
}

// lackedBy returns a function that names the packages and APIs which a property requires, and no catalog has in any version.
func lackedBy(sources []walk.Catalog) func(catalogs.Property) []string {
	provided := sync.OnceValue(func() providers { return indexProviders(sources) })
	return func(p catalogs.Property) []string {
		var lacking []string
		n := needsOf(p)
		for _, pkg := range n.packages {
			if !slices.ContainsFunc(sources, func(c walk.Catalog) bool { return c.Content.Package(pkg) != nil }) {
				lacking = append(lacking, pkg)
			}
		}
		for _, api := range n.apis {
			if len(provided()[api]) == 0 {
				lacking = append(lacking, nameOfAPI(api))
			}
		}
		return lacking
	}
}

func (s *scope) waived(sources []walk.Catalog, lacks func(catalogs.Property) []string, note func(*catalogs.Bundle, string)) []walk.Catalog {
	reached := olmv0.Reach(contentsOf(sources), s.options.Packages...)
	sources = slices.Clone(sources)
	for i, source := range sources {
		if len(s.options.Packages) == 0 {
			reached = source.Content.PackageNames()
		}
		sources[i].Content = source.Content.WithoutRequirements(reached, func(bundle *catalogs.Bundle, p catalogs.Property) bool {
			lacking := lacks(p)
			for _, needs := range lacking {
				note(bundle, needs)
			}
			return len(lacking) > 0
		})
	}
	return sources
}
