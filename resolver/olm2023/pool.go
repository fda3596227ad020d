package olm2023

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/deppy/pkg/deppy"
	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/order"
)

// candidate is what a profile ranks: in April a bundle in one channel, and in October a bundle in all of its own.
type candidate struct {
	Selection
	// version is nil if it does not parse.
	version  *semver.Version
	channels []string
	// ids name the solver's variables, one for each channel.
	ids []deppy.Identifier
	// replaces is what its entries name, in any channel.
	replaces []string
}

func (c *candidate) in(versions semver.Range) bool { return c.version != nil && versions(*c.version) }

// pool is all catalogs taken together. It reads a package when that is first asked for.
type pool struct {
	profile   Profile
	catalogs  []Catalog
	byPackage map[string][]*candidate
	byAPI     map[property.GVK][]*candidate
}

func newPool(problem Problem) *pool {
	return &pool{
		profile:   problem.Profile,
		catalogs:  problem.Catalogs,
		byPackage: map[string][]*candidate{},
		byAPI:     map[property.GVK][]*candidate{},
	}
}

func (p *pool) ofPackage(name string) []*candidate {
	if known, ok := p.byPackage[name]; ok {
		return known
	}
	var all []*candidate
	for _, catalog := range p.catalogs {
		if pkg := catalog.Content.Package(name); pkg != nil {
			all = append(all, p.candidatesIn(catalog, pkg)...)
		}
	}
	p.byPackage[name] = all
	return all
}

// Upstream: v0.0.2 internal/resolution/entity_sources/catalogsource/registry_bundle_to_entity.go, EntityFromBundle.
// Upstream: v0.6.0 internal/resolution/variables/bundle.go, BundleToBundleVariableIDs.
func (p *pool) candidatesIn(catalog Catalog, pkg *catalogs.Package) []*candidate {
	var all []*candidate
	byName := make(map[string]*candidate, len(pkg.Bundles))
	for _, bundle := range pkg.Bundles {
		c := &candidate{Selection: Selection{Catalog: catalog.Name, Bundle: bundle}}
		if version, err := semver.Parse(bundle.Version); err == nil {
			c.version = &version
		}
		byName[bundle.Name] = c
		if p.profile == October {
			all = append(all, c)
		}
	}
	for _, channel := range pkg.Channels {
		for _, entry := range channel.Entries {
			c := byName[entry.Name]
			if c == nil {
				continue
			}
			id := strings.Join([]string{catalog.Name, pkg.Name, channel.Name, entry.Name}, "-")
			if p.profile == April {
				id = strings.Join([]string{catalog.Namespace, catalog.Name, pkg.Name, channel.Name, c.Bundle.Version}, "/")
				c = &candidate{Selection: c.Selection, version: c.version}
				all = append(all, c)
			}
			c.ID = cmp.Or(c.ID, id)
			c.channels = append(c.channels, channel.Name)
			c.ids = append(c.ids, deppy.Identifier(id))
			c.replaces = append(c.replaces, entry.Replaces)
		}
	}
	return all
}

// search returns the candidates that match, best first. It reads only the packages that pass the cheaper test, mayHold.
func (p *pool) search(mayHold func(*catalogs.Package) bool, matches func(*candidate) bool) []*candidate {
	var names []string
	for _, catalog := range p.catalogs {
		for _, pkg := range catalog.Content.Packages() {
			if mayHold(pkg) && !slices.Contains(names, pkg.Name) {
				names = append(names, pkg.Name)
			}
		}
	}
	return p.filter(matches, names...)
}

// filter returns the packages' candidates that match, best first.
func (p *pool) filter(matches func(*candidate) bool, packageNames ...string) []*candidate {
	var found []*candidate
	for _, name := range packageNames {
		for _, c := range p.ofPackage(name) {
			if matches(c) {
				found = append(found, c)
			}
		}
	}
	slices.SortStableFunc(found, p.compare)
	return found
}

// compare puts the preferred candidate first. In April the channel's name outranks the version.
// Upstream: v0.0.2 internal/resolution/variable_sources/util/sort/sort.go, ByChannelAndVersion.
// Upstream: v0.6.0 internal/catalogmetadata/sort/sort.go, ByVersion.
func (p *pool) compare(a, b *candidate) int {
	if p.profile == October {
		return newestFirst(a.version, b.version)
	}
	return cmp.Or(
		strings.Compare(a.Bundle.Package, b.Bundle.Package),
		strings.Compare(a.channels[0], b.channels[0]),
		newestFirst(a.version, b.version),
	)
}

func newestFirst(a, b *semver.Version) int {
	if a == nil || b == nil {
		return order.TrueLast(a == nil, b == nil)
	}
	return b.Compare(*a)
}

// checkEntries finds a channel entry without a bundle. In October one of those, in any package, fails everything.
// Upstream: v0.6.0 internal/catalogmetadata/client/client.go, PopulateExtraFields.
func (p *pool) checkEntries() error {
	for _, catalog := range p.catalogs {
		for _, pkg := range catalog.Content.Packages() {
			for _, channel := range pkg.Channels {
				for _, entry := range channel.Entries {
					if pkg.Bundle(entry.Name) == nil {
						return fmt.Errorf("bundle %q not found in catalog %q (package %q, channel %q)", entry.Name, catalog.Name, pkg.Name, channel.Name)
					}
				}
			}
		}
	}
	return nil
}
