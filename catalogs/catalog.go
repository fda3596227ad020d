// Package catalogs holds operator catalogs: immutable, indexed, and shared between scenarios. They are made from
// bundle tables, file-based catalogs and bundle folders. An edit returns a new catalog that shares every package
// it did not touch.
package catalogs

import (
	"fmt"

	"github.com/olmspec/olmspec/internal/suggest"
)

// Catalog is a set of packages. It may be one that opm would refuse to serve, since OLM v1 does not check.
type Catalog struct {
	packages []*Package
	remarks
}

// Packages lists the packages by name.
func (c *Catalog) Packages() []*Package { return c.packages }

// PackageNames are in order.
func (c *Catalog) PackageNames() []string { return namesOf(c.packages, packageName) }

// Package returns the named package, or nil.
func (c *Catalog) Package(name string) *Package {
	return findByName(c.packages, name, packageName)
}

// Find returns a package's bundle at a version, or an error that says which of the two is missing.
func (c *Catalog) Find(pkg, version string) (*Bundle, error) {
	p, err := c.findPackage(pkg)
	if err != nil {
		return nil, err
	}
	if bundle := p.BundleAt(version); bundle != nil {
		return bundle, nil
	}
	versions := namesOf(p.Bundles, func(b *Bundle) string { return b.Version })
	return nil, fmt.Errorf("package %q has no version %q%s", pkg, version, suggest.Hint(version, versions))
}

func (c *Catalog) findPackage(name string) (*Package, error) {
	if p := c.Package(name); p != nil {
		return p, nil
	}
	return nil, suggest.Unknown("package", name, c.PackageNames())
}

// Package is one operator's bundles and channels.
type Package struct {
	Name           string
	DefaultChannel string
	// Channels and Bundles are in order of name.
	Channels     []*Channel
	Bundles      []*Bundle
	Deprecations []Deprecation

	origin origin
	// undeclared says that channels or bundles name this package, but no olm.package does.
	undeclared bool
	// mode is that in which its bundle folders were read, and holds for any that it gains.
	mode Mode
	// flaws are faults of the files that the fields above cannot show, such as a blob written twice.
	flaws   []error
	checked *packageFaults
}

// ChannelNames are in order. A nil package has none.
func (p *Package) ChannelNames() []string {
	if p == nil {
		return nil
	}
	return namesOf(p.Channels, channelName)
}

// Channel returns the named channel, or nil.
func (p *Package) Channel(name string) *Channel {
	return findByName(p.Channels, name, channelName)
}

// Bundle returns the named bundle, or nil.
func (p *Package) Bundle(name string) *Bundle {
	return findByName(p.Bundles, name, bundleName)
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

	origin origin
}

// Entry is a bundle's place in a channel. Its edges name other bundles, which need not exist.
type Entry struct {
	Name      string
	Replaces  string
	Skips     []string
	SkipRange string
}

// Heads names the entries that no entry of the channel replaces or skips. A channel that opm serves has one.
// Upstream: operator-registry/alpha/model/model.go, Channel.Head.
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
