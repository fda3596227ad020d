// Package edge names the field of a channel's entry that makes it an upgrade of another bundle.
package edge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/catalogs"
)

// Kind is the field's name. It is empty where there is no edge.
type Kind string

// The kinds. An edge that several fields declare is named after the first of them.
const (
	Replaces  Kind = "replaces"
	Skips     Kind = "skips"
	SkipRange Kind = "skipRange"
)

// Kinds lists them in that order.
func Kinds() []Kind { return []Kind{Replaces, Skips, SkipRange} }

// Only returns the entry with no edges but those of the kind, and whether it declares any of those.
func (k Kind) Only(entry catalogs.Entry) (catalogs.Entry, bool) {
	switch k {
	case Replaces:
		return catalogs.Entry{Name: entry.Name, Replaces: entry.Replaces}, entry.Replaces != ""
	case Skips:
		return catalogs.Entry{Name: entry.Name, Skips: entry.Skips}, len(entry.Skips) > 0
	default:
		return catalogs.Entry{Name: entry.Name, SkipRange: entry.SkipRange}, entry.SkipRange != ""
	}
}

// Edit is a change to one field of a channel's entry.
type Edit struct {
	Package, Channel string
	Field            Kind
	Old, New         catalogs.Entry
}

// String is a clause, such as: set the replaces of kiln.v1.1.0 in channel "stable" to "kiln.v1.0.0".
func (e Edit) String() string {
	value := map[Kind]string{Replaces: e.New.Replaces, Skips: strings.Join(e.New.Skips, ", "), SkipRange: e.New.SkipRange}[e.Field]
	if value == "" {
		return fmt.Sprintf("remove the %s of %s in channel %q", e.Field, e.New.Name, e.Channel)
	}
	return fmt.Sprintf("set the %s of %s in channel %q to %q", e.Field, e.New.Name, e.Channel, value)
}

// Into returns a function that names the edge from a bundle to the entry. It parses the skipRange only once.
func Into(entry catalogs.Entry) func(name, version string) Kind {
	inRange := entry.SkippedVersions()
	return func(name, version string) Kind {
		switch {
		case name != "" && entry.Replaces == name:
			return Replaces
		case slices.Contains(entry.Skips, name):
			return Skips
		case entry.SkipRange != "":
			if parsed, err := semver.Parse(version); err == nil && inRange(parsed) {
				return SkipRange
			}
		}
		return ""
	}
}
