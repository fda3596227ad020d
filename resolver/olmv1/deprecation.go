package olmv1

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
)

// isDeprecated looks at the bundle alone: a deprecated package or channel never steers the choice.
// Upstream: internal/operator-controller/resolve/catalog.go, isDeprecated.
func isDeprecated(pkg *catalogs.Package, bundle *catalogs.Bundle) bool {
	return slices.ContainsFunc(pkg.Deprecations, func(d catalogs.Deprecation) bool {
		return d.Schema == catalogs.SchemaBundle && d.Name == bundle.Name
	})
}

// deprecations come from whichever nominee's catalog upstream happens to read last.
// Upstream: internal/operator-controller/resolve/catalog.go, CatalogResolver.Resolve.
func (r *resolution) deprecations(nominees []candidate, winner candidate) []catalogs.Deprecation {
	var outcomes [][]catalogs.Deprecation
	var sources []string
	for _, nominee := range nominees {
		relevant := r.relevantDeprecations(nominee.pkg, winner.Bundle)
		if !slices.ContainsFunc(outcomes, func(other []catalogs.Deprecation) bool { return slices.Equal(other, relevant) }) {
			outcomes, sources = append(outcomes, relevant), append(sources, nominee.Catalog)
		}
	}
	if len(outcomes) == 1 {
		return outcomes[0]
	}
	return outcomes[r.Chooser.ChooseOnce(fmt.Sprintf("the catalog whose deprecations of %q are reported", r.Request.PackageName), sources)]
}

// relevantDeprecations keeps those with a message that are about the package, a requested channel, or the
// installed or chosen bundle. With no channel requested, every channel counts.
// Upstream: internal/operator-controller/controllers/clusterextension_controller.go, buildDeprecationInfo.
func (r *resolution) relevantDeprecations(pkg *catalogs.Package, chosen *catalogs.Bundle) []catalogs.Deprecation {
	var relevant []catalogs.Deprecation
	for _, d := range pkg.Deprecations {
		switch {
		case d.Message == "":
		case d.Schema == catalogs.SchemaPackage,
			d.Schema == catalogs.SchemaChannel && (r.filter.channels == nil || slices.Contains(r.filter.channels, d.Name)),
			d.Schema == catalogs.SchemaBundle && (d.Name == chosen.Name || r.Installed != nil && d.Name == r.Installed.Name):
			relevant = append(relevant, d)
		}
	}
	return relevant
}
