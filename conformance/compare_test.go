package conformance

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

const (
	// mostTries bounds how often upstream is asked while it has yet to show one of our alternatives.
	mostTries = 2000
	// backtrackingTries is how often it is asked at least where it backtracks, since those outcomes can be many.
	backtrackingTries = 100
)

// alternatives is all that our resolver can make of a problem.
type alternatives struct {
	outcomes []oracle.Outcome
	// backtracks says that the outcomes come from a sample of runs, and rare lists those that few of the runs gave.
	backtracks bool
	rare       []string
	// err is that of the first outcome.
	err error
}

func resolveEveryWay(p olmv0.Problem) alternatives {
	var all alternatives
	for scripts := []chance.Script{nil}; len(scripts) > 0; scripts = append(scripts[1:], p.Chooser.Untried()...) {
		p.Chooser = chance.Replay(scripts[0])
		decision, err := olmv0.Resolve(p)
		if len(all.outcomes) == 0 {
			all.err = err
		}
		outcome := oracle.FromDecision(decision, err)
		all.outcomes = append(all.outcomes, outcome)
		if !all.backtracks {
			_, all.backtracks = decision.Backtracking()
		}
		for _, answer := range p.Chooser.Answers() {
			if strings.HasSuffix(answer.String(), "(rare)") {
				all.rare = append(all.rare, outcome.String())
			}
		}
	}
	return all
}

// unpredictable says that our resolver would not list the outcomes of backtracking.
func (all alternatives) unpredictable() bool {
	limit, ok := errors.AsType[*olmv0.LimitError](all.err)
	return ok && limit.Unpredictable()
}

// comparison is how a problem fared with both resolvers.
type comparison struct {
	alternatives
	// upstream is its first outcome, or the one that we lack.
	upstream    oracle.Outcome
	sameMessage bool
	// unsampled says that upstream, having backtracked, gave an outcome that is too rare for our sample to hold.
	unsampled bool
	// refused says that we would not list the outcomes, and that upstream does have too many.
	refused bool
}

// compare asks upstream at least tries times, and then until it has shown each of our alternatives but the rare ones.
func compare(upstream *oracle.Oracle, p olmv0.Problem, tries int) (comparison, error) {
	c := comparison{alternatives: resolveEveryWay(p)}
	if _, ok := errors.AsType[*olmv0.LimitError](c.err); ok {
		if c.refused = c.unpredictable() && keepsSurprising(upstream, p); c.refused {
			return c, nil
		}
		return c, c.err
	}
	var ours []string
	for _, outcome := range c.outcomes {
		ours = append(ours, outcome.String())
	}
	unseen := slices.DeleteFunc(slices.Clone(ours), func(o string) bool { return slices.Contains(c.rare, o) })
	if c.backtracks {
		tries = max(tries, backtrackingTries)
	}
	for try := 0; try < tries || len(unseen) > 0 && try < mostTries; try++ {
		// An API server lists Subscriptions by name. But a small Go map yields only rotations of the order in which
		// it was filled, so the other orders are shown by listing them otherwise.
		shuffled := try >= max(tries, 8)
		if shuffled {
			p.Subscriptions = shuffle(rand.New(rand.NewPCG(uint64(try), 0)), p.Subscriptions)
		}
		outcome := upstream.Resolve(p)
		if try == 0 {
			c.upstream = outcome
		}
		if (!shuffled || !sharesAPackage(p)) && !c.unsampled && !slices.Contains(ours, outcome.String()) {
			if c.unsampled = c.backtracks && rarelyLeaves(upstream, p, ours); !c.unsampled {
				c.upstream = outcome
				return c, fmt.Errorf("upstream gives\n  %s %s\nbut ours only\n  %s %s", outcome, outcome.Message, strings.Join(ours[:min(len(ours), 10)], "\n  "), c.outcomes[0].Message)
			}
		}
		unseen = slices.DeleteFunc(unseen, func(o string) bool { return o == outcome.String() })
		c.sameMessage = c.sameMessage || outcome.Message == c.outcomes[0].Message
	}
	if len(unseen) > 0 {
		return c, fmt.Errorf("in %d tries upstream never gave\n  %s", mostTries, strings.Join(unseen, "\n  "))
	}
	if unsatisfiable, ok := errors.AsType[*olmv0.UnsatisfiableError](c.err); ok && !conflict(unsatisfiable.Constraints) {
		return c, fmt.Errorf("the constraints that we cite can all hold: %w", c.err)
	}
	return c, nil
}

// sharesAPackage reports two Subscriptions to one package. The last in the list then decides what a bundle replaces.
func sharesAPackage(p olmv0.Problem) bool {
	packages := map[string]bool{}
	for _, s := range p.Subscriptions {
		packages[s.Spec.Package] = true
	}
	return len(packages) < len(p.Subscriptions)
}

// rarelyLeaves reports whether fewer than 1 in 100 of upstream's outcomes are other than ours.
func rarelyLeaves(upstream *oracle.Oracle, p olmv0.Problem, ours []string) bool {
	others := 0
	for try := 0; try < mostTries && others < mostTries/100; try++ {
		if !slices.Contains(ours, upstream.Resolve(p).String()) {
			others++
		}
	}
	return others < mostTries/100
}

// keepsSurprising reports whether upstream has a long tail of outcomes: several that come just once in 1,000 tries.
func keepsSurprising(upstream *oracle.Oracle, p olmv0.Problem) bool {
	counts := map[string]int{}
	for range 1000 {
		counts[upstream.Resolve(p).String()]++
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count > 1 })
	return len(counts) > 1
}

func shuffle[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
