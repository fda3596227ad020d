// Package imageset is about oc-mirror's ImageSetConfiguration: it reads one, filters a catalog by it as oc-mirror v2
// does, and edits its text.
package imageset

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/usertext"
)

// Config is the part of an ImageSetConfiguration that bears on operators.
type Config struct {
	File    string
	Mirrors []Mirror
	// Blocked match the images that oc-mirror leaves out, though the catalog still lists them.
	Blocked []*regexp.Regexp
	// Notes say what was passed over or assumed.
	Notes usertext.Notes

	text string
}

// Mirror is an item of mirror.operators: a catalog, and what to keep of it.
type Mirror struct {
	Catalog, TargetCatalog, TargetTag string
	// Full keeps every entry of a channel, and not only its head.
	Full bool
	// Packages are empty to keep all.
	Packages []Package
	Line     int
}

// Package says what to keep of one package. Its Range holds for each channel.
type Package struct {
	Name, DefaultChannel string
	Range
	// Channels are empty to keep all.
	Channels []Channel
	Line     int
}

// Channel says what to keep of one channel.
type Channel struct {
	Name string
	Range
	Line int
}

// Range has a minVersion and a maxVersion as they were written. With neither, it keeps a channel's head.
type Range struct {
	Min string `json:"minVersion,omitempty"`
	Max string `json:"maxVersion,omitempty"`
}

// IsSet reports whether it has a bound.
func (r Range) IsSet() bool { return r != Range{} }

// String gives the bounds with their keys.
func (r Range) String() string {
	var bounds []string
	if r.Min != "" {
		bounds = append(bounds, "minVersion "+r.Min)
	}
	if r.Max != "" {
		bounds = append(bounds, "maxVersion "+r.Max)
	}
	return strings.Join(bounds, " and ")
}

// Package says what the mirror keeps of a package, and whether it asks for it at all.
func (m Mirror) Package(name string) (Package, bool) {
	if at := m.index(name); at >= 0 {
		return m.Packages[at], true
	}
	return Package{Name: name}, len(m.Packages) == 0
}

// Channel gives the range that holds for a channel, and whether the package asks for it at all.
func (p Package) Channel(name string) (Range, bool) {
	at := p.index(name)
	if at >= 0 && p.Channels[at].IsSet() {
		return p.Channels[at].Range, true
	}
	return p.Range, at >= 0 || len(p.Channels) == 0
}

// Names reports whether the mirror lists a package itself.
func (m Mirror) Names(pkg string) bool { return m.index(pkg) >= 0 }

// Names reports whether the package lists a channel itself.
func (p Package) Names(channel string) bool { return p.index(channel) >= 0 }

func (p Package) index(channel string) int {
	return slices.IndexFunc(p.Channels, func(c Channel) bool { return c.Name == channel })
}

func (m Mirror) index(pkg string) int {
	return slices.IndexFunc(m.Packages, func(p Package) bool { return p.Name == pkg })
}

// Reference is an image's, in parts. Tag is the digest's hexadecimal digits if there is only a digest.
type Reference struct{ Repository, Tag string }

var referenceForm = regexp.MustCompile(`^(.*?)(?::([^:/@]+))?(?:@\w+:(\w+))?$`)

// Source is the image that is mirrored.
func (m Mirror) Source() Reference {
	parts := referenceForm.FindStringSubmatch(strings.Join(strings.Fields(m.Catalog), "")) // Any one line matches.
	return Reference{parts[1], cmp.Or(parts[2], parts[3], "latest")}
}

// Target is what the mirror calls it.
func (m Mirror) Target() Reference {
	return Reference{cmp.Or(m.TargetCatalog, m.Source().Repository), cmp.Or(m.TargetTag, m.Source().Tag)}
}
