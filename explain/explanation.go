// Package explain says why a package is at the version that it is, and not at a newer or a named one.
//
// V0 and V1 answer from a resolver's input alone, and are cheap. A State answers from a cluster's objects, so it
// also sees approvals, operator groups and failed installs, and it can try remedies in the simulator. Causes and
// remedies are values; their String methods word them.
package explain

import (
	"reflect"
	"slices"

	"github.com/olmspec/olmspec/internal/object"
)

// Question asks about one package.
type Question struct {
	// Namespace is for OLM v0.
	Namespace string `json:"namespace,omitempty"`
	Package   string `json:"package"`
	// Version and Catalog name the bundle that was expected. Without them the question is why nothing newer is.
	Version string `json:"version,omitempty"`
	Catalog string `json:"catalog,omitempty"`
}

// Explanation answers a Question.
type Explanation struct {
	Question
	// Stuck says that the package falls short: of the named bundle, or else of the head of what it follows.
	Stuck bool `json:"stuck"`
	// Goal is the version that it falls short of, if there is one to name.
	Goal string `json:"goal,omitempty"`
	// Causes are in the order in which to read them.
	Causes []Cause `json:"causes"`
	// Message is OLM's own, unchanged. It is empty where OLM says nothing.
	Message string `json:"message,omitempty"`
	// Hints name the platform, step or gate that has what the cluster lacks.
	Hints []string `json:"hints,omitempty"`
}

// Culprit is the first cause that is more than background, or else the first. With no causes it is the zero Cause.
func (e Explanation) Culprit() Cause {
	if len(e.Causes) == 0 {
		return Cause{}
	}
	return e.Causes[max(0, slices.IndexFunc(e.Causes, func(c Cause) bool { return !c.Kind.background() }))]
}

// Packages names, in order, the one that was asked about and those that the causes cite. The rest are bystanders.
func (e Explanation) Packages() []string {
	cited := []string{e.Package}
	for _, c := range e.Causes {
		cited = append(cited, c.Bundle.Package, c.By.Package)
	}
	slices.Sort(cited)
	return slices.DeleteFunc(slices.Compact(cited), func(name string) bool { return name == "" })
}

// Cause is one fact that an outcome rests on. Its Kind says which fields are set.
type Cause struct {
	Kind Kind `json:"kind"`
	// Bundle is what the fact is about, and By is the other party.
	Bundle Bundle `json:"bundle,omitzero"`
	By     Bundle `json:"by,omitzero"`
	// Needs is a requirement of Bundle, and ByNeeds one of By, as in "db <1.2.0".
	Needs   string `json:"needs,omitempty"`
	ByNeeds string `json:"byNeeds,omitempty"`
	// Object is the one to look at on the cluster.
	Object object.Ref `json:"-"`
	// Detail is the channel, range, API or state that the fact turns on.
	Detail string `json:"detail,omitempty"`
	// Others are what there is instead, or besides: channels, versions, catalogs or operator groups.
	Others []string `json:"others,omitempty"`
	// Error is what a plan failed with.
	Error string `json:"error,omitempty"`
}

func (c Cause) sameAs(other Cause) bool { return reflect.DeepEqual(c, other) }

// Bundle is a bundle in a catalog or on the cluster, as far as it is known.
type Bundle struct {
	Package   string `json:"package,omitempty"`
	Version   string `json:"version,omitempty"`
	Name      string `json:"name,omitempty"`
	Catalog   string `json:"catalog,omitempty"`
	Channel   string `json:"channel,omitempty"`
	Installed bool   `json:"installed,omitempty"`
}

// Kind tells causes apart.
type Kind string

// Background: how things came to be, with nothing at fault.
const (
	Head      Kind = "head"      // Bundle is the head of its channel
	Behind    Kind = "behind"    // By is as far as OLM goes, and Bundle is the head of its channel
	Highest   Kind = "highest"   // Bundle is the highest version that the extension allows and can reach
	Next      Kind = "next"      // Bundle is what OLM picks next, after By if that is set
	Required  Kind = "required"  // Bundle was picked because By has the requirement ByNeeds
	Requires  Kind = "requires"  // Bundle has the requirement Needs, which leads to By
	Bystander Kind = "bystander" // Bundle's package waits, because its namespace resolves as a whole
	Erratic   Kind = "erratic"   // OLM v0's solver backtracks from Bundle, so its outcome differs from run to run
)

// A bundle is no candidate.
const (
	NotRequested   Kind = "not-requested"   // nothing asks for Bundle's package
	NoCatalog      Kind = "no-catalog"      // Object names Bundle's catalog, which is absent or empty; Others exist
	NoPackage      Kind = "no-package"      // Bundle's catalog, or any, lacks its package; the catalogs Others have it, or may
	NoChannel      Kind = "no-channel"      // Bundle's package lacks its channel, and has Others
	NoVersion      Kind = "no-version"      // Bundle is in no catalog, or not in its channel; Others are
	NoEdge         Kind = "no-edge"         // no edge leads to Bundle from the installed By
	SkippedEdge    Kind = "skipped-edge"    // the edge from the installed By leads to Bundle, which Detail skips
	Skipped        Kind = "skipped"         // By skips Bundle; without By, Bundle is off the chain of replaces
	OutsideChannel Kind = "outside-channel" // Object follows Detail, and Bundle is in Others
	OutsideRange   Kind = "outside-range"   // Object allows the versions Detail
	OutsideCatalog Kind = "outside-catalog" // Object does not read Bundle's catalog, because of Detail
	Deprecated     Kind = "deprecated"      // Bundle is; on OLM v1, By is not
)

// A candidate cannot be installed.
const (
	HeldBack         Kind = "held-back"         // the dependent By has the requirement ByNeeds, which Bundle does not meet
	UnmetRequirement Kind = "unmet-requirement" // nothing meets Bundle's Needs; the catalogs have the versions Others
	PackageConflict  Kind = "package-conflict"  // Bundle's Needs clash with By: its ByNeeds, or what Object allows
	APIConflict      Kind = "api-conflict"      // Bundle and By both provide the API Detail
	OrphanedCSV      Kind = "orphaned-csv"      // the installed By has no Subscription, and is in Bundle's way
	TwoSubscriptions Kind = "two-subscriptions" // the Subscriptions Others want different bundles of one package
	HasDependency    Kind = "has-dependency"    // OLM v1 refuses Bundle for having one
	Overlooked       Kind = "overlooked"        // OLM v0's solver goes past Bundle when it backtracks from By
)

// A candidate loses to By.
const (
	LostOnPriority Kind = "lost-on-priority"
	LostOnName     Kind = "lost-on-name"   // Detail says whose name: the catalog's, package's or channel's
	LostOnOrder    Kind = "lost-on-order"  // Detail is the rule of preference
	LostByChance   Kind = "lost-by-chance" // another run may go the other way
	Tie            Kind = "tie"            // the catalogs of both share the highest priority, so neither wins
)

// Something other than the choice of bundles is in the way.
const (
	AwaitingApproval Kind = "awaiting-approval" // the plan Object has Bundle; the Subscriptions Others are manual
	OperatorGroups   Kind = "operator-groups"   // the namespace has the groups Others (unnamed, Detail), and needs exactly one
	CatalogDown      Kind = "catalog-down"      // the catalog Object cannot be read
	InstallFailed    Kind = "install-failed"    // Object, a CSV, plan or extension for Bundle, is in the state Detail
	PlanMissing      Kind = "plan-missing"      // the Subscription Object waits for the plan Detail, which is gone
	BackwardEdge     Kind = "backward-edge"     // the edge Detail leads from By back to Bundle, which closes a loop
	Unresolvable     Kind = "unresolvable"      // the resolver gives up, for the reason Detail
)

// Faults lists the kinds that are more than background.
func Faults() []Kind {
	return []Kind{
		NotRequested, NoCatalog, NoPackage, NoChannel, NoVersion, NoEdge, SkippedEdge, Skipped, OutsideChannel, OutsideRange, OutsideCatalog, Deprecated,
		HeldBack, UnmetRequirement, PackageConflict, APIConflict, OrphanedCSV, TwoSubscriptions, HasDependency, Overlooked,
		LostOnPriority, LostOnName, LostOnOrder, LostByChance, Tie,
		AwaitingApproval, OperatorGroups, CatalogDown, InstallFailed, PlanMissing, BackwardEdge, Unresolvable,
	}
}

func (k Kind) background() bool {
	return slices.Contains([]Kind{Head, Behind, Highest, Next, Required, Requires, Bystander, Erratic}, k)
}

func (q Question) namesBundle() bool { return q.Version != "" || q.Catalog != "" }

// admits reports whether the bundle could be the one that the question names.
func (q Question) admits(b Bundle) bool {
	return (q.Version == "" || q.Version == b.Version) && (q.Catalog == "" || q.Catalog == b.Catalog)
}
