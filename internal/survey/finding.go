package survey

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/survey/internal/install"
	"github.com/olmspec/olmspec/internal/survey/internal/walk"
	"github.com/olmspec/olmspec/internal/versions"
)

// Kind is what is wrong.
type Kind string

// docs/audit.md defines each kind.
const (
	Invalid           Kind = "invalid"
	Dropped           Kind = "dropped"
	Uninstallable     Kind = "uninstallable"
	InstallFails      Kind = "install-fails"
	UpgradeFails      Kind = "upgrade-fails"
	InstallsBelowHead Kind = "installs-below-head"
	Stranded          Kind = "stranded"
	Loop              Kind = "loop"
	Downgrade         Kind = "downgrade"
	AmbiguousProvider Kind = "ambiguous-provider"
	Unpredictable     Kind = "unpredictable"
)

// Kinds are in the order of reports.
func Kinds() []Kind {
	return []Kind{Invalid, Dropped, Uninstallable, InstallFails, UpgradeFails, InstallsBelowHead, Stranded, Loop, Downgrade, AmbiguousProvider, Unpredictable}
}

// IsDeep is true of the kinds that only a deep survey finds.
func (k Kind) IsDeep() bool { return k == InstallFails || k == UpgradeFails }

// Identity tells findings apart, and stays the same while the catalog changes around them.
type Identity struct {
	Kind Kind `json:"kind"`
	// OLM is empty for an invalid package, which is so under any.
	OLM     cluster.API `json:"olm,omitempty"`
	Catalog string      `json:"catalog,omitempty"`
	Package string      `json:"package"`
	Channel string      `json:"channel"`
	// From is the channel that was left by a switch.
	From string `json:"fromChannel,omitempty"`
	// Bundle is the one that is installed first.
	Bundle string `json:"bundle"`
	// Fault is the gist of what is invalid or of OLM's error, or lists the APIs that have several providers.
	Fault string `json:"fault,omitempty"`
}

// Compare orders by package, catalog, API, channel, kind and bundle.
func (id Identity) Compare(other Identity) int {
	return cmp.Or(id.compareWays(other), cmp.Compare(id.Bundle, other.Bundle), cmp.Compare(id.Fault, other.Fault))
}

func (id Identity) compareWays(other Identity) int {
	return cmp.Or(
		cmp.Compare(id.Package, other.Package),
		cmp.Compare(id.Catalog, other.Catalog),
		cmp.Compare(id.OLM, other.OLM),
		cmp.Compare(id.Channel, other.Channel),
		cmp.Compare(slices.Index(Kinds(), id.Kind), slices.Index(Kinds(), other.Kind)),
		cmp.Compare(id.From, other.From),
	)
}

func (id Identity) String() string {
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

// Among leaves out the API if it is the only one.
func (id Identity) Among(apis []cluster.API) Identity {
	if len(apis) == 1 {
		id.OLM = ""
	}
	return id
}

// In is the package in its catalog.
func (id Identity) In() Package { return Package{id.Catalog, id.Package} }

// Finding is one thing that is wrong, as seen from one start.
type Finding struct {
	Identity
	// Version is that of the start's bundle.
	Version string
	// Previous says that the bundle comes from an earlier edition. FromPlatform is set if that is the older platform's.
	Previous     bool
	FromPlatform platform.Platform
	// Modes are the install modes in which an install or upgrade fails on OLM v0.
	Modes []string
	// NeverRan marks the one finding on OLM v1 of a package that has no release which installs there.
	NeverRan bool

	Headline string
	Why      []string
	// Cause is, with the kind, what findings of other starts and of later releases have in common with this one.
	Cause   string
	Culprit Culprit
	// Fix mends the channel. It was tried.
	Fix []edge.Edit

	scope *scope
	// view is nil for a finding that was read from the catalog, and trip then has no states.
	view    *view
	start   start
	trip    walk.Trip
	failure *install.Failure
	// head is nil if there is no channel.
	head *catalogs.Bundle
	// The findings of a package that share their kind, group, lead and tail are shown as one, with all their subjects.
	group, lead, subject, tail string
	// lacksEdge says that an edge from where the trip stops might mend it.
	lacksEdge bool
}

// Culprit is the place to edit, as far as it can be told.
type Culprit struct {
	Package, Channel, Bundle string
	// Kind and Name are of a manifest of the bundle. Without them its entry in the channel is meant.
	Kind, Name string
	// Field is an entry's, or a path in the manifest with dots, such as spec.installModes.
	Field string
	// Err is the fault of an invalid package, which may have a file and line.
	Err error
}

// word sets the headline.
func (f *Finding) word(lead, subject, tail string) {
	f.lead, f.subject, f.tail, f.Headline = lead, subject, tail, lead+subject+tail
}

func (f *Finding) compare(other *Finding) int {
	if ways := f.compareWays(other.Identity); ways != 0 {
		return ways
	}
	return cmp.Or(versions.Compare(f.Version, other.Version), f.Compare(other.Identity))
}

// Published leaves out the API or the catalog of a survey that has only one. A catalog's name comes from a path, which
// may change.
func (f *Finding) Published() Identity {
	id := f.Identity
	if len(f.scope.Catalogs) == 1 {
		id.Catalog = ""
	}
	return id.Among(f.scope.options.APIs)
}

// Path lists the bundles of the package that are installed in turn. That of a loop ends with one that came before.
func (f *Finding) Path() []*catalogs.Bundle { return pathOf(f.trip.States, f.Package) }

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

// Graphs draws the channel with the path, if the finding has one.
func (f *Finding) Graphs() []diagram.Graph {
	path := f.Path()
	if f.head == nil || len(f.trip.States) == 0 {
		return nil
	}
	var installed, blocked string
	if len(path) > 0 {
		installed = path[len(path)-1].Name
	}
	if f.failure != nil {
		blocked = f.failure.Step.To[0].Name
	} else if f.Kind != Loop && f.Kind != Downgrade {
		blocked = f.head.Name
	}
	pkg := f.view.now.Package(f.trip.States[0].Followed()).WithPruned(path...)
	return []diagram.Graph{diagram.NewGraph(pkg, f.Channel, namesOf(path), installed, blocked)}
}
