package solve

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sort"

	"github.com/olmspec/olmspec/internal/chance"
)

// maxRuns bounds the orders and ties that are tried for one part of a problem.
const maxRuns = 20_000

// The ways in which solving fails.
var (
	ErrUnsatisfiable = errors.New("no solution")
	errTooManyRuns   = errors.New("ways past the limit of 20,000")
)

// BacktrackError says that there is a solution, but that a pick which propagation allowed leads to none.
type BacktrackError struct{ Hopeless Var }

func (*BacktrackError) Error() string { return "the search backtracks" }

// Part is what can become of some anchors that nothing else affects. Each outcome lists the selected variables, in the
// order picked. The first is that of the anchors in their own order, with each choice going to the best candidate.
type Part [][]Var

// First returns the first outcome.
func (p *Problem) First() ([]Var, error) {
	root, ok := newState(p)
	if !ok {
		return nil, ErrUnsatisfiable
	}
	picks, err := newSearch(root).run(p.anchors, nil, nil)
	return picks, p.diagnose(err)
}

// Outcomes returns all that upstream can arrive at: any one outcome of each part.
func (p *Problem) Outcomes() ([]Part, error) {
	root, ok := newState(p)
	if !ok {
		return nil, ErrUnsatisfiable
	}
	s := newSearch(root)
	var parts []Part
	for _, anchors := range s.independentAnchors() {
		e := explorer{search: s, anchors: anchors}
		if err := e.explore(nil); err != nil {
			return nil, p.diagnose(err)
		}
		parts = append(parts, e.outcomes)
	}
	return parts, nil
}

// diagnose asks the SAT solver whether there is any way round a dead end, and which pick led into it.
func (p *Problem) diagnose(err error) error {
	end, isDeadEnd := errors.AsType[*deadEnd](err)
	if !isDeadEnd {
		return err
	}
	f := newFormula(p, false)
	if !f.allows(nil) {
		return ErrUnsatisfiable
	}
	at := sort.Search(len(end.picks)-1, func(i int) bool { return !f.allows(end.picks[:i+1]) })
	return &BacktrackError{Hopeless: end.picks[at]}
}

// explorer tries those orders of some anchors that can matter.
type explorer struct {
	*search
	anchors   []Var
	contested []*big.Int
	runs      int
	outcomes  [][]Var
	seen      map[string]bool
}

// explore covers every order that starts with the anchors of the given indexes.
func (e *explorer) explore(fixed []int) error {
	contested := new(big.Int)
	e.contested = append(e.contested[:len(fixed)], contested)
	if err := e.runAllTies(fixed); err != nil {
		return err
	}
	// A deeper run can show that one more anchor matters here, so look again after each.
	tried := slices.Clone(fixed)
	for next := 0; next < contested.BitLen(); next++ {
		if contested.Bit(next) == 0 || slices.Contains(tried, next) {
			continue
		}
		tried = append(tried, next)
		if err := e.explore(append(slices.Clone(fixed), next)); err != nil {
			return err
		}
		next = -1
	}
	return nil
}

func (e *explorer) runAllTies(fixed []int) error {
	order := e.anchors
	var w *watch
	if len(e.anchors) > 1 {
		w = &watch{order: slices.Clone(fixed), contested: e.contested}
		for i := range e.anchors {
			if !slices.Contains(fixed, i) {
				w.order = append(w.order, i)
			}
		}
		order = make([]Var, len(e.anchors))
		for turn, i := range w.order {
			order[turn] = e.anchors[i]
		}
	}
	for scripts := []chance.Script{nil}; len(scripts) > 0; scripts = scripts[1:] {
		if e.runs++; e.runs+len(scripts) > maxRuns {
			return errTooManyRuns
		}
		dice := chance.Replay(scripts[0])
		picks, err := e.run(order, dice, w)
		if err != nil {
			return err
		}
		e.record(picks)
		scripts = append(scripts, dice.Untried()...)
	}
	return nil
}

func (e *explorer) record(picks []Var) {
	key := func(picks []Var) string { return fmt.Sprint(slices.Sorted(slices.Values(picks))) }
	if len(e.outcomes) > 0 {
		if e.seen == nil {
			e.seen = map[string]bool{key(e.outcomes[0]): true}
		}
		k := key(picks)
		if e.seen[k] {
			return
		}
		e.seen[k] = true
	}
	e.outcomes = append(e.outcomes, picks)
}
