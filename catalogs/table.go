package catalogs

import (
	"bytes"
	"cmp"
	"slices"

	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/internal/versions"
)

// FromRows makes a catalog from a bundle table. A fault in a cell is a *RowError.
func FromRows(rows []Row) (*Catalog, error) {
	return new(Catalog).WithRows(rows)
}

// WithRows adds a bundle table. A row may also give a bundle that the catalog has a further channel, or new edges.
func (c *Catalog) WithRows(rows []Row) (*Catalog, error) {
	var order []string
	byPackage := map[string][]*parsedRow{}
	for i, cells := range rows {
		row, err := parseRow(i, cells)
		if err != nil {
			return nil, err
		}
		if byPackage[row.pkg] == nil {
			order = append(order, row.pkg)
		}
		byPackage[row.pkg] = append(byPackage[row.pkg], row)
	}
	edited := make([]*Package, len(order))
	for i, name := range order {
		edited[i] = c.draft(name)
		if err := edited[i].addRows(byPackage[name]); err != nil {
			return nil, err
		}
	}
	return c.with(edited...), nil
}

func (p *Package) addRows(rows []*parsedRow) error {
	p.undeclared = false
	names, err := p.addBundles(rows)
	if err != nil {
		return err
	}
	if err := p.addEntries(rows, names); err != nil {
		return err
	}
	var chosen string
	for _, row := range rows {
		if !row.isDefault {
			continue
		}
		if chosen != "" && chosen != row.channels[0] {
			return row.fault("default", "an earlier row makes %q the default channel of %q", chosen, p.Name)
		}
		chosen = row.channels[0]
	}
	p.DefaultChannel = cmp.Or(chosen, p.DefaultChannel, rows[0].channels[0])
	return nil
}

// addBundles returns the names of all of the package's bundles, by version.
func (p *Package) addBundles(rows []*parsedRow) (map[string]string, error) {
	names := make(map[string]string, len(p.Bundles)+len(rows))
	for _, bundle := range slices.Backward(p.Bundles) {
		names[bundle.Version] = bundle.Name
	}
	var fresh []*parsedRow
	first := make(map[string]*parsedRow, len(rows))
	for _, row := range rows {
		var err error
		if name, known := names[row.version]; known {
			err = rowOf(p.Bundle(name)).agreesWith(row, "the catalog")
		} else if earlier := first[row.version]; earlier != nil {
			err = earlier.absorb(row)
		} else {
			first[row.version], fresh = row, append(fresh, row)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, row := range fresh {
		bundle := row.bundle()
		if err := checkBundleName(bundle.Name); err != nil {
			return nil, row.fault("version", `%w, or add a "name" column`, err)
		}
		if other := p.Bundle(bundle.Name); other != nil {
			return nil, row.fault("name", "%q is already the name of version %s", other.Name, other.Version)
		}
		p.Bundles = putByName(p.Bundles, bundle, bundleName)
		names[bundle.Version] = bundle.Name
	}
	return names, nil
}

func (p *Package) addEntries(rows []*parsedRow, names map[string]string) error {
	target := func(edge string) string {
		if !meansVersion(edge) {
			return edge
		}
		return cmp.Or(names[edge], versions.BundleName(p.Name, edge))
	}
	type place struct{ channel, bundle string }
	written := make(map[place]Entry, len(rows))
	added := map[string][]Entry{}
	for _, row := range rows {
		entry := Entry{Name: names[row.version], Replaces: target(row.replaces), SkipRange: row.skipRange}
		for _, skipped := range row.skips {
			entry.Skips = append(entry.Skips, target(skipped))
		}
		for _, channel := range row.channels {
			earlier, repeated := written[place{channel, entry.Name}]
			if !repeated {
				written[place{channel, entry.Name}] = entry
				added[channel] = append(added[channel], entry)
			} else if earlier.Replaces != entry.Replaces || earlier.SkipRange != entry.SkipRange || !slices.Equal(earlier.Skips, entry.Skips) {
				return row.fault("channel", "an earlier row puts %s %s in channel %q with other edges", p.Name, row.version, channel)
			}
		}
	}
	for name, entries := range added {
		p.mergeChannel(&Channel{Name: name, Entries: entries})
	}
	return nil
}

func (r *parsedRow) bundle() *Bundle {
	self := newProperty(opm.TypePackage, packageValue{PackageName: r.pkg, Version: r.version})
	bundle := &Bundle{
		Name:       cmp.Or(r.name, versions.BundleName(r.pkg, r.version)),
		Package:    r.pkg,
		Version:    r.version,
		Image:      placeholderImage(r.pkg, r.version),
		Properties: slices.Concat([]Property{self}, r.provides, r.requires),
	}
	bundle.content = &content{read: bundle.tableManifests, madeOf: ingredients{Described: bundle}}
	return bundle
}

// rowOf gives a bundle as the table row that would describe it.
func rowOf(bundle *Bundle) *parsedRow {
	row := &parsedRow{name: bundle.Name}
	for _, property := range bundle.Properties {
		switch property.Type {
		case opm.TypeGVK:
			row.provides = append(row.provides, property)
		case opm.TypeGVKRequired, opm.TypePackageRequired:
			row.requires = append(row.requires, property)
		}
	}
	return row
}

// absorb fills the cells that describe the bundle from a later row for the same version.
func (r *parsedRow) absorb(later *parsedRow) error {
	r.name = cmp.Or(r.name, later.name)
	if r.provides == nil {
		r.provides = later.provides
	}
	if r.requires == nil {
		r.requires = later.requires
	}
	return r.agreesWith(later, "an earlier row")
}

// agreesWith checks that a later row describes the same bundle, in the cells that it does not leave empty.
func (r *parsedRow) agreesWith(later *parsedRow, source string) error {
	var column string
	switch {
	case later.name != "" && later.name != r.name:
		column = "name"
	case later.provides != nil && !slices.EqualFunc(later.provides, r.provides, sameProperty):
		column = "provides"
	case later.requires != nil && !slices.EqualFunc(later.requires, r.requires, sameProperty):
		column = "requires"
	default:
		return nil
	}
	return later.fault(column, "%s says otherwise of %s %s; only its channels and edges can differ", source, later.pkg, later.version)
}

func sameProperty(a, b Property) bool { return a.Type == b.Type && bytes.Equal(a.Value, b.Value) }
