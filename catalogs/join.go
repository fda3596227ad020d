package catalogs

// HasManifests reports whether the bundle's manifests are its own, and not synthesized. It does not decode them.
func (b *Bundle) HasManifests() bool {
	if b.content == nil {
		return false
	}
	made := b.content.madeOf
	return made.Files != nil || made.Edited != nil && !made.Edited.Synthesized
}

// HasInstallModes reports whether the catalog tells the bundle's install modes. One made up for it has them all.
func (b *Bundle) HasInstallModes() bool {
	return b.HasManifests() || b.content != nil && b.content.madeOf.Metadata != nil && len(b.content.madeOf.Metadata.InstallModes) > 0
}

// WithPackages returns a catalog that has the given packages, in place of any with the same names.
func (c *Catalog) WithPackages(packages ...*Package) *Catalog { return c.with(packages...) }

// WithManifests returns the package with each bundle's manifests taken from the bundle that donor gives for it, if any.
// Properties stay, and so does a fault in those that carry manifests.
func (p *Package) WithManifests(donor func(*Bundle) *Bundle) *Package {
	joined := *p
	joined.Bundles, joined.checked = make([]*Bundle, len(p.Bundles)), new(packageFaults)
	for i, bundle := range p.Bundles {
		joined.Bundles[i] = bundle
		if from := donor(bundle); from != nil && from.content != nil && bundle.content.flaw == nil {
			with := *bundle
			with.content, joined.Bundles[i] = from.content, &with
		}
	}
	return &joined
}
