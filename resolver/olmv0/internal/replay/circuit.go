package replay

import (
	"math/rand/v2"
	"slices"

	"github.com/go-air/gini/logic"
	"github.com/go-air/gini/z"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// circuit is a problem as upstream encodes it, with every map order settled.
type circuit struct {
	*logic.C
	// order lists the variables as upstream's solver gets them.
	order   []solve.Var
	anchors []solve.Var
	lits    []z.Lit
	// needs holds each variable's lists of candidates.
	needs [][][]solve.Var
	// constraints are the gates that have to be true.
	constraints []z.Lit
}

// Upstream: pkg/controller/registry/resolver/solver/lit_mapping.go, newLitMapping.
func newCircuit(p Problem, random *rand.Rand) *circuit {
	c := &circuit{C: logic.NewCCap(len(p)), lits: make([]z.Lit, len(p)), needs: make([][][]solve.Var, len(p))}
	for _, v := range random.Perm(len(p)) {
		c.order, c.lits[v] = append(c.order, solve.Var(v)), c.Lit()
	}
	for _, v := range c.order {
		c.encode(v, p[v], random)
	}
	slices.Sort(c.constraints)
	c.constraints = slices.Compact(c.constraints)
	return c
}

// Upstream: pkg/controller/registry/resolver/solver/constraints.go, apply.
func (c *circuit) encode(v solve.Var, variable Variable, random *rand.Rand) {
	self := c.lits[v]
	if variable.Required {
		c.anchors, c.constraints = append(c.anchors, v), append(c.constraints, self)
	}
	if variable.Forbidden {
		c.constraints = append(c.constraints, self.Not())
	}
	for _, need := range variable.Needs {
		candidates, met := need.settle(random), self.Not()
		for _, candidate := range candidates {
			met = c.Or(met, c.lits[candidate])
		}
		c.needs[v], c.constraints = append(c.needs[v], candidates), append(c.constraints, met)
	}
	for _, rival := range variable.Conflicts {
		c.constraints = append(c.constraints, c.And(self, c.lits[rival]).Not())
	}
	if len(variable.AtMostOne) > 0 {
		c.constraints = append(c.constraints, c.CardSort(c.litsOf(variable.AtMostOne)).Leq(1))
	}
}

func (c *circuit) litsOf(vars []solve.Var) []z.Lit {
	lits := make([]z.Lit, len(vars))
	for i, v := range vars {
		lits[i] = c.lits[v]
	}
	return lits
}

func (n Need) settle(random *rand.Rand) []solve.Var {
	var candidates []solve.Var
	for _, tier := range n {
		if len(tier) > 1 {
			tier = shuffled(random, tier)
		}
		for _, list := range tier {
			candidates = append(candidates, list...)
		}
	}
	return candidates
}

func shuffled[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
