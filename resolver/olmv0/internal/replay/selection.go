package replay

import (
	"slices"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

const (
	// mostListed is how many results are listed in full. Each one costs its caller a run of the whole scenario.
	mostListed = 50
	// commonShare is the share of runs from which a result is in every selection.
	commonShare = 0.05
)

// EveryOrSelection is Every where the results are few. Elsewhere it gives a selection.
//
// The flaw hits each choice more or less by itself, so n Subscriptions have up to 2^n results, which are combinations
// of about 2n fates. A selection has the common results, and as few others as show each fate that any run had.
func (p Problem) EveryOrSelection() (Sample, error) {
	return selections.Get(p.key(), func() (Sample, error) {
		t := newTally(p)
		err := t.drawWhile(func() bool { return t.wantsMore() && (len(t.results) <= mostListed || t.draws < usualDraws) })
		if err != nil {
			return Sample{}, err
		}
		if len(t.results) <= mostListed {
			return Sample{Results: t.ranked(), Partial: t.risk() > mostRisk}, nil
		}
		return Sample{Results: p.selectFrom(t.ranked()), Partial: true}, nil
	})
}

// fate is that a slot gets a variable, or gets none.
type fate struct {
	slot int
	pick solve.Var
}

const noPick solve.Var = -1

func (p Problem) fatesIn(result Result) []fate {
	var fates []fate
	filled := map[int]bool{0: true}
	for _, v := range result.Picks {
		if slot := p[v].Slot; slot != 0 {
			fates, filled[slot] = append(fates, fate{slot, v}), true
		}
	}
	for _, variable := range p {
		if !filled[variable.Slot] {
			fates, filled[variable.Slot] = append(fates, fate{variable.Slot, noPick}), true
		}
	}
	return fates
}

// selectFrom shows each fate by a sound result if one has it. A result that breaks a constraint tends to leave the
// namespace stuck, which would hide what the fate leads to.
func (p Problem) selectFrom(ranked []Result) []Result {
	sound := slices.DeleteFunc(slices.Clone(ranked), func(r Result) bool { return !r.sound })
	broken := slices.DeleteFunc(slices.Clone(ranked), func(r Result) bool { return r.sound })
	shown := map[fate]bool{}
	return slices.Concat(p.cover(sound, shown), p.cover(broken, shown))
}

// cover takes the common results, and then again and again the one with the most fates that are yet to be shown.
func (p Problem) cover(ranked []Result, shown map[fate]bool) []Result {
	unshown := make([][]fate, len(ranked))
	for i, result := range ranked {
		unshown[i] = p.fatesIn(result)
	}
	var taken []Result
	for len(taken) < len(ranked) {
		for i := range unshown {
			unshown[i] = slices.DeleteFunc(unshown[i], func(f fate) bool { return shown[f] })
		}
		next := len(taken)
		if ranked[next].Share < commonShare {
			if next = longest(unshown); len(unshown[next]) == 0 {
				break
			}
		}
		taken = append(taken, ranked[next])
		for _, f := range unshown[next] {
			shown[f] = true
		}
	}
	return taken
}

// longest returns the index of the first list that no other is longer than.
func longest(lists [][]fate) int {
	best := 0
	for i, list := range lists {
		if len(list) > len(lists[best]) {
			best = i
		}
	}
	return best
}
