package solve

import (
	"slices"

	"github.com/go-air/gini/z"
)

// Core returns constraints that cannot hold together once the given variables are selected, or nil if there is a
// solution. Like upstream's, it is the chain of inferences that led to a clash, where there is one.
func (p *Problem) Core(assumed ...Var) []Constraint {
	s, ok := newState(p)
	for i := 0; ok && i < len(assumed); i++ {
		ok = s.assume(assumed[i])
	}
	if !ok {
		return s.traceClash()
	}
	return p.minimalCore(assumed)
}

func (s *state) traceClash() []Constraint {
	var core []Constraint
	cited := map[Constraint]bool{}
	seen := make([]bool, len(s.vars))
	var pending []Var
	visit := func(vars ...Var) {
		for _, v := range vars {
			if !seen[v] {
				seen[v] = true
				pending = append(pending, v)
			}
		}
	}
	cite := func(c Constraint) {
		visit(c.Var)
		switch c.Kind {
		case Needed:
			visit(s.offers[c.Offer].candidates...)
		case Exclusive:
			c.Var = 0
		}
		if !cited[c] {
			cited[c] = true
			core = append(core, c)
		}
	}
	visit(s.clashing)
	cite(s.clash)
	for i := 0; i < len(pending); i++ {
		cite(s.cause[pending[i]])
	}
	return core
}

// minimalCore asks the SAT solver, and then drops each constraint that the clash can do without.
func (p *Problem) minimalCore(assumed []Var) []Constraint {
	f := newFormula(p, true)
	for _, v := range assumed {
		f.clause(f.off(Constraint{Kind: Assumed, Var: v}), f.lits[v])
	}
	kept, clashes := f.clashAmong(f.switches)
	if !clashes {
		return nil
	}
	for i := 0; i < len(kept); {
		if fewer, clashes := f.clashAmong(slices.Delete(slices.Clone(kept), i, i+1)); clashes {
			kept = fewer
		} else {
			i++
		}
	}
	core := make([]Constraint, len(kept))
	for i, on := range kept {
		at, _ := slices.BinarySearch(f.switches, on)
		core[i] = f.constraints[at]
	}
	return core
}

// clashAmong returns, in order, those of the switches that the solver found to clash.
func (f *formula) clashAmong(switches []z.Lit) ([]z.Lit, bool) {
	f.solver.Assume(switches...)
	if f.solver.Solve() == 1 {
		return nil, false
	}
	why := f.solver.Why(nil)
	slices.Sort(why)
	return slices.Compact(why), true
}
