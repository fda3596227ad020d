package replay

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/recent"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// The share of a sample's runs whose result no other gave estimates the chance that one more run gives a new result.
// A sample has usualDraws runs, and goes on until that chance is down to wantedRisk. It ends sooner once it has done
// mostWork, in gates and moves, but never before fewestDraws. If the chance is then above mostRisk, it is refused.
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
}

// Tidiest returns the one of a few runs' results that is closest to what a flawless search would give.
func (p Problem) Tidiest() ([]solve.Var, error) {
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
}

// samples are kept because a namespace is resolved again at every reconcile, and in every alternative.
var samples = recent.New[[]Result](256)

// Results returns what a sample of runs gives, the most frequent first. The same problem gives the same sample.
func (p Problem) Results() ([]Result, error) {
	key := sha256.Sum256(fmt.Append(nil, p))
	return samples.Get(string(key[:]), p.sample)
}

func (p Problem) sample() ([]Result, error) {
	var results []Result
	placeOf := map[string]int{}
	draws, lone, work := 0, 0.0, 0
	for ; draws < fewestDraws || work < mostWork && (draws < usualDraws || lone/float64(draws) > wantedRisk); draws++ {
		d, err := drawOne(p, draws)
		if err != nil {
			return nil, err
		}
		work += d.work
		key := p.visiblePart(d.picks)
		if _, known := placeOf[key]; !known {
			placeOf[key], results = len(results), append(results, Result{Picks: d.picks})
		}
		if len(results) > mostResults {
			return nil, ErrUnpredictable
		}
		result := &results[placeOf[key]]
		switch result.Share++; result.Share {
		case 1:
			lone++
		case 2:
			lone--
		}
	}
	if lone/float64(draws) > mostRisk {
		return nil, ErrUnpredictable
	}
	for i := range results {
		results[i].Share /= float64(draws)
	}
	slices.SortStableFunc(results, func(a, b Result) int { return cmp.Compare(b.Share, a.Share) })
	return results, nil
}

func (p Problem) visiblePart(picks []solve.Var) string {
	visible := slices.DeleteFunc(slices.Clone(picks), func(v solve.Var) bool { return p[v].Slot == 0 })
	slices.SortStableFunc(visible, func(a, b solve.Var) int { return cmp.Compare(p[a].Slot, p[b].Slot) })
	return fmt.Sprint(visible)
}
