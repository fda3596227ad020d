package catalogs

import (
	"encoding/json"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	opm "github.com/operator-framework/operator-registry/alpha/property"
)

// WithEntry returns a catalog in which a channel has the entry, in place of any of the same name.
func (c *Catalog) WithEntry(pkg, channel string, entry Entry) *Catalog {
	p := c.draft(pkg)
	revised := Channel{Name: channel}
	if old := p.Channel(channel); old != nil {
		revised = *old
	}
	revised.Entries = slices.Clone(revised.Entries)
	if at := slices.IndexFunc(revised.Entries, func(e Entry) bool { return e.Name == entry.Name }); at >= 0 {
		revised.Entries[at] = entry
	} else {
		revised.Entries = append(revised.Entries, entry)
	}
	p.Channels = putByName(p.Channels, &revised, channelName)
	return c.with(p)
}

// WithoutRequirements returns a catalog in which the bundles of some packages lack the properties that are waived.
// Their CSVs no longer require those APIs either.
func (c *Catalog) WithoutRequirements(packages []string, waived func(*Bundle, Property) bool) *Catalog {
	for _, name := range packages {
		original := c.Package(name)
		if original == nil {
			continue
		}
		p := c.draft(name)
		for i, bundle := range p.Bundles {
			p.Bundles[i] = bundle.without(waived)
		}
		if !slices.Equal(p.Bundles, original.Bundles) {
			c = c.with(p)
		}
	}
	return c
}

func (b *Bundle) without(waived func(*Bundle, Property) bool) *Bundle {
	var kept []Property
	apis := map[gvkValue]bool{}
	for _, p := range b.Properties {
		var api gvkValue
		if !waived(b, p) {
			kept = append(kept, p)
		} else if p.Type == opm.TypeGVKRequired && json.Unmarshal(p.Value, &api) == nil {
			apis[api] = true
		}
	}
	if len(kept) == len(b.Properties) {
		return b
	}
	revised := *b
	if revised.Properties = kept; b.content != nil {
		revised.content = &content{read: func() (*Manifests, error) { return b.manifestsWithout(apis) }, madeOf: b.content.madeOf, inline: b.content.inline}
	}
	return &revised
}

func (b *Bundle) manifestsWithout(required map[gvkValue]bool) (*Manifests, error) {
	original, err := b.Manifests()
	if err != nil {
		return nil, err
	}
	m := *original
	m.CSV = new(*m.CSV)
	crds, services := &m.CSV.Spec.CustomResourceDefinitions, &m.CSV.Spec.APIServiceDefinitions
	crds.Required = slices.DeleteFunc(slices.Clone(crds.Required), func(api v1alpha1.CRDDescription) bool {
		return required[gvkValue{Group: groupOfCRD(api.Name), Version: api.Version, Kind: api.Kind}]
	})
	services.Required = slices.DeleteFunc(slices.Clone(services.Required), func(api v1alpha1.APIServiceDescription) bool {
		return required[gvkValue{Group: api.Group, Version: api.Version, Kind: api.Kind}]
	})
	return &m, nil
}
