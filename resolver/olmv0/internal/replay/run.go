package replay

import (
	"math/rand/v2"
	"slices"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// The solver's answers.
const (
	hopeless  = -1
	undecided = 0
	solved    = 1
)

// mostMoves bounds the choices that one run makes and takes back.
const mostMoves = 1_000_000

// run is one resolution as upstream would carry it out.
type run struct {
	*circuit
	random *rand.Rand
	solver *gini.Gini
	// choices are in the order of their turn. The first few, up to made, have had it.
	choices []choice
	made    int
	picked  []bool
	moves   int
}

type choice struct {
	candidates []solve.Var
	// at is the candidate to try. Nothing ever sets it back, which is upstream's flaw.
	at int
	// holds says that the choice has picked that candidate.
	holds bool
	// queued is how many choices there were when it had its turn.
	queued int
}

// draw is the result of a run.
type draw struct {
	// picks lists what is selected: in the order picked, or else in upstream's if they are not sound.
	picks []solve.Var
	// sound says that the picks meet every constraint.
	sound bool
	// skipped counts the candidates that the choices went past.
	skipped int
	work    int
}

// Upstream: pkg/controller/registry/resolver/solver/solve.go, solver.Solve.
func drawOne(p Problem, seed int) (draw, error) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	r := &run{circuit: newCircuit(p, random), random: random, solver: gini.New(), picked: make([]bool, len(p))}
	r.ToCnf(r.solver)
	r.assumeConstraints()
	r.solver.Assume(r.litsOf(r.anchors)...)
	r.solver.Test(nil)
	if err := r.search(); err != nil {
		return draw{}, err
	}
	var d draw
	for _, c := range r.choices {
		if d.skipped += c.at; c.holds {
			d.picks = append(d.picks, c.candidates[c.at])
		}
	}
	r.complete(d.picks)
	if d.sound = !slices.ContainsFunc(r.constraints, func(gate z.Lit) bool { return !r.solver.Value(gate) }); d.sound {
		d.picks = append(d.picks, slices.DeleteFunc(r.order, func(v solve.Var) bool { return r.picked[v] })...)
	} else {
		d.picks = r.order
	}
	d.picks = slices.DeleteFunc(d.picks, func(v solve.Var) bool { return !r.solver.Value(r.lits[v]) })
	d.work = r.Len() + r.moves
	return d, nil
}

func (r *run) assumeConstraints() { r.solver.Assume(shuffled(r.random, r.constraints)...) }

// search gives every choice its turn, and steps back for as long as the solver sees no hope.
// Upstream: pkg/controller/registry/resolver/solver/search.go, search.Do.
func (r *run) search() error {
	for i := range r.anchors {
		r.choices = append(r.choices, choice{candidates: r.anchors[i : i+1]})
	}
	for answer := undecided; answer != solved || r.made < len(r.choices); r.moves++ {
		switch {
		case r.moves > mostMoves:
			return ErrUnpredictable
		case answer == hopeless && r.made == 0:
			return solve.ErrUnsatisfiable
		case answer == hopeless:
			answer = r.stepBack()
		case r.made == len(r.choices):
			answer = r.solver.Solve()
		default:
			answer = r.stepForward(answer)
		}
	}
	return nil
}

// Upstream: pkg/controller/registry/resolver/solver/search.go, PushGuess.
func (r *run) stepForward(answer int) int {
	c := &r.choices[r.made]
	r.made++
	c.queued = len(r.choices)
	c.holds = c.at < len(c.candidates) && !slices.ContainsFunc(c.candidates, func(v solve.Var) bool { return r.picked[v] })
	if !c.holds {
		return answer
	}
	v := c.candidates[c.at]
	r.picked[v] = true
	for _, candidates := range r.needs[v] {
		r.choices = append(r.choices, choice{candidates: candidates})
	}
	r.solver.Assume(r.lits[v])
	answer, _ = r.solver.Test(nil)
	return answer
}

// Upstream: pkg/controller/registry/resolver/solver/search.go, PopGuess.
func (r *run) stepBack() int {
	r.made--
	c := &r.choices[r.made]
	r.choices = r.choices[:c.queued]
	if !c.holds {
		return hopeless
	}
	r.picked[c.candidates[c.at]] = false
	c.at++
	return r.solver.Untest()
}

// complete asks for a model with the picks, as few as possible of the variables that are in every solution, and
// nothing else. If a choice was passed over there may be none. Upstream does not look at that answer, and the solver
// then forgets its assumptions, the constraints among them, and returns some assignment all the same.
// Upstream: pkg/controller/registry/resolver/solver/solve.go, solver.Solve.
func (r *run) complete(picks []solve.Var) {
	for range picks {
		r.solver.Untest()
	}
	var implied, unwanted []z.Lit
	for _, v := range r.order {
		switch lit := r.lits[v]; {
		case r.picked[v]:
		case r.solver.Value(lit):
			implied = append(implied, lit)
		default:
			unwanted = append(unwanted, lit.Not())
		}
	}
	r.solver.Untest()
	known := slices.Repeat([]int8{1}, r.Len())
	count := r.CardSort(implied)
	for most := range len(implied) + 1 {
		known, _ = r.CnfSince(r.solver, known, count.Leq(most))
	}
	r.solver.Assume(append(r.litsOf(picks), unwanted...)...)
	r.assumeConstraints()
	r.solver.Test(nil)
	for most := range len(implied) + 1 {
		if r.solver.Assume(count.Leq(most)); r.solver.Solve() == solved {
			break
		}
	}
}
