package solve

import (
	"math/big"
	"slices"

	"github.com/olmspec/olmspec/internal/chance"
)

// deadEnd says that some picks, which propagation allowed, have left a need with no candidate.
type deadEnd struct{ picks []Var }

func (*deadEnd) Error() string { return "dead end" }

// search serves needs, one order of the anchors at a time.
type search struct {
	*state
	picks  []Var
	picked []bool
}

func newSearch(root *state) *search {
	return &search{state: root, picked: make([]bool, len(root.vars))}
}

// choice is a need that waits to be served.
type choice struct {
	offer Offer
	// turn is the place, in this run's order, of the anchor that the need stems from.
	turn int
	// claimants has a bit for each anchor that could lead to this need, in any order. Only a watched run sets it.
	claimants *big.Int
}

// run returns the picks, in the order made, that follow from serving the anchors in the given order. The dice
// settle ties; nil takes the best candidate. The watch may be nil.
// Upstream: pkg/controller/registry/resolver/solver/search.go, search.Do.
func (s *search) run(order []Var, dice *chance.Chooser, w *watch) ([]Var, error) {
	defer s.forget(len(s.trail))
	var level []choice
	for turn, anchor := range order {
		level = s.pick(anchor, choice{turn: turn, claimants: w.claimantAt(turn)}, level)
	}
	for len(level) > 0 {
		var err error
		if level, err = s.serve(level, dice, w); err != nil {
			return nil, err
		}
	}
	return slices.Clone(s.picks), nil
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
		options := s.options(c.offer, dice != nil)
		if len(options) == 0 {
			return nil, &deadEnd{slices.Clone(s.picks)}
		}
		v := options[dice.Choose("", make([]string, len(options)))]
		s.assume(v)
		c.claimants = w.claim(v)
		next = s.pick(v, c, next)
	}
	w.endLevel(s)
	return next, nil
}

// options lists the best candidate that can be picked and, if asked, those that tie with it.
func (s *search) options(id Offer, withTies bool) []Var {
	var options []Var
	o := s.offers[id]
	for _, v := range o.candidates {
		if len(options) > 0 && !o.tie(options, v) || !s.plausible(v) {
			continue
		}
		if options = append(options, v); !withTies || o.tie == nil {
			break
		}
	}
	return options
}

// pick records v, and queues its needs with the turn and claimants of the choice that picked it.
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
