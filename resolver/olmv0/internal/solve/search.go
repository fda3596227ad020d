package solve

import (
	"errors"
	"math/big"
	"slices"

	"github.com/olmspec/olmspec/internal/chance"
)

// errDeadEnd says that a pick which propagation allowed has left a need with no candidate.
var errDeadEnd = errors.New("dead end")

// search serves needs, one order of the anchors at a time.
type search struct {
	*state
	// exact is set once propagation has proved too weak for this problem.
	exact *formula
	// lostPlace is set once a loose choice has had several options.
	lostPlace bool
	picks     []Var
	picked    []bool
	// certain lists, by variable, whether it is in every solution.
	certain []bool
	// unserved holds the needs that this run has passed over.
	unserved []Offer
}

func newSearch(root *state) *search {
	s := &search{state: root, picked: make([]bool, len(root.vars)), certain: make([]bool, len(root.vars))}
	for _, v := range root.trail {
		s.certain[v] = root.value[v] == selected
	}
	return s
}

// choice is a need that waits to be served.
type choice struct {
	offer Offer
	// turn is the place, in this run's order, of the anchor that the need stems from.
	turn int
	// claimants are the anchors that it stems from in some order, by their index. Only a watched run has them.
	claimants *big.Int
	// loose says that upstream may have lost its place in the candidates. See backtrack.go.
	loose bool
}

// run returns the picks, in the order made, that follow from serving the anchors in the given order. The dice
// settle ties; nil takes the best candidate. The watch may be nil.
func (s *search) run(order []Var, dice *chance.Chooser, w *watch) ([]Var, error) {
	defer s.forget(len(s.trail))
	var level []choice
	s.unserved = s.unserved[:0]
	for turn, anchor := range order {
		level = s.pick(anchor, choice{turn: turn, claimants: w.claimantAt(turn)}, level)
	}
	for len(level) > 0 {
		var err error
		if level, err = s.serve(level, dice, w); err != nil {
			return nil, err
		}
	}
	return append(slices.Clone(s.picks), s.recovered()...), nil
}

// serve makes one level's choices, and returns the needs of what it picked.
func (s *search) serve(level []choice, dice *chance.Chooser, w *watch) ([]choice, error) {
	var next []choice
	w.startLevel()
	for i := range level {
		w.expect(s, level[i:])
		c := level[i]
		if s.met(c.offer) {
			continue
		}
		options, backtracked := s.options(c, dice != nil)
		if len(options) == 0 {
			return nil, errDeadEnd
		}
		if backtracked {
			loosen(level[i+1:])
			loosen(next)
			w.backtracked(c)
		}
		if c.loose && dice != nil && !s.safe(c.offer) {
			options = append(options, noVar)
		}
		v := options[0]
		if len(options) > 1 {
			s.lostPlace = s.lostPlace || c.loose
			v = options[dice.Choose("", make([]string, len(options)))]
		}
		if v == noVar {
			s.unserved = append(s.unserved, c.offer)
			continue
		}
		s.assume(v)
		// A pick's needs start afresh, unless it is safe: then it stands in for having been passed over, needs and all.
		c.claimants, c.loose = w.claim(v), c.loose && s.safe(c.offer)
		next = s.pick(v, c, next)
	}
	w.endLevel(s)
	return next, nil
}

// options lists the candidates that upstream can pick, best first, and says whether it backtracks on the way.
func (s *search) options(c choice, all bool) (options []Var, backtracked bool) {
	o := s.offers[c.offer]
	for _, v := range o.candidates {
		if len(options) > 0 && !c.loose && !o.tie(options, v) || !s.plausible(v) {
			continue
		}
		if s.exact != nil && s.value[v] != selected && !s.exact.allows(append(s.picks, v)...) {
			backtracked = true
			continue
		}
		options = append(options, v)
		if !all || !c.loose && o.tie == nil {
			break
		}
	}
	return options, backtracked
}

// pick records v, and queues its needs as heirs of the choice that picked it.
func (s *search) pick(v Var, parent choice, queue []choice) []choice {
	s.picks, s.picked[v] = append(s.picks, v), true
	for _, o := range s.vars[v].needs {
		parent.offer = o
		queue = append(queue, parent)
	}
	return queue
}

func (s *search) met(o Offer) bool {
	return slices.ContainsFunc(s.offers[o].candidates, func(v Var) bool { return s.picked[v] })
}

func (s *search) forget(trail int) {
	s.rewind(trail)
	for _, v := range s.picks {
		s.picked[v] = false
	}
	s.picks = s.picks[:0]
}
