package solve

import (
	"github.com/go-air/gini"
	"github.com/go-air/gini/z"
)

// formula is a problem in a SAT solver's terms.
type formula struct {
	solver *gini.Gini
	lits   []z.Lit
	// switches turn the constraints of the same index on. Without switches all constraints are always on.
	switchable  bool
	switches    []z.Lit
	constraints []Constraint
}

func newFormula(p *Problem, switchable bool) *formula {
	f := &formula{solver: gini.New(), lits: make([]z.Lit, len(p.vars)), switchable: switchable}
	for v := range f.lits {
		f.lits[v] = f.solver.Lit()
	}
	for _, v := range p.anchors {
		f.clause(f.off(Constraint{Kind: Anchored, Var: v}), f.lits[v])
	}
	for _, v := range p.forbidden {
		f.clause(f.off(Constraint{Kind: Forbidden, Var: v}), f.lits[v].Not())
	}
	for id, o := range p.offers {
		met := f.solver.Lit()
		some := []z.Lit{met.Not()}
		for _, v := range o.candidates {
			some = append(some, f.lits[v])
		}
		f.clause(some...)
		for _, v := range o.neededBy {
			f.clause(f.off(Constraint{Kind: Needed, Var: v, Offer: Offer(id)}), f.lits[v].Not(), met)
		}
	}
	for id, members := range p.groups {
		f.atMostOne(f.off(Constraint{Kind: Exclusive, Group: Group(id)}), members)
	}
	return f
}

// off returns the literal that is true when the constraint is switched off, or none.
func (f *formula) off(c Constraint) z.Lit {
	if !f.switchable {
		return z.LitNull
	}
	on := f.solver.Lit()
	f.switches, f.constraints = append(f.switches, on), append(f.constraints, c)
	return on.Not()
}

// atMostOne uses the sequential encoding, in which one more variable for each member says "some member so far".
func (f *formula) atMostOne(off z.Lit, members []Var) {
	earlier := z.LitNull
	for _, v := range members {
		soFar := f.solver.Lit()
		f.clause(f.lits[v].Not(), soFar)
		if earlier != z.LitNull {
			f.clause(earlier.Not(), soFar)
			f.clause(off, earlier.Not(), f.lits[v].Not())
		}
		earlier = soFar
	}
}

func (f *formula) clause(lits ...z.Lit) {
	for _, lit := range lits {
		if lit != z.LitNull {
			f.solver.Add(lit)
		}
	}
	f.solver.Add(z.LitNull)
}

// allows reports whether some solution holds all of the picks.
func (f *formula) allows(picks []Var) bool {
	for _, v := range picks {
		f.solver.Assume(f.lits[v])
	}
	return f.solver.Solve() == 1
}
