package catalogs

import (
	"cmp"
	"slices"
)

// overlay lays another catalog over this one. Its bundles, channel entries and deprecations are added, each in
// place of any with the same name, and its default channels win. Nothing is removed.
func (c *Catalog) overlay(other *Catalog) (*Catalog, error) {
	edited := make([]*Package, len(other.packages))
	for i, top := range other.packages {
		if c.Package(top.Name) == nil {
			edited[i] = top
			continue
		}
		p := c.draft(top.Name)
		p.DefaultChannel = cmp.Or(top.DefaultChannel, p.DefaultChannel)
		p.undeclared = p.undeclared && top.undeclared
		p.flaws = slices.Concat(p.flaws, top.flaws)
		for _, bundle := range top.Bundles {
			p.Bundles = putByName(p.Bundles, bundle, bundleName)
		}
		for _, channel := range top.Channels {
			p.mergeChannel(channel)
		}
		for _, deprecation := range top.Deprecations {
			p.deprecate(deprecation)
		}
		edited[i] = p
	}
	result := c.with(edited...)
	result.remarks = c.and(other.remarks)
	return result, nil
}

// draft returns a copy of a package that can be edited, or a new package.
func (c *Catalog) draft(name string) *Package {
	p := Package{Name: name}
	if existing := c.Package(name); existing != nil {
		p = *existing
		p.Channels, p.Bundles, p.Deprecations = slices.Clone(p.Channels), slices.Clone(p.Bundles), slices.Clone(p.Deprecations)
	}
	p.checked = new(packageFaults)
	return &p
}

// with returns a catalog that has the given packages in place of those with the same names.
func (c *Catalog) with(packages ...*Package) *Catalog {
	result := &Catalog{packages: slices.Clone(c.packages), remarks: c.remarks}
	for _, p := range packages {
		result.packages = putByName(result.packages, p, packageName)
	}
	return result
}

// mergeChannel adds a channel's entries to a draft.
func (p *Package) mergeChannel(top *Channel) {
	if below := p.Channel(top.Name); below != nil {
		restated := make(map[string]bool, len(top.Entries))
		for _, entry := range top.Entries {
			restated[entry.Name] = true
		}
		kept := slices.DeleteFunc(slices.Clone(below.Entries), func(entry Entry) bool { return restated[entry.Name] })
		top = &Channel{Name: top.Name, Entries: append(kept, top.Entries...), origin: top.origin}
	}
	p.Channels = putByName(p.Channels, top, channelName)
}

// deprecate adds a deprecation to a draft, or gives it a new message.
func (p *Package) deprecate(d Deprecation) {
	p.Deprecations = slices.DeleteFunc(p.Deprecations, func(old Deprecation) bool { return old.Schema == d.Schema && old.Name == d.Name })
	p.Deprecations = append(p.Deprecations, d)
}
