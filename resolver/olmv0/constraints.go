package olmv0

import (
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/index"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// UnsatisfiableError says that no set of bundles meets all constraints.
type UnsatisfiableError struct {
	// Constraints cannot all hold. They are in the order of OLM's message.
	Constraints []Constraint
}

// ConstraintKind tells constraints apart.
type ConstraintKind string

// The kinds of constraint, with the fields that each sets.
const (
	SubscriptionExists   ConstraintKind = "subscription-exists"   // Subscription, Spec
	SubscriptionRequires ConstraintKind = "subscription-requires" // Subscription, Spec; Entries, best first
	CatalogEmpty         ConstraintKind = "catalog-empty"         // Subscription, Spec
	PackageMissing       ConstraintKind = "package-missing"       // Subscription, Spec
	ChannelMissing       ConstraintKind = "channel-missing"       // Subscription, Spec
	StartingCSVMissing   ConstraintKind = "starting-csv-missing"  // Subscription, Spec
	OrphanStays          ConstraintKind = "orphan-stays"          // Bundle
	BundleDeprecated     ConstraintKind = "bundle-deprecated"     // Bundle
	BundleRequires       ConstraintKind = "bundle-requires"       // Bundle, Requirement; Entries, best first
	ReplacesInstalled    ConstraintKind = "replaces-installed"    // Bundle; Entries has the installed CSV
	OnePerPackage        ConstraintKind = "one-per-package"       // Package, Entries
	OnePerAPI            ConstraintKind = "one-per-api"           // API, Entries
	// ChosenFirst is no constraint of OLM's, and occurs only in a Verdict: Bundle was picked before this one's turn.
	ChosenFirst ConstraintKind = "chosen-first"
)

// Constraint is one rule that a solution has to keep. String gives OLM's words for it.
type Constraint struct {
	Kind         ConstraintKind
	Subscription string
	Spec         *v1alpha1.SubscriptionSpec
	Bundle       Ref
	Requirement  Requirement
	Package      string
	API          schema.GroupVersionKind
	Entries      []Ref
}

// Requirement is something that a bundle needs.
type Requirement struct {
	// Text is OLM's wording, which follows "requires an operator".
	Text string
	// Package and Range are set if it needs just a package, and API if it needs just an API.
	Package string
	Range   string
	API     schema.GroupVersionKind
}

// Upstream: pkg/controller/registry/resolver/solver/lit_mapping.go, litMapping.Conflicts.
func (r *resolution) describe(core []solve.Constraint) []Constraint {
	constraints, texts := make([]Constraint, len(core)), make([]string, len(core))
	order := make([]int, len(core))
	for i, c := range core {
		constraints[i] = r.constraint(c)
		texts[i], order[i] = constraints[i].String(), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return strings.Compare(texts[a], texts[b]) })
	sorted := make([]Constraint, len(core))
	for i, at := range order {
		sorted[i] = constraints[at]
	}
	return sorted
}

func (r *resolution) constraint(c solve.Constraint) Constraint {
	if c.Kind == solve.Exclusive {
		return r.exclusionConstraint(c.Group)
	}
	n := r.nodes[c.Var]
	if q := n.request; q != nil {
		described := Constraint{Kind: SubscriptionExists, Subscription: q.name, Spec: q.spec}
		if c.Kind == solve.Needed && q.missing != "" {
			described.Kind = q.missing
		} else if c.Kind == solve.Needed {
			described.Kind, described.Entries = SubscriptionRequires, r.refs(r.model.Candidates(c.Offer))
		}
		return described
	}
	switch c.Kind {
	case solve.Anchored:
		return Constraint{Kind: OrphanStays, Bundle: n.ref()}
	case solve.Assumed:
		return Constraint{Kind: ChosenFirst, Bundle: n.ref()}
	case solve.Forbidden:
		return r.requirementConstraint(n, nil)
	}
	return r.requirementConstraint(n, r.model.Candidates(c.Offer))
}

// requirementConstraint describes the last of a bundle's requirements that has these candidates, since upstream
// keeps one text for constraints that say the same. Being deprecated says the same as needing what nothing offers.
// Upstream: pkg/controller/registry/resolver/solver/lit_mapping.go, newLitMapping.
func (r *resolution) requirementConstraint(n *node, candidates []solve.Var) Constraint {
	for _, d := range slices.Backward(r.demandsOf(n)) {
		if slices.Equal(r.model.Candidates(d.offer), candidates) {
			return Constraint{Kind: BundleRequires, Bundle: n.ref(), Requirement: publish(d.requirement), Entries: r.refs(candidates)}
		}
	}
	return Constraint{Kind: BundleDeprecated, Bundle: n.ref()}
}

func (r *resolution) exclusionConstraint(group solve.Group) Constraint {
	why, members := r.exclusions[group], r.refs(r.model.Members(group))
	if why.kind == ReplacesInstalled {
		return Constraint{Kind: why.kind, Bundle: members[0], Entries: members[1:]}
	}
	slices.SortFunc(members, func(a, b Ref) int { return strings.Compare(a.String(), b.String()) })
	c := Constraint{Kind: why.kind, Package: why.pkg, Entries: members}
	if why.kind == OnePerAPI {
		c.API = schema.GroupVersionKind(why.api.Value())
	}
	return c
}

func publish(r *index.Requirement) Requirement {
	return Requirement{Text: r.Text, Package: r.Package, Range: r.Range, API: schema.GroupVersionKind(r.API)}
}

func (r *resolution) refs(vars []solve.Var) []Ref {
	refs := make([]Ref, len(vars))
	for i, v := range vars {
		refs[i] = r.nodes[v].ref()
	}
	return refs
}
