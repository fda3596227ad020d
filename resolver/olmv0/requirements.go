package olmv0

import (
	"fmt"
	"slices"
	"strings"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"

	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/index"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// offerKey is what the candidates for a requirement depend on: the test, and the catalog of the bundle that has it.
type offerKey struct {
	requirement string
	home        *source
}

type offer struct {
	id  solve.Offer
	err error
}

// demand is one thing that a Subscription or a bundle needs, with the candidates that can meet it.
type demand struct {
	from *node
	// requirement is nil for a Subscription.
	requirement *index.Requirement
	offer       solve.Offer
}

// demandsOf lists the requirements that the model has for a bundle, repeats included.
func (r *resolution) demandsOf(n *node) []demand {
	if !n.expanded {
		return nil
	}
	requirements, _ := n.entry.Requirements()
	demands := make([]demand, len(requirements))
	for i, requirement := range requirements {
		demands[i] = demand{n, requirement, r.offers[offerKey{requirement.Key, n.source}].id}
	}
	return demands
}

// expand adds the requirements of the nodes, of their candidates, and so on. A fault anywhere among them fails the
// resolution, even on an entry that would not be chosen.
// Upstream: pkg/controller/registry/resolver/resolver.go, getBundleVariables.
func (r *resolution) expand(stack ...*node) error {
	var faults []error
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if n.expanded {
			continue
		}
		n.expanded = true
		requirements, err := n.entry.Requirements()
		if err != nil {
			faults = append(faults, err)
		}
		for _, requirement := range requirements {
			key := offerKey{requirement.Key, n.source}
			o, known := r.offers[key]
			if !known {
				var candidates []*node
				o, candidates = r.newOffer(requirement, n.source)
				r.offers[key], stack = o, append(stack, candidates...)
			}
			if o.err != nil {
				faults = append(faults, o.err)
			} else if !slices.Contains(r.model.Needs(n.id), o.id) {
				r.model.Need(n.id, o.id)
			}
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return utilerrors.NewAggregate(faults)
}

// newOffer lists a requirement's candidates: the installed CSVs, the requirer's own catalog, then the others.
// Upstream: pkg/controller/registry/resolver/cache/cache.go, sortableSnapshots.Less.
func (r *resolution) newOffer(requirement *index.Requirement, home *source) (offer, []*node) {
	candidates, err := r.installedMatches(requirement)
	if err != nil {
		return offer{err: err}, nil
	}
	arbitrary := r.Variants.Has(variant.ArbitraryCatalogOrder) || r.Variants.Has(variant.RequirerCatalogThenArbitrary)
	for _, s := range r.sourcesFrom(home) {
		match := r.matches(s, requirement)
		if match.Err != nil {
			return offer{err: match.Err}, nil
		}
		for _, e := range match.Entries {
			if e.Default || !arbitrary {
				candidates = append(candidates, r.node(located{s, e}))
			}
		}
	}
	var tie solve.Tie
	if arbitrary {
		tie = r.catalogTie(home)
	}
	return offer{id: r.model.NewOffer(idsOf(candidates), tie)}, candidates
}

// matches charges the resolution for CEL rules, and evaluates no more once those are past the limit.
func (r *resolution) matches(s *source, requirement *index.Requirement) index.Match {
	var match index.Match
	if r.celCost <= index.MaxCostPerResolution {
		match = s.index.Matches(requirement)
	}
	if r.celCost += match.Cost; r.celCost > index.MaxCostPerResolution {
		match.Err = fmt.Errorf("the cost of all CEL rules in one resolution is %w of %d", index.ErrLimit, index.MaxCostPerResolution)
	}
	return match
}

func (r *resolution) sourcesFrom(home *source) []*source {
	at := slices.Index(r.sources, home)
	if at <= 0 {
		return r.sources
	}
	return slices.Concat(r.sources[at:at+1], r.sources[:at], r.sources[at+1:])
}

// installedMatches orders the installed CSVs as upstream does: each package as a channel with no edges. So two
// of one package are an error, unless both are orphans, of which only one is looked at.
// Upstream: pkg/controller/registry/resolver/resolver.go, getBundleVariables.
// Upstream: pkg/controller/registry/resolver/resolver.go, sortBundles.
func (r *resolution) installedMatches(requirement *index.Requirement) ([]*node, error) {
	var matches []*installedCSV
	judge := index.NewJudge(requirement)
	for _, csv := range r.installed {
		repeats := func(other *installedCSV) bool { return other.Package == csv.Package && other.owner == csv.owner }
		if csv.node != nil && judge.Passes(csv.Operator) && !slices.ContainsFunc(matches, repeats) {
			matches = append(matches, csv)
		}
	}
	slices.SortStableFunc(matches, func(a, b *installedCSV) int { return strings.Compare(a.Package, b.Package) })
	var nodes []*node
	for i, csv := range matches {
		if i > 0 && matches[i-1].Package == csv.Package {
			clashing := slices.DeleteFunc(matches, func(other *installedCSV) bool { return other.Package != csv.Package })
			_, err := index.Order(clashing, func(csv *installedCSV) *index.Entry { return csv.Entry })
			return nil, err
		}
		nodes = append(nodes, csv.node)
	}
	r.celCost += judge.Cost()
	return nodes, judge.Err()
}

// catalogTie lets the best candidate of any catalog win, as in the releases that asked catalogs in map order.
func (r *resolution) catalogTie(home *source) solve.Tie {
	return func(better []solve.Var, candidate solve.Var) bool {
		return r.comesInMapOrder(r.nodes[better[0]].source, home) && r.nodes[better[len(better)-1]].source != r.nodes[candidate].source
	}
}

// comesInMapOrder reports whether chance decides when a catalog is asked for a requirement of the home catalog.
func (r *resolution) comesInMapOrder(s, home *source) bool {
	return s != r.existing && (r.Variants.Has(variant.ArbitraryCatalogOrder) || r.Variants.Has(variant.RequirerCatalogThenArbitrary) && s != home)
}

func idsOf(nodes []*node) []solve.Var {
	ids := make([]solve.Var, len(nodes))
	for i, n := range nodes {
		ids[i] = n.id
	}
	return ids
}
