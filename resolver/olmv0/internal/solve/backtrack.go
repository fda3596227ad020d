package solve

import "slices"

// Upstream's search has a flaw. When a pick turns out to be hopeless only after later choices have been made, it
// takes those back too, but moves each of them on to its next candidate instead of its first. A choice that runs out
// of candidates is passed over, and the result then lacks a bundle. How far each moves depends on what the SAT solver
// has learnt, and so on map order. So here every choice that was waiting at the time turns loose: it can take any
// candidate that fits, or none.

func loosen(choices []choice) {
	for i := range choices {
		choices[i].loose = true
	}
}

// safe reports whether nothing would show if the need were passed over.
func (s *search) safe(o Offer) bool {
	return slices.ContainsFunc(s.offers[o].candidates, func(v Var) bool { return s.certain[v] && s.vars[v].present })
}

// recovered returns what upstream adds to a run that has passed over some needs: the variables that are in every
// solution, provided that they complete this one.
func (s *search) recovered() []Var {
	if len(s.unserved) == 0 {
		return nil
	}
	var missing []Var
	needs := slices.Clone(s.unserved)
	for v, certain := range s.certain {
		if certain && !s.picked[v] {
			missing, needs = append(missing, Var(v)), append(needs, s.vars[v].needs...)
		}
	}
	for _, o := range needs {
		if !slices.ContainsFunc(s.offers[o].candidates, func(v Var) bool { return s.picked[v] || s.certain[v] }) {
			return nil
		}
	}
	return missing
}
