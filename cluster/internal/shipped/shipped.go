// Package shipped tells a real back end what a catalog's bundles would bring to the cluster.
package shipped

import (
	"slices"

	"github.com/olmspec/olmspec/catalogs"
)

// Any reports whether the manifests of some bundle pass the test. It leaves a bundle that cannot be read for OLM to report.
func Any(catalog *catalogs.Catalog, test func(*catalogs.Manifests) bool) bool {
	return slices.ContainsFunc(catalog.Packages(), func(pkg *catalogs.Package) bool {
		return slices.ContainsFunc(pkg.Bundles, func(bundle *catalogs.Bundle) bool {
			content, err := bundle.Manifests()
			return err == nil && test(content)
		})
	})
}
