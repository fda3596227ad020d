package catalogs

import "slices"

// WithPruned returns the package with those of the bundles that it no longer has, since a skipRange may still cover
// their versions. They join no channel.
func (p *Package) WithPruned(bundles ...*Bundle) *Package {
	with := *p
	with.Bundles, with.verdict = slices.Clone(p.Bundles), new(verdict)
	for _, bundle := range bundles {
		if with.Bundle(bundle.Name) == nil {
			with.Bundles = putByName(with.Bundles, bundle, bundleName)
		}
	}
	return &with
}
