package solve

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// randomProblem is small enough to solve by trying every selection.
func randomProblem(random *rand.Rand) *Problem {
	p := &Problem{}
	items := 5 + random.IntN(5)
	some := func(most int) []Var {
		var vars []Var
		for _, v := range random.Perm(items)[:1+random.IntN(most)] {
			vars = append(vars, Var(v))
		}
		return vars
	}
	for range items {
		p.NewVar()
	}
	for range random.IntN(items) {
		p.Need(Var(random.IntN(items)), p.NewOffer(some(3), nil))
	}
	for range random.IntN(5) {
		p.AtMostOne(some(4))
	}
	for range 1 + random.IntN(4) {
		anchor := p.NewVar()
		p.Anchor(anchor)
		for range 1 + random.IntN(4)/3 {
			p.Need(anchor, p.NewOffer(some(3), nil))
		}
	}
	if random.IntN(4) == 0 {
		p.Forbid(Var(random.IntN(items)))
	}
	return p
}

func (p *Problem) all() []Constraint {
	return newFormula(p, true).constraints
}

// solutions tries every selection, as a set of bits, against the constraints.
func (p *Problem) solutions(constraints []Constraint) []uint {
	count := func(set uint, vars ...Var) (n uint) {
		for _, v := range vars {
			n += set >> v & 1
		}
		return n
	}
	var found []uint
	for set := range uint(1) << len(p.vars) {
		if !slices.ContainsFunc(constraints, func(c Constraint) bool {
			switch c.Kind {
			case Forbidden:
				return count(set, c.Var) == 1
			case Needed:
				return count(set, c.Var) == 1 && count(set, p.Candidates(c.Offer)...) == 0
			case Exclusive:
				return count(set, p.Members(c.Group)...) > 1
			}
			return count(set, c.Var) == 0
		}) {
			found = append(found, set)
		}
	}
	return found
}

// byDefinition serves needs breadth first, each with its first candidate that some solution allows.
func (p *Problem) byDefinition(order []Var, solutions []uint) uint {
	var queue []Offer
	picked := bits(order)
	for _, anchor := range order {
		queue = append(queue, p.Needs(anchor)...)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, v := range p.Candidates(queue[0]) {
			with := picked | 1<<v
			if picked&bits(p.Candidates(queue[0])) == 0 && slices.ContainsFunc(solutions, func(s uint) bool { return s&with == with }) {
				picked, queue = with, append(queue, p.Needs(v)...)
			}
		}
	}
	return picked
}

func bits(vars []Var) (set uint) {
	for _, v := range vars {
		set |= 1 << v
	}
	return set
}

func eachOrder(done, rest []Var, visit func([]Var)) {
	if len(rest) == 0 {
		visit(done)
	}
	for i, v := range rest {
		eachOrder(append(done, v), slices.Delete(slices.Clone(rest), i, i+1), visit)
	}
}

func combine(parts []Part) []uint {
	sets := []uint{0}
	for _, part := range parts {
		var next []uint
		for _, set := range sets {
			for _, picks := range part {
				next = append(next, set|bits(picks))
			}
		}
		sets = next
	}
	return sets
}

// needsBacktracking reports whether propagation alone runs into a dead end in some order.
func (p *Problem) needsBacktracking() (needs bool) {
	root, _ := newState(p)
	s := newSearch(root)
	eachOrder(nil, p.anchors, func(order []Var) {
		_, err := s.run(order, nil, nil)
		needs = needs || err != nil
	})
	return needs
}

func TestOutcomesAreThoseOfEveryOrder(t *testing.T) {
	seen := map[string]int{}
	for seed := range uint64(6000) {
		p := randomProblem(rand.New(rand.NewPCG(seed, 0)))
		kind, err := check(p)
		if err != nil {
			t.Fatalf("seed %d: %v\n%+v", seed, err, p)
		}
		seen[kind]++
	}
	if len(seen) != 4 {
		t.Errorf("the problems lack variety: %v", seen)
	}
	t.Log(seen)
}

func check(p *Problem) (kind string, err error) {
	solutions := p.solutions(p.all())
	parts, err := p.Outcomes()
	if len(solutions) == 0 {
		if core := p.Core(); !errors.Is(err, ErrUnsatisfiable) || len(p.solutions(core)) > 0 {
			return "", fmt.Errorf("there is no solution, but the result is %v, with core %v", parts, core)
		}
		return "unsatisfiable", nil
	}
	_, saysBacktracks := errors.AsType[*BacktrackError](err)
	if backtracks := p.needsBacktracking(); backtracks && saysBacktracks {
		return "backtracks", nil
	} else if backtracks || err != nil {
		return "", fmt.Errorf("backtracking is %t, but the error is %w", backtracks, err)
	}
	want := map[uint]bool{}
	eachOrder(nil, p.anchors, func(order []Var) { want[p.byDefinition(order, solutions)] = true })
	got := combine(parts)
	if first, _ := p.First(); got[0] != p.byDefinition(p.anchors, solutions) || bits(first) != got[0] {
		return "", fmt.Errorf("the first outcome is %b, or %v", got[0], first)
	}
	for _, set := range got {
		if !want[set] {
			return "", fmt.Errorf("no order gives %b", set)
		}
		delete(want, set)
	}
	switch {
	case len(want) > 0:
		return "", fmt.Errorf("outcomes %b are missing from %b", slices.Collect(maps.Keys(want)), got)
	case len(got) > 1:
		return "several outcomes", nil
	}
	return "one outcome", nil
}
