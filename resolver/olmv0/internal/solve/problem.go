// Package solve makes the choice that OLM v0's search makes, over variables that it knows nothing about.
//
// Upstream serves needs breadth first, giving each the first candidate that can be part of a solution. Nearly
// always, propagating what each pick implies is enough to tell. Where it is not, upstream backtracks, and package
// replay takes over.
package solve

// Var is something that is either selected or not.
type Var int32

// Offer identifies a list of candidates, best first. Many variables can need the same one.
type Offer int32

// Group identifies variables of which at most one may be selected.
type Group int32

// Tie reports whether chance could put the candidate ahead of the better ones that can be picked.
type Tie func(better []Var, candidate Var) bool

// Problem is a set of constraints. The zero value has none.
type Problem struct {
	vars      []variable
	offers    []offer
	groups    [][]Var
	anchors   []Var
	forbidden []Var
}

type variable struct {
	needs     []Offer
	offeredIn []Offer
	groups    []Group
}

type offer struct {
	candidates []Var
	neededBy   []Var
	tie        Tie
}

// NewVar adds a variable. Variables count up from 0, as do offers and groups.
func (p *Problem) NewVar() Var {
	p.vars = append(p.vars, variable{})
	return Var(len(p.vars) - 1)
}

// NewOffer adds a list of distinct candidates. A nil tie makes their order strict.
func (p *Problem) NewOffer(candidates []Var, tie Tie) Offer {
	id := Offer(len(p.offers))
	p.offers = append(p.offers, offer{candidates: candidates, tie: tie})
	for _, v := range candidates {
		p.vars[v].offeredIn = append(p.vars[v].offeredIn, id)
	}
	return id
}

// Need says that selecting v takes one of the offer's candidates. Needs are served in the order given.
func (p *Problem) Need(v Var, o Offer) {
	p.vars[v].needs = append(p.vars[v].needs, o)
	p.offers[o].neededBy = append(p.offers[o].neededBy, v)
}

// AtMostOne adds a group. A member that is listed twice can never be selected.
func (p *Problem) AtMostOne(members []Var) Group {
	id := Group(len(p.groups))
	p.groups = append(p.groups, members)
	for _, v := range members {
		p.vars[v].groups = append(p.vars[v].groups, id)
	}
	return id
}

// Anchor puts v in every solution, as a Subscription or a CSV without one is. Upstream serves the needs of anchors in map order.
// Upstream: pkg/controller/registry/resolver/solver/lit_mapping.go, AnchorIdentifiers.
func (p *Problem) Anchor(v Var) { p.anchors = append(p.anchors, v) }

// Forbid keeps v out of every solution.
func (p *Problem) Forbid(v Var) { p.forbidden = append(p.forbidden, v) }

// Candidates lists an offer's candidates, best first.
func (p *Problem) Candidates(o Offer) []Var { return p.offers[o].candidates }

// Needs lists the offers that v needs.
func (p *Problem) Needs(v Var) []Offer { return p.vars[v].needs }

// OfferedIn lists the offers in which v is a candidate.
func (p *Problem) OfferedIn(v Var) []Offer { return p.vars[v].offeredIn }

// Members lists a group's variables.
func (p *Problem) Members(g Group) []Var { return p.groups[g] }

// Kind tells constraints apart.
type Kind uint8

// The kinds of constraint.
const (
	Anchored  Kind = iota // Var is selected
	Assumed               // Var is taken to be selected, for the sake of a question
	Forbidden             // Var is not selected
	Needed                // Var needs Offer
	Exclusive             // at most one of Group
)

// Constraint names one constraint of a problem.
type Constraint struct {
	Kind  Kind
	Var   Var
	Offer Offer
	Group Group
}
