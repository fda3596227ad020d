package solve

import "math/big"

// watch finds out, during a run, for which anchors the order matters.
//
// A choice's favourite is what it would pick if it came next; with a tie it has none. If, after the first n anchors
// have had their turn, every other choice of a level ends up with its favourite and no second candidate, then those
// choices give the same picks in any order. A nil watch does nothing.
type watch struct {
	// order holds the anchors' indexes, by turn.
	order []int
	// contested[n] collects the anchors whose order matters once the first n are fixed.
	contested []*big.Int

	checkpoints int
	expected    []expectation
	// claims holds, for each of the level's picks, the anchors that would have picked it.
	claims map[Var]*big.Int
}

type expectation struct {
	choice
	fixed     int
	favourite Var
}

const noVar Var = -1

func (w *watch) claimantAt(turn int) *big.Int {
	if w == nil {
		return nil
	}
	return new(big.Int).SetBit(new(big.Int), w.order[turn], 1)
}

func (w *watch) startLevel() {
	if w != nil {
		w.checkpoints, w.expected, w.claims = 0, w.expected[:0], map[Var]*big.Int{}
	}
}

// expect notes the favourites of the waiting choices, whenever one more of the fixed anchors has had its turn.
func (w *watch) expect(s *search, waiting []choice) {
	for ; w != nil && w.checkpoints < len(w.contested) && w.checkpoints <= waiting[0].turn; w.checkpoints++ {
		for _, c := range waiting {
			if !s.met(c.offer) {
				w.expected = append(w.expected, expectation{choice: c, fixed: w.checkpoints, favourite: s.favourite(c.offer)})
			}
		}
	}
}

// claim returns the claimants of a new pick, which are filled in when the level ends.
func (w *watch) claim(v Var) *big.Int {
	if w == nil {
		return nil
	}
	w.claims[v] = new(big.Int)
	return w.claims[v]
}

func (w *watch) endLevel(s *search) {
	if w == nil {
		return
	}
	for _, e := range w.expected {
		for _, v := range s.offers[e.offer].candidates {
			if s.picked[v] {
				w.claims[v].Or(w.claims[v], e.claimants)
			}
		}
	}
	for _, e := range w.expected {
		for _, v := range s.offers[e.offer].candidates {
			if s.picked[v] && v != e.favourite {
				w.contested[e.fixed].Or(w.contested[e.fixed], w.claims[v])
			}
		}
	}
}

func (s *search) favourite(o Offer) Var {
	if options := s.options(o, true); len(options) == 1 {
		return options[0]
	}
	return noVar
}
