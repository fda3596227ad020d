// Package catalogs holds operator catalogs: immutable, indexed, and shared between scenarios. They are made from
// bundle tables, file-based catalogs and bundle folders. An edit returns a new catalog that shares every package
// it did not touch.
package catalogs

import (
	"slices"
	"strings"
)

// Catalog is a set of packages. It may be one that opm would refuse to serve, since OLM v1 does not check.
type Catalog struct {
	packages []*Package
}

// Packages lists the packages by name.
func (c *Catalog) Packages() []*Package { return c.packages }

// Package returns the named package, or nil.
func (c *Catalog) Package(name string) *Package {
	return findByName(c.packages, name, func(p *Package) string { return p.Name })
}

// Package is one operator's bundles and channels.
type Package struct {
	Name           string
	DefaultChannel string
	// Channels and Bundles are in order of name.
	Channels     []*Channel
	Bundles      []*Bundle
	Deprecations []Deprecation
}

// Channel returns the named channel, or nil.
func (p *Package) Channel(name string) *Channel {
	return findByName(p.Channels, name, func(c *Channel) string { return c.Name })
}

// Bundle returns the named bundle, or nil.
func (p *Package) Bundle(name string) *Bundle {
	return findByName(p.Bundles, name, func(b *Bundle) string { return b.Name })
}

// BundleAt returns the bundle whose version is written exactly so, or nil.
func (p *Package) BundleAt(version string) *Bundle {
	for _, bundle := range p.Bundles {
		if bundle.Version == version {
			return bundle
		}
	}
	return nil
}

// Channel is an upgrade graph over some of a package's bundles.
type Channel struct {
	Name string
	// Entries are in the order in which they were written.
	Entries []Entry
}

// Entry is a bundle's place in a channel. Its edges name other bundles, which need not exist.
type Entry struct {
	Name      string
	Replaces  string
	Skips     []string
	SkipRange string
}

// Heads names the entries that no entry of the channel replaces or skips. A channel that opm serves has one.
func (c *Channel) Heads() []string {
	superseded := make(map[string]bool, len(c.Entries))
	for _, entry := range c.Entries {
		superseded[entry.Replaces] = true
		for _, skipped := range entry.Skips {
			superseded[skipped] = true
		}
	}
	var heads []string
	for _, entry := range c.Entries {
		if !superseded[entry.Name] {
			heads = append(heads, entry.Name)
		}
	}
	return heads
}

// Deprecation is one entry of a package's olm.deprecations.
type Deprecation struct {
	Schema Schema
	// Name is the channel's or bundle's, and empty for the package.
	Name    string
	Message string
}

// Schema says which part of a package is meant.
type Schema string

// The parts of a package that can be deprecated.
const (
	SchemaPackage Schema = "olm.package"
	SchemaChannel Schema = "olm.channel"
	SchemaBundle  Schema = "olm.bundle"
)

func findByName[T any](sorted []*T, name string, nameOf func(*T) string) *T {
	i, found := slices.BinarySearchFunc(sorted, name, func(item *T, name string) int {
		return strings.Compare(nameOf(item), name)
	})
	if !found {
		return nil
	}
	return sorted[i]
}
