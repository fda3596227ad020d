// Package replay finds what OLM v0's search arrives at when it has to backtrack.
//
// That search has a flaw. When a pick turns out to be hopeless only after later choices have been made, it takes those
// back too, but moves each on to its next candidate instead of its first. A choice that runs out of candidates is
// passed over, and the result may then break any constraint. How far each moves depends on what the SAT solver has
// learnt, and so on the order of several Go maps. No rule short of running it predicts that. So this package gives the
// same solver the same circuit, in many seeded orders, and collects the results.
package replay

import "github.com/olmspec/olmspec/resolver/olmv0/internal/solve"

// Problem has upstream's variables, with all the repeats and redundancy that steer its solver. It must have a
// solution. A solve.Var is an index into it.
type Problem []Variable

// Variable stands for a bundle, a Subscription or an invariant.
type Variable struct {
	Required  bool
	Forbidden bool
	Needs     []Need
	Conflicts []solve.Var
	AtMostOne []solve.Var
	// Slot is 0 if users cannot see whether the variable is selected. Variables that share another slot compete for one
	// Subscription, so users also see their order.
	Slot int
}

// Need lists candidates, best first.
type Need []Tier

// Tier holds lists of candidates that follow each other in map order.
type Tier [][]solve.Var
