package olmv0

import (
	"errors"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/replay"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// Backtracking says that upstream's search can go astray.
type Backtracking struct {
	// From is a bundle that it picks, and finds too late to be in conflict with itself or with earlier picks.
	From Ref
	// Varies says that the outcome then differs from run to run.
	Varies bool
}

// Backtracking reports whether upstream backtracks in any order of the Subscriptions.
func (d Decision) Backtracking() (Backtracking, bool) {
	r := d.resolution
	if r == nil {
		return Backtracking{}, false
	}
	_, err := r.model.Outcomes()
	backtrack, ok := errors.AsType[*solve.BacktrackError](err)
	if !ok {
		return Backtracking{}, false
	}
	sample, err := r.sample(true)
	distinct, _ := r.tellApart(sample.Results)
	return Backtracking{From: r.nodes[backtrack.Hopeless].ref(), Varies: err != nil || len(distinct) > 1}, true
}

func (r *resolution) sample(maySelect bool) (replay.Sample, error) {
	draw := replay.Problem.Every
	if maySelect {
		draw = replay.Problem.EveryOrSelection
	}
	sample, err := draw(r.replayed())
	sample.Results = slices.Clone(sample.Results)
	for i, result := range sample.Results {
		sample.Results[i].Picks = r.amongNodes(result.Picks)
	}
	return sample, err
}

// amongNodes keeps the bundles of a replay's picks, and drops the variables that stand for invariants. Every
// Subscription is listed, even one that the solver left out.
func (r *resolution) amongNodes(picks []solve.Var) []solve.Var {
	var kept []solve.Var
	for _, n := range r.nodes {
		if n.request != nil {
			kept = append(kept, n.id)
		}
	}
	for _, v := range picks {
		if int(v) < len(r.nodes) && r.nodes[v].request == nil {
			kept = append(kept, v)
		}
	}
	return kept
}

// replayed restates the model as upstream has it. The model leaves out repeats, and invariants that others imply.
// They change no solution, but they do change where upstream's search goes astray.
func (r *resolution) replayed() replay.Problem {
	p := make(replay.Problem, len(r.nodes))
	for _, n := range r.nodes {
		if n.request != nil {
			p[n.id] = replay.Variable{Required: true, Needs: []replay.Need{r.subscriptionNeed(n)}}
		} else {
			p[n.id] = replay.Variable{Forbidden: n.entry.Deprecated, Needs: r.requirementNeeds(n), Slot: r.slot(n)}
		}
	}
	for _, csv := range r.installed {
		if csv.owner == nil {
			p[csv.node.id].Required = true
		}
	}
	for group, why := range r.exclusions {
		if pair := r.model.Members(solve.Group(group)); why.kind == ReplacesInstalled {
			p[pair[0]].Conflicts = append(p[pair[0]].Conflicts, pair[1])
		}
	}
	return append(p, r.everyInvariant()...)
}

// slot gives one number to all bundles of a subscribed package. If a faulty result has several of them, their order
// matters, because the Subscription moves to the last.
func (r *resolution) slot(n *node) int {
	if n.installed() {
		return 0
	}
	if len(r.subscriptionsTo(n)) == 0 {
		return 1 + int(n.id)
	}
	return -1 - slices.IndexFunc(r.Subscriptions, func(s *v1alpha1.Subscription) bool { return specOf(s).Package == n.entry.Package })
}

// subscriptionNeed lists a bundle's entries in all channels each time that one of them qualifies.
// Upstream: pkg/controller/registry/resolver/resolver.go, getSubscriptionVariables.
func (r *resolution) subscriptionNeed(n *node) replay.Need {
	var need replay.Need
	candidates := r.model.Candidates(r.model.Needs(n.id)[0])
	entries, fallback := candidates[:n.request.entries], candidates[n.request.entries:]
	for _, l := range n.request.qualified {
		var twins replay.Tier
		for _, v := range entries {
			if r.nodes[v].entry.Name == l.entry.Name {
				twins = append(twins, []solve.Var{v})
			}
		}
		need = append(need, twins)
	}
	return append(need, replay.Tier{fallback})
}

func (r *resolution) requirementNeeds(n *node) []replay.Need {
	var needs []replay.Need
	for _, d := range r.demandsOf(n) {
		var fixed []solve.Var
		var byCatalog groups[*source]
		for _, v := range r.model.Candidates(d.offer) {
			if r.comesInMapOrder(r.nodes[v].source, n.source) {
				byCatalog.add(r.nodes[v].source, v)
			} else {
				fixed = append(fixed, v)
			}
		}
		needs = append(needs, replay.Need{{fixed}, byCatalog.members})
	}
	return needs
}

// everyInvariant has a variable for each package and each API. One that has a single provider constrains nothing.
// Upstream: pkg/controller/registry/resolver/variable_types.go, NewSinglePackageInstanceVariable.
// Upstream: pkg/controller/registry/resolver/variable_types.go, NewSingleAPIProviderVariable.
func (r *resolution) everyInvariant() []replay.Variable {
	nodes := r.boundByInvariants()
	slices.SortFunc(nodes, func(a, b *node) int { return strings.Compare(a.ref().String(), b.ref().String()) })
	var variables []replay.Variable
	for _, members := range slices.Concat(groupBy(nodes, packagesOf).members, groupBy(nodes, apisOf).members) {
		if len(members) == 1 {
			members = nil
		}
		variables = append(variables, replay.Variable{Required: members != nil, AtMostOne: members})
	}
	return variables
}
