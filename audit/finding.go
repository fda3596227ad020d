package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/audit/internal/walk"
	"github.com/olmspec/olmspec/catalogs"
)

// kind is what is wrong. docs/audit.md defines each.
type kind string

const (
	invalid           kind = "invalid"
	dropped           kind = "dropped"
	uninstallable     kind = "uninstallable"
	installsBelowHead kind = "installs-below-head"
	stranded          kind = "stranded"
	loop              kind = "loop"
	downgrade         kind = "downgrade"
	ambiguousProvider kind = "ambiguous-provider"
	unpredictable     kind = "unpredictable"
)

func kinds() []kind {
	return []kind{invalid, dropped, uninstallable, installsBelowHead, stranded, loop, downgrade, ambiguousProvider, unpredictable}
}

// identity tells findings apart, and stays the same while the catalog changes around them.
type identity struct {
	Kind    kind   `json:"kind"`
	Catalog string `json:"catalog,omitempty"`
	Package string `json:"package"`
	Channel string `json:"channel"`
	// From is the channel that was left by a switch.
	From string `json:"fromChannel,omitempty"`
	// Bundle is the one that is installed first.
	Bundle string `json:"bundle"`
}

func (id identity) compare(other identity) int {
	return cmp.Or(
		cmp.Compare(id.Package, other.Package),
		cmp.Compare(id.Catalog, other.Catalog),
		cmp.Compare(id.Channel, other.Channel),
		cmp.Compare(slices.Index(kinds(), id.Kind), slices.Index(kinds(), other.Kind)),
		cmp.Compare(id.From, other.From),
		cmp.Compare(id.Bundle, other.Bundle),
	)
}

func (id identity) String() string {
	text := string(id.Kind)
	for _, part := range []struct{ label, name string }{
		{"catalog", id.Catalog}, {"package", id.Package}, {"channel", id.Channel}, {"switched from", id.From}, {"bundle", id.Bundle},
	} {
		if part.name != "" {
			text += fmt.Sprintf(", %s %q", part.label, part.name)
		}
	}
	return text
}

// finding is one fault, as seen from one start.
type finding struct {
	identity
	start start
	// trip has no states for a finding that was read from the catalog.
	trip walk.Trip
	// head is nil if there is no channel.
	head *catalogs.Bundle
	// The findings of a package that share their kind, headline and cause are shown as one.
	headline, cause string
	explanation     []string
	accepted        bool
}

// path lists the bundles of the package that are installed in turn. That of a loop ends with one that came before.
func (f *finding) path() []*catalogs.Bundle { return pathOf(f.trip.States, f.Package) }

func pathOf(states []walk.State, pkg string) []*catalogs.Bundle {
	var path []*catalogs.Bundle
	for _, state := range states {
		for _, operator := range state {
			if operator.Package == pkg && operator.Bundle != nil {
				path = append(path, operator.Bundle)
			}
		}
	}
	return slices.Compact(path)
}

// published leaves out the catalog of an audit that has only one, since its name comes from a path that may change.
func (s *scope) published(f *finding) identity {
	id := f.identity
	if len(s.catalogs) == 1 {
		id.Catalog = ""
	}
	return id
}

func (s *scope) invalidFindings() []*finding {
	var findings []*finding
	for _, catalog := range s.catalogs {
		for pkg, fault := range catalog.Content.Faults() {
			if pkg == "" || s.selects(pkg) {
				findings = append(findings, &finding{
					identity: identity{Kind: invalid, Catalog: catalog.Name, Package: pkg},
					headline: "opm would not serve the catalog", explanation: []string{fault.Error()},
				})
			}
		}
	}
	return findings
}
