package olmv0

import (
	"slices"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/index"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// exclusion says why at most one of some entries can be selected.
type exclusion struct {
	kind ConstraintKind
	pkg  string
	api  index.API
}

func (r *resolution) exclude(why exclusion, members []solve.Var) {
	if len(members) > 1 {
		r.model.AtMostOne(members)
		r.exclusions = append(r.exclusions, why)
	}
}

// addInvariants allows one operator of each package, and one provider of each API.
// Upstream: pkg/controller/registry/resolver/resolver.go, addInvariants.
func (r *resolution) addInvariants() {
	nodes := r.boundByInvariants()
	packages := groupBy(nodes, packagesOf)
	for i, pkg := range packages.keys {
		r.exclude(exclusion{kind: OnePerPackage, pkg: pkg}, packages.members[i])
	}
	if len(packages.keys) < 2 && !slices.ContainsFunc(nodes, irregular) {
		return // The common case, in which no API needs an invariant.
	}
	apis := groupBy(nodes, apisOf)
	for i, api := range apis.keys {
		if !r.impliedByPackage(apis.members[i]) {
			r.exclude(exclusion{kind: OnePerAPI, api: api}, apis.members[i])
		}
	}
}

func (r *resolution) boundByInvariants() []*node {
	return slices.DeleteFunc(slices.Clone(r.nodes), func(n *node) bool { return n.request != nil || n.traceable() != nil })
}

// impliedByPackage reports whether an API's providers are all of one package, whose invariant then says as much.
func (r *resolution) impliedByPackage(providers []solve.Var) bool {
	first := r.nodes[providers[0]]
	return !slices.ContainsFunc(providers, func(v solve.Var) bool {
		return irregular(r.nodes[v]) || r.nodes[v].entry.Packages[0] != first.entry.Packages[0]
	})
}

// irregular reports an entry that lists an API twice, or does not have exactly one package.
func irregular(n *node) bool { return n.entry.RepeatsAPI || len(n.entry.Packages) != 1 }

// groups collects variables by key, and keeps the keys in the order in which they came.
type groups[K comparable] struct {
	keys    []K
	members [][]solve.Var
	at      map[K]int
}

func groupBy[K comparable](nodes []*node, keysOf func(*node) []K) groups[K] {
	var g groups[K]
	for _, n := range nodes {
		for _, key := range keysOf(n) {
			g.add(key, n.id)
		}
	}
	return g
}

func packagesOf(n *node) []string { return n.entry.Packages }

func apisOf(n *node) []index.API { return n.entry.APIs }

func (g *groups[K]) add(key K, v solve.Var) {
	at, known := g.at[key]
	if !known {
		if g.at == nil {
			g.at = map[K]int{}
		}
		at, g.at[key] = len(g.keys), len(g.keys)
		g.keys, g.members = append(g.keys, key), append(g.members, nil)
	}
	g.members[at] = append(g.members[at], v)
}
