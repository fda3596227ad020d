package index

import (
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
)

// Package is the index of a catalog's package. Catalogs that share the package share its index.
type Package struct {
	// Channels has the default channel first, and the others by name.
	Channels []*Channel
	// APIs are those that any of its bundles provides, each once.
	APIs []API
}

var packages attached[catalogs.Package, Package]

func packageOf(p *catalogs.Package) *Package { return packages.get(p, indexPackage) }

// Upstream: pkg/controller/registry/resolver/source_registry.go, newOperatorFromBundle.
// Upstream: pkg/controller/registry/resolver/source_registry.go, EnsurePackageProperty.
func indexPackage(p *catalogs.Package) *Package {
	indexed := &Package{}
	reader, provided := apiReader{}, map[API]bool{}
	operators := make(map[string]*Operator, len(p.Bundles))
	for _, bundle := range p.Bundles {
		o := &Operator{Facts: readFacts(bundle.Properties, reader), Name: bundle.Name, Package: p.Name, Bundle: bundle}
		o.fromCatalog = true
		if version, err := semver.ParseTolerant(bundle.Version); err == nil {
			o.Version = &version
		}
		if len(o.Packages) == 0 {
			identity := newProperty(opm.TypePackage, packageValue{PackageName: p.Name, Version: bundle.Version})
			o.listed = append(slices.Clip(o.listed), identity)
			o.readPackage(identity.Value)
		}
		for _, api := range o.APIs {
			if !provided[api] {
				provided[api] = true
				indexed.APIs = append(indexed.APIs, api)
			}
		}
		operators[bundle.Name] = o
	}
	for _, channel := range p.Channels {
		c := indexChannel(channel, channel.Name == p.DefaultChannel, operators)
		switch {
		case len(c.Entries) == 0:
		case c.Default:
			indexed.Channels = slices.Insert(indexed.Channels, 0, c)
		default:
			indexed.Channels = append(indexed.Channels, c)
		}
	}
	return indexed
}

func indexChannel(channel *catalogs.Channel, isDefault bool, operators map[string]*Operator) *Channel {
	c := &Channel{Name: channel.Name, Default: isDefault, Entries: make([]*Entry, 0, len(channel.Entries))}
	for _, e := range channel.Entries {
		if o := operators[e.Name]; o != nil {
			c.Entries = append(c.Entries, &Entry{
				Operator: o, Channel: channel.Name, Default: isDefault,
				Replaces: e.Replaces, Skips: e.Skips, SkipRange: e.SkipRange,
			})
		}
	}
	slices.SortFunc(c.Entries, func(a, b *Entry) int { return strings.Compare(a.Name, b.Name) })
	return c
}
