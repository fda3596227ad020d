package catalogs

import "slices"

// WithPruned adds to the package the given bundles that were removed from it, since a skipRange may still cover their
// versions. They join no channel.
func (p *Package) WithPruned(bundles ...*Bundle) *Package {
	with := *p
	with.Bundles, with.checked = slices.Clone(p.Bundles), new(firstFault)
	for _, bundle := range bundles {
		if with.Bundle(bundle.Name) == nil {
			with.Bundles = putByName(with.Bundles, bundle, bundleName)
		}
	}
	return &with
}
