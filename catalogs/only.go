package catalogs

import "slices"

// Only returns a catalog with just the named packages, as far as it has them.
func (c *Catalog) Only(packages ...string) *Catalog {
	kept := slices.DeleteFunc(slices.Clone(c.packages), func(p *Package) bool { return !slices.Contains(packages, p.Name) })
	return &Catalog{packages: kept, remarks: c.remarks}
}

// Without returns a catalog that lacks the named package.
func (c *Catalog) Without(pkg string) *Catalog {
	return &Catalog{packages: slices.DeleteFunc(slices.Clone(c.packages), func(p *Package) bool { return p.Name == pkg }), remarks: c.remarks}
}

// WithSole returns a catalog in which a bundle is all there is of its package, in each of one or more channels.
func (c *Catalog) WithSole(bundle *Bundle, channels ...string) *Catalog {
	p := new(Catalog).draft(bundle.Package)
	p.Bundles, p.DefaultChannel = []*Bundle{bundle}, channels[0]
	for _, name := range channels {
		p.mergeChannel(&Channel{Name: name, Entries: []Entry{{Name: bundle.Name}}})
	}
	return c.with(p)
}

// WithPruned adds to the package the given bundles that were removed from it, since a skipRange may still cover their
// versions. They join no channel.
func (p *Package) WithPruned(bundles ...*Bundle) *Package {
	with := *p
	with.Bundles, with.checked = slices.Clone(p.Bundles), new(packageFaults)
	for _, bundle := range bundles {
		if with.Bundle(bundle.Name) == nil {
			with.Bundles = putByName(with.Bundles, bundle, bundleName)
		}
	}
	return &with
}

// WithChannels returns the package with only the given entries of its channels, and the bundles and deprecations that
// belong to those. Edges that name a removed bundle stay, as after pruning.
func (p *Package) WithChannels(defaultChannel string, entries map[string][]Entry) *Package {
	with, listed := *p, map[string]bool{}
	with.DefaultChannel, with.Channels, with.checked = defaultChannel, nil, new(packageFaults)
	for _, channel := range p.Channels {
		if kept, ok := entries[channel.Name]; ok {
			with.Channels = append(with.Channels, &Channel{Name: channel.Name, Entries: kept, origin: channel.origin})
			for _, entry := range kept {
				listed[entry.Name] = true
			}
		}
	}
	with.Bundles = slices.DeleteFunc(slices.Clone(p.Bundles), func(b *Bundle) bool { return !listed[b.Name] })
	with.Deprecations = slices.DeleteFunc(slices.Clone(p.Deprecations), func(d Deprecation) bool { return with.checkDeprecation(d) != nil })
	return &with
}
