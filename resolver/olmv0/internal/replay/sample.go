package replay

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/internal/memo"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// The share of a sample's runs whose result no other gave estimates the chance that one more run gives a new result.
// A sample has usualDraws runs, and goes on until that chance is down to wantedRisk. It ends sooner once it has done
// mostWork, in gates and moves, but never before fewestDraws. If the chance is then above mostRisk, it is incomplete.
const (
	fewestDraws = 100
	usualDraws  = 1000
	mostWork    = 5_000_000
	wantedRisk  = 0.001
	mostRisk    = 0.003
	// tidyDraws is how many runs Tidiest looks at.
	tidyDraws = 32
	// mostResults ends a sample early, since one with so many distinct results would be refused anyway.
	mostResults = 1000
)

// ErrUnpredictable says that a sample cannot be trusted to hold what upstream will give.
var ErrUnpredictable = errors.New("too many ways to list: the limit is a 0.3% chance of missing one")

// Result is one way in which the search ends.
type Result struct {
	// Picks lists what is selected. Callers must not change it.
	Picks []solve.Var
	// Share is the fraction of the runs that gave it.
	Share float64
	// sound says that some run gave it with every constraint met.
	sound bool
}

// Sample is what many runs gave. The same problem gives the same sample.
type Sample struct {
	// Results has the most frequent first.
	Results []Result
	// Partial says that upstream is likely to give other results too.
	Partial bool
}

// These are kept because a namespace is resolved again at every reconcile, and in every alternative.
var (
	tidiest    = memo.Memo[string, []solve.Var]{Limit: 256}
	samples    = memo.Memo[string, Sample]{Limit: 256}
	selections = memo.Memo[string, Sample]{Limit: 256}
)

func (p Problem) key() string {
	sum := sha256.Sum256(fmt.Append(nil, p))
	return string(sum[:])
}

// Tidiest returns the one of a few runs' results that is closest to what a flawless search would give. Callers must
// not change it.
func (p Problem) Tidiest() ([]solve.Var, error) {
	return tidiest.Get(p.key(), func() ([]solve.Var, error) {
		var best draw
		for seed := range tidyDraws {
			d, err := drawOne(p, seed)
			if err != nil {
				return nil, err
			}
			if seed == 0 || d.sound && !best.sound || d.sound == best.sound && d.skipped < best.skipped {
				best = d
			}
		}
		return best.picks, nil
	})
}

// Every lists all results that upstream is likely to give, or else fails with ErrUnpredictable.
func (p Problem) Every() (Sample, error) {
	return samples.Get(p.key(), func() (Sample, error) {
		t := newTally(p)
		if err := t.drawWhile(func() bool { return len(t.results) <= mostResults && t.wantsMore() }); err != nil {
			return Sample{}, err
		}
		if len(t.results) > mostResults || t.risk() > mostRisk {
			return Sample{}, ErrUnpredictable
		}
		return Sample{Results: t.ranked()}, nil
	})
}

// tally counts the results of runs with successive seeds.
type tally struct {
	Problem
	// results have a count of runs for their Share.
	results []Result
	placeOf map[string]int
	// lone counts the results that just one run gave.
	draws, lone, work int
}

func newTally(p Problem) *tally { return &tally{Problem: p, placeOf: map[string]int{}} }

func (t *tally) risk() float64 { return float64(t.lone) / float64(t.draws) }

func (t *tally) wantsMore() bool {
	return t.work < mostWork && (t.draws < usualDraws || t.risk() > wantedRisk)
}

func (t *tally) drawWhile(more func() bool) error {
	for ; t.draws < fewestDraws || more(); t.draws++ {
		d, err := drawOne(t.Problem, t.draws)
		if err != nil {
			return err
		}
		t.work += d.work
		key := t.visiblePart(d.picks)
		if _, known := t.placeOf[key]; !known {
			t.placeOf[key], t.results = len(t.results), append(t.results, Result{Picks: d.picks})
		}
		result := &t.results[t.placeOf[key]]
		result.sound = result.sound || d.sound
		switch result.Share++; result.Share {
		case 1:
			t.lone++
		case 2:
			t.lone--
		}
	}
	return nil
}

func (t *tally) ranked() []Result {
	results := slices.Clone(t.results)
	for i := range results {
		results[i].Share /= float64(t.draws)
	}
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(b.Share, a.Share) })
	return results
}

func (p Problem) visiblePart(picks []solve.Var) string {
	visible := slices.DeleteFunc(slices.Clone(picks), func(v solve.Var) bool { return p[v].Slot == 0 })
	slices.SortStableFunc(visible, func(a, b solve.Var) int { return cmp.Compare(p[a].Slot, p[b].Slot) })
	return fmt.Sprint(visible)
}
