package solve

type truth int8

const (
	open truth = iota
	selected
	excluded
)

// state is a partial assignment, closed under unit propagation. It infers exactly what upstream's solver infers
// without search, which is how the search here knows when upstream's would backtrack.
type state struct {
	*Problem
	value []truth
	// cause is the constraint that set each variable. An Exclusive one holds the selected member in Var.
	cause []Constraint
	// live counts each offer's candidates that are not known to be excluded.
	live []int32
	// trail lists the variables that have a value, in order. Those from index done on are yet to be followed up.
	trail []Var
	done  int
	// clash is the constraint that last failed, and clashing the variable that it could not set.
	clash    Constraint
	clashing Var
}

// newState works out what holds in every solution, and reports false if that is contradictory.
func newState(p *Problem) (*state, bool) {
	s := &state{
		Problem: p,
		value:   make([]truth, len(p.vars)),
		cause:   make([]Constraint, len(p.vars)),
		live:    make([]int32, len(p.offers)),
		trail:   make([]Var, 0, len(p.vars)),
	}
	for id, o := range p.offers {
		s.live[id] = int32(len(o.candidates))
		if len(o.candidates) == 0 {
			s.review(Offer(id))
		}
	}
	for _, v := range p.forbidden {
		s.set(v, excluded, Constraint{Kind: Forbidden, Var: v})
	}
	s.propagate() // Exclusions alone cannot clash.
	for _, v := range p.anchors {
		if !s.set(v, selected, Constraint{Kind: Anchored, Var: v}) {
			return s, false
		}
	}
	return s, s.propagate()
}

// assume selects v. After a false result the state must be rewound.
func (s *state) assume(v Var) bool {
	return s.set(v, selected, Constraint{Kind: Assumed, Var: v}) && s.propagate()
}

// plausible reports whether v can be selected as far as propagation can tell.
func (s *state) plausible(v Var) bool {
	if s.value[v] != open {
		return s.value[v] == selected
	}
	defer s.rewind(len(s.trail))
	return s.assume(v)
}

// rewind forgets all but the first n assignments.
func (s *state) rewind(n int) {
	for i := n; i < len(s.trail); i++ {
		v := s.trail[i]
		if i < s.done && s.value[v] == excluded {
			for _, o := range s.vars[v].offeredIn {
				s.live[o]++
			}
		}
		s.value[v] = open
	}
	s.trail, s.done = s.trail[:n], n
}

func (s *state) set(v Var, value truth, cause Constraint) bool {
	switch s.value[v] {
	case open:
		s.value[v], s.cause[v] = value, cause
		s.trail = append(s.trail, v)
	case value:
	default:
		s.clash, s.clashing = cause, v
		return false
	}
	return true
}

func (s *state) propagate() bool {
	for s.done < len(s.trail) {
		v := s.trail[s.done]
		s.done++
		follow := s.followExclusion
		if s.value[v] == selected {
			follow = s.followSelection
		}
		if !follow(v) {
			return false
		}
	}
	return true
}

func (s *state) followSelection(v Var) bool {
	for _, g := range s.vars[v].groups {
		listed := false
		for _, member := range s.groups[g] {
			if member == v && !listed {
				listed = true
			} else if !s.set(member, excluded, Constraint{Kind: Exclusive, Var: v, Group: g}) {
				return false
			}
		}
	}
	for _, o := range s.vars[v].needs {
		if s.live[o] == 1 && !s.takeLast(v, o) {
			return false
		}
	}
	return true
}

func (s *state) followExclusion(v Var) bool {
	for _, o := range s.vars[v].offeredIn {
		s.live[o]--
	}
	for _, o := range s.vars[v].offeredIn {
		if s.live[o] <= 1 && !s.review(o) {
			return false
		}
	}
	return true
}

// review follows up an offer that is down to one candidate, or none.
func (s *state) review(o Offer) bool {
	for _, v := range s.offers[o].neededBy {
		if s.live[o] == 0 {
			if !s.set(v, excluded, Constraint{Kind: Needed, Var: v, Offer: o}) {
				return false
			}
		} else if s.value[v] == selected {
			return s.takeLast(v, o)
		}
	}
	return true
}

// takeLast selects the only candidate left for v's need. If that has just gone too, its own follow-up will clash.
func (s *state) takeLast(v Var, o Offer) bool {
	for _, candidate := range s.offers[o].candidates {
		if s.value[candidate] != excluded {
			return s.set(candidate, selected, Constraint{Kind: Needed, Var: v, Offer: o})
		}
	}
	return true
}
