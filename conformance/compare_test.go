package conformance

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/conformance/internal/world"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

const (
	// mostTries bounds how often upstream is asked while it has yet to show one of our alternatives.
	mostTries = 2000
	// backtrackingTries is how often it is asked at least where it backtracks, since those outcomes can be many.
	backtrackingTries = 100
)

// alternative is one of our resolver's outcomes.
type alternative struct {
	oracle.Outcome
	// rare says that few of the sampled runs gave it, so upstream need not show it.
	rare bool
}

// alternatives is all that our resolver can make of a problem.
type alternatives struct {
	outcomes []alternative
	// backtracks says that the outcomes come from a sample of runs, and partial that they are a selection from it.
	backtracks, partial bool
	// err is that of the first outcome.
	err error
}

// resolveEveryWay allows a selection, as the simulator does.
func resolveEveryWay(p olmv0.Problem) alternatives {
	var all alternatives
	p.Warn = func(string) { all.partial = true }
	for scripts := []chance.Script{nil}; len(scripts) > 0; scripts = append(scripts[1:], p.Chooser.Untried()...) {
		p.Chooser = chance.Replay(scripts[0])
		decision, err := olmv0.Resolve(p)
		if len(all.outcomes) == 0 {
			all.err = err
		}
		all.outcomes = append(all.outcomes, alternative{oracle.FromDecision(decision, err), decision.Rare})
		if !all.backtracks {
			_, all.backtracks = decision.Backtracking()
		}
	}
	return all
}

func (all alternatives) lists(outcome oracle.Outcome) bool {
	text := outcome.String()
	return slices.ContainsFunc(all.outcomes, func(a alternative) bool { return a.String() == text })
}

// covers reports whether the outcome is one of ours. A selection only has to show each of its parts: the failure,
// each bundle that it has, and the absence of each that it lacks.
func (all alternatives) covers(outcome oracle.Outcome) bool {
	if !all.partial || outcome.Failure != "" {
		return all.lists(outcome)
	}
	bundles := outcome.Installs
	for _, a := range all.outcomes {
		bundles = slices.Concat(bundles, a.Installs)
	}
	return !slices.ContainsFunc(bundles, func(bundle oracle.Install) bool {
		return !slices.ContainsFunc(all.outcomes, func(a alternative) bool { return has(a.Outcome, bundle) == has(outcome, bundle) })
	})
}

func has(outcome oracle.Outcome, bundle oracle.Install) bool {
	return slices.ContainsFunc(outcome.Installs, func(i oracle.Install) bool { return i.Name == bundle.Name && i.Catalog == bundle.Catalog })
}

func (all alternatives) String() string {
	var text strings.Builder
	for _, a := range all.outcomes {
		fmt.Fprintln(&text, " ", a, a.Message)
	}
	return text.String()
}

// comparison is how a problem fared with both resolvers.
type comparison struct {
	alternatives
	// upstream is its first outcome, or the one that we lack.
	upstream    oracle.Outcome
	sameMessage bool
	// unsampled says that upstream, having backtracked, gave an outcome that is too rare for our sample to hold.
	unsampled bool
	// unseen are those of our outcomes that upstream did not give.
	unseen []alternative
}

func (c comparison) awaitsUpstream() bool {
	return slices.ContainsFunc(c.unseen, func(a alternative) bool { return !a.rare })
}

// compare asks upstream at least tries times, and then until it has shown each of our alternatives but the rare ones.
func compare(upstream *oracle.Oracle, p olmv0.Problem, tries int) (comparison, error) {
	c := comparison{alternatives: resolveEveryWay(p)}
	if _, ok := errors.AsType[*olmv0.LimitError](c.err); ok {
		return c, c.err
	}
	c.unseen = slices.Clone(c.outcomes)
	if c.backtracks {
		tries = max(tries, backtrackingTries)
	}
	for try := 0; try < tries || c.awaitsUpstream() && try < mostTries; try++ {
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
		if (!shuffled || !sharesAPackage(p)) && !c.unsampled && !c.covers(outcome) {
			if c.unsampled = c.backtracks && rarelyLeaves(upstream, p, c.alternatives); !c.unsampled {
				c.upstream = outcome
				return c, fmt.Errorf("upstream gives\n  %s %s\nbut ours only\n%s", outcome, outcome.Message, c.alternatives)
			}
		}
		text := outcome.String()
		c.unseen = slices.DeleteFunc(c.unseen, func(a alternative) bool { return a.String() == text })
		c.sameMessage = c.sameMessage || outcome.Message == c.outcomes[0].Message
	}
	if c.awaitsUpstream() {
		return c, fmt.Errorf("in %d tries upstream never gave\n%s", mostTries, alternatives{outcomes: c.unseen})
	}
	if failure, ok := errors.AsType[*olmv0.UnsatisfiableError](c.err); ok && !conflict(failure.Constraints) {
		return c, fmt.Errorf("the constraints that we cite can all hold: %w", c.err)
	}
	return c, nil
}

func compareWorld(upstream *oracle.Oracle, w world.World, tries int) (comparison, error) {
	p, err := w.Problem()
	if err != nil {
		return comparison{}, err
	}
	upstream.Publish(p.Catalogs, nil)
	return compare(upstream, p, tries)
}

// sharesAPackage reports two Subscriptions to one package. The last in the list then decides what a bundle replaces.
func sharesAPackage(p olmv0.Problem) bool {
	packages := map[string]bool{}
	for _, s := range p.Subscriptions {
		packages[s.Spec.Package] = true
	}
	return len(packages) < len(p.Subscriptions)
}

// rarelyLeaves reports whether ours cover all but 1 in 100 of upstream's outcomes.
func rarelyLeaves(upstream *oracle.Oracle, p olmv0.Problem, ours alternatives) bool {
	others := 0
	for try := 0; try < mostTries && others < mostTries/100; try++ {
		if !ours.covers(upstream.Resolve(p)) {
			others++
		}
	}
	return others < mostTries/100
}

func shuffle[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
