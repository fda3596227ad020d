package solve

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/olmspec/olmspec/internal/chance"
)

// MaxRuns bounds the orders and ties that are tried for one part of a problem.
const MaxRuns = 20_000

// The ways in which solving fails.
var (
	ErrUnsatisfiable = errors.New("no solution")
	ErrTooManyRuns   = errors.New("too many alternatives")
)

// Part is what can become of some anchors that nothing else affects.
type Part struct {
	// Outcomes each list the selected variables, in the order picked. The first is that of the anchors in their own
	// order, with each choice going to the best candidate.
	Outcomes [][]Var
	// Backtracks says that some outcomes are due to upstream's search losing its place.
	Backtracks bool
}

// First returns the first outcome, as the only one of a single part.
func (p *Problem) First() ([]Part, error) {
	return p.solve(func(s *search) ([]Part, error) {
		picks, err := s.run(p.anchors, nil, nil)
		return []Part{{Outcomes: [][]Var{picks}}}, err
	})
}

// Outcomes returns all that upstream can arrive at: any one outcome of each part.
func (p *Problem) Outcomes() ([]Part, error) {
	return p.solve(func(s *search) ([]Part, error) {
		var parts []Part
		for _, anchors := range s.independentAnchors() {
			e := explorer{search: s, anchors: anchors}
			if err := e.explore(nil); err != nil {
				return nil, err
			}
			parts = append(parts, Part{Outcomes: e.outcomes, Backtracks: s.lostPlace})
		}
		return parts, nil
	})
}

// solve tries with propagation alone, and again with the SAT solver if that ran into a dead end.
func (p *Problem) solve(attempt func(*search) ([]Part, error)) ([]Part, error) {
	root, ok := newState(p)
	if !ok {
		return nil, ErrUnsatisfiable
	}
	s := newSearch(root)
	parts, err := attempt(s)
	if !errors.Is(err, errDeadEnd) {
		return parts, err
	}
	if s.exact = newFormula(p, false); !s.exact.allows() {
		return nil, ErrUnsatisfiable
	}
	return attempt(s)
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
		if e.runs++; e.runs+len(scripts) > MaxRuns {
			return ErrTooManyRuns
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
