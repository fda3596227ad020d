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
func (r *resolution) addInvariants() {
	nodes := r.boundByInvariants()
	var packages groups[string]
	for _, n := range nodes {
		for _, pkg := range n.entry.Packages {
			packages.add(pkg, n.id)
		}
	}
	for i, pkg := range packages.keys {
		r.exclude(exclusion{kind: OnePerPackage, pkg: pkg}, packages.members[i])
	}
	contested := contestedAPIs(nodes, len(packages.keys))
	if len(contested) == 0 {
		return
	}
	var apis groups[index.API]
	for _, n := range nodes {
		for _, api := range n.entry.APIs {
			if contested[api] {
				apis.add(api, n.id)
			}
		}
	}
	for i, api := range apis.keys {
		r.exclude(exclusion{kind: OnePerAPI, api: api}, apis.members[i])
	}
}

func (r *resolution) boundByInvariants() []*node {
	return slices.DeleteFunc(slices.Clone(r.nodes), func(n *node) bool { return n.request != nil || n.traceable() != nil })
}

// contestedAPIs returns the APIs that may need an invariant. One that a single package provides needs none, since
// that package's invariant says as much.
func contestedAPIs(nodes []*node, packages int) map[index.API]bool {
	irregular := func(n *node) bool { return n.entry.RepeatsAPI || len(n.entry.Packages) != 1 }
	if packages < 2 && !slices.ContainsFunc(nodes, irregular) {
		return nil
	}
	contested, providers, counted := map[index.API]bool{}, map[index.API]string{}, map[*index.Package]bool{}
	for _, n := range nodes {
		apis, family := n.entry.APIs, n.entry.Family
		if irregular(n) {
			for _, api := range apis {
				contested[api] = true
			}
			continue
		}
		if family != nil {
			if counted[family] {
				continue
			}
			apis, counted[family] = family.APIs, true
		}
		for _, api := range apis {
			if provider, known := providers[api]; !known {
				providers[api] = n.entry.Packages[0]
			} else if provider != n.entry.Packages[0] {
				contested[api] = true
			}
		}
	}
	return contested
}

// groups collects variables by key, and keeps the keys in the order in which they came.
type groups[K comparable] struct {
	keys    []K
	members [][]solve.Var
	at      map[K]int
}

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
