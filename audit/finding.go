package audit

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/olmspec/olmspec/audit/internal/walk"
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/usertext"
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
	Kind kind `json:"kind"`
	// OLM is empty for an invalid package, which is so under any.
	OLM     cluster.API `json:"olm,omitempty"`
	Catalog string      `json:"catalog,omitempty"`
	Package string      `json:"package"`
	Channel string      `json:"channel"`
	// From is the channel that was left by a switch.
	From string `json:"fromChannel,omitempty"`
	// Bundle is the one that is installed first.
	Bundle string `json:"bundle"`
	// Fault tells the faults of an invalid package apart, or lists the APIs that have several providers.
	Fault string `json:"fault,omitempty"`
}

func (id identity) compare(other identity) int {
	return cmp.Or(
		cmp.Compare(id.Package, other.Package),
		cmp.Compare(id.Catalog, other.Catalog),
		cmp.Compare(id.OLM, other.OLM),
		cmp.Compare(id.Channel, other.Channel),
		cmp.Compare(slices.Index(kinds(), id.Kind), slices.Index(kinds(), other.Kind)),
		cmp.Compare(id.From, other.From),
		cmp.Compare(id.Bundle, other.Bundle),
		cmp.Compare(id.Fault, other.Fault),
	)
}

func (id identity) String() string {
	text := string(id.Kind)
	for _, part := range []struct{ label, name string }{
		{"OLM", string(id.OLM)}, {"catalog", id.Catalog}, {"package", id.Package}, {"channel", id.Channel}, {"switched from", id.From}, {"bundle", id.Bundle},
		{"fault", id.Fault},
	} {
		if part.name != "" {
			text += fmt.Sprintf(", %s %q", part.label, part.name)
		}
	}
	return text
}

// finding is one thing that is wrong, as seen from one start.
type finding struct {
	identity
	scope *scope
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

// published leaves out the API or the catalog of an audit that has only one. A catalog's name comes from a path, which
// may change.
func (s *scope) published(f *finding) identity {
	id := f.identity
	if len(s.catalogs) == 1 {
		id.Catalog = ""
	}
	return id.among(s.apis)
}

func (id identity) among(apis []cluster.API) identity {
	if len(apis) == 1 {
		id.OLM = ""
	}
	return id
}

// invalidFindings covers the dependencies of the selected packages too, since those cannot install without them.
func (s *scope) invalidFindings() []*finding {
	var findings []*finding
	for _, catalog := range s.catalogs {
		repeats := map[string]int{}
		for pkg, fault := range catalog.Content.EveryFault() {
			if pkg != "" && !s.reaches(pkg) {
				continue
			}
			id := identity{Kind: invalid, Catalog: catalog.Name, Package: pkg, Fault: gistOf(fault)}
			if repeats[id.Fault]++; repeats[id.Fault] > 1 {
				id.Fault += fmt.Sprintf(" (%d)", repeats[id.Fault])
			}
			findings = append(findings, &finding{
				identity: id, headline: "opm would not serve the catalog", cause: id.Fault, explanation: []string{fault.Error()},
			})
		}
	}
	return findings
}

// incidental matches the parts of a fault that change while the fault stays: other places, and suggestions.
var incidental = regexp.MustCompile(`(standard input|[^\s"]+\.(json|ya?ml|gz)):\d+|; (did you mean|known:) .*`)

// gistOf is a fault without its file and line, which differ from one checkout to the next.
func gistOf(fault error) string {
	if placed, ok := errors.AsType[*usertext.Error](fault); ok {
		fault = placed.Err
	}
	return incidental.ReplaceAllString(fault.Error(), "")
}
