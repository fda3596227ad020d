package catalogs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	opm "github.com/operator-framework/operator-registry/alpha/property"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/olmspec/olmspec/internal/suggest"
)

// WithRelease adds a row whose bundle carries on from an earlier one, with its APIs, requirements and install modes.
func (c *Catalog) WithRelease(row Row, earlier *Bundle) (*Catalog, error) {
	was, err := earlier.Manifests()
	if err != nil {
		return nil, err
	}
	if c, err = c.WithRows([]Row{row}); err != nil {
		return nil, err
	}
	c, err = c.editManifests(row.Package, row.Version, func(m *Manifests) error {
		m.CSV, m.CRDs, m.Synthesized = m.CSV.DeepCopy(), was.CRDs, was.Synthesized
		m.CSV.Spec.CustomResourceDefinitions, m.CSV.Spec.InstallModes = was.CSV.Spec.CustomResourceDefinitions, was.CSV.Spec.InstallModes
		return nil
	})
	if err != nil {
		return nil, err
	}
	return c.editBundle(row.Package, row.Version, func(bundle *Bundle) error {
		bundle.Properties = slices.Concat(bundle.Properties, slices.DeleteFunc(slices.Clone(earlier.Properties), func(p Property) bool {
			return !slices.Contains([]string{opm.TypeGVK, opm.TypeGVKRequired, opm.TypePackageRequired, opm.TypeConstraint}, p.Type)
		}))
		return nil
	})
}

// WithRelations gives a bundle what the cells Provides and Requires of its row say, beside what it has. A requirement
// of a package takes the place of an earlier one of that package.
func (c *Catalog) WithRelations(row Row) (*Catalog, error) {
	var r parsedRow
	if err := errors.Join(r.readProvides(row.Provides), r.readRequires(row.Requires)); err != nil {
		return nil, err
	}
	// What was parsed just now decodes.
	packages, _ := valuesOf[packageRequiredValue](r.requires, opm.TypePackageRequired)
	var added []Property
	c, err := c.editBundle(row.Package, row.Version, func(bundle *Bundle) error {
		kept := slices.DeleteFunc(slices.Clone(bundle.Properties), func(p Property) bool {
			old, _ := valuesOf[packageRequiredValue]([]Property{p}, opm.TypePackageRequired)
			return len(old) == 1 && slices.ContainsFunc(packages, func(v packageRequiredValue) bool { return v.PackageName == old[0].PackageName })
		})
		added = slices.DeleteFunc(slices.Concat(r.provides, r.requires), func(p Property) bool {
			return slices.ContainsFunc(kept, func(old Property) bool { return sameProperty(old, p) })
		})
		bundle.Properties = append(kept, added...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	provided, _ := valuesOf[gvkValue](added, opm.TypeGVK)
	required, _ := valuesOf[gvkValue](added, opm.TypeGVKRequired)
	return c.editManifests(row.Package, row.Version, func(m *Manifests) error {
		shared := m.CRDs
		m.CSV, m.CRDs = m.CSV.DeepCopy(), make([]*apiextensionsv1.CustomResourceDefinition, len(shared))
		for i, crd := range shared {
			m.CRDs[i] = crd.DeepCopy()
		}
		for _, api := range provided {
			m.own(api.description())
		}
		// A real provider's CRD may have another name than the one that would be made up here.
		for _, api := range required {
			if !m.Synthesized {
				m.CSV.Spec.CustomResourceDefinitions.Required = append(m.CSV.Spec.CustomResourceDefinitions.Required, api.description())
			}
		}
		return nil
	})
}

// WithDefaultChannel makes one of a package's channels its default.
func (c *Catalog) WithDefaultChannel(pkg, channel string) (*Catalog, error) {
	if err := c.checkChannel(pkg, channel); err != nil {
		return nil, err
	}
	p := c.draft(pkg)
	p.DefaultChannel = channel
	return c.with(p), nil
}

// WithoutEntries removes a package's entries at a version in a channel. Either may be empty, to stand for all. A channel,
// bundle or package that is left with no entry goes too. Edges that name a removed bundle stay, as after pruning.
func (c *Catalog) WithoutEntries(pkg, version, channel string) (*Catalog, error) {
	if err := c.checkChannel(pkg, channel); channel != "" && err != nil {
		return nil, err
	}
	doomed, err := c.Find(pkg, version)
	if err != nil && (version != "" || c.Package(pkg) == nil) {
		return nil, err
	}
	p, listed, removed := c.draft(pkg), map[string]bool{}, 0
	p.Channels = nil
	for _, old := range c.Package(pkg).Channels {
		left := slices.DeleteFunc(slices.Clone(old.Entries), func(e Entry) bool {
			return (channel == "" || channel == old.Name) && (version == "" || e.Name == doomed.Name)
		})
		for _, entry := range left {
			listed[entry.Name] = true
		}
		if removed += len(old.Entries) - len(left); len(left) > 0 {
			p.Channels = append(p.Channels, &Channel{Name: old.Name, Entries: left, origin: old.origin})
		}
	}
	if removed == 0 && channel != "" {
		return nil, fmt.Errorf("channel %q has no entry for %s", channel, strings.TrimSpace(pkg+" "+version))
	}
	if len(p.Channels) == 0 {
		return c.Without(pkg), nil
	}
	p.Bundles = slices.DeleteFunc(p.Bundles, func(b *Bundle) bool { return !listed[b.Name] })
	p.Deprecations = slices.DeleteFunc(p.Deprecations, func(d Deprecation) bool { return p.checkDeprecation(d) != nil })
	return c.with(p), nil
}

func (c *Catalog) checkChannel(pkg, channel string) error {
	p, err := c.findPackage(pkg)
	if err == nil && p.Channel(channel) == nil {
		return fmt.Errorf("package %q has no channel %q%s", pkg, channel, suggest.Hint(channel, p.ChannelNames()))
	}
	return err
}
