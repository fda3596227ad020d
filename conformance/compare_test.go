package conformance

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// mostTries bounds how often upstream is asked while it has yet to show one of our alternatives.
const mostTries = 2000

// alternatives is all that our resolver can make of a problem.
type alternatives struct {
	outcomes []oracle.Outcome
	// backtracks says that upstream's search loses its place, so that its SAT solver's whims decide.
	backtracks bool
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
		all.outcomes = append(all.outcomes, oracle.FromDecision(decision, err))
		all.backtracks = all.backtracks || slices.ContainsFunc(p.Chooser.Answers(), func(a chance.Answer) bool {
			return strings.Contains(a.Question, "backtrack")
		})
	}
	return all
}

// comparison is how a problem fared with both resolvers.
type comparison struct {
	alternatives
	// upstream is its first outcome, or the one that we lack.
	upstream    oracle.Outcome
	sameMessage bool
	// unsound says that upstream, having backtracked, gave a result that we lack and that breaks its own constraints.
	unsound bool
	// unseen counts our alternatives that upstream did not show. Only backtracking excuses them.
	unseen int
}

// compare asks upstream at least tries times, and then until it has shown each of our alternatives.
func compare(upstream *oracle.Oracle, p olmv0.Problem, tries int) (comparison, error) {
	c := comparison{alternatives: resolveEveryWay(p)}
	if _, ok := errors.AsType[*olmv0.LimitError](c.err); ok {
		return c, c.err
	}
	seen := map[string]bool{}
	var ours []string
	for _, outcome := range c.outcomes {
		seen[outcome.String()], ours = false, append(ours, outcome.String())
	}
	c.unseen = len(seen)
	limit := mostTries
	if c.backtracks {
		tries, limit = max(tries, 10), 0
	}
	for try := 0; try < tries || c.unseen > 0 && try < limit; try++ {
		// An API server lists Subscriptions by name. But a small Go map yields only rotations of the order in which
		// it was filled, so the other orders are shown by listing them otherwise.
		shuffled := try >= max(tries, 8)
		if shuffled {
			p.Subscriptions = shuffle(rand.New(rand.NewPCG(uint64(try), 0)), p.Subscriptions)
		}
		outcome := upstream.Resolve(p)
		shown, offered := seen[outcome.String()]
		if try == 0 {
			c.upstream = outcome
		}
		if !offered && c.backtracks && breaksConstraints(p, outcome) {
			c.unsound = true
		} else if !offered && !shuffled {
			c.upstream = outcome
			return c, fmt.Errorf("upstream gives\n  %s %s\nbut ours only\n  %s %s", outcome, outcome.Message, strings.Join(ours, "\n  "), c.outcomes[0].Message)
		}
		if offered && !shown {
			seen[outcome.String()] = true
			c.unseen--
		}
		c.sameMessage = c.sameMessage || outcome.Message == c.outcomes[0].Message
	}
	if c.unseen > 0 && !c.backtracks {
		return c, fmt.Errorf("in %d tries upstream never gave\n  %s", limit, strings.Join(slices.DeleteFunc(ours, func(o string) bool { return seen[o] }), "\n  "))
	}
	if unsatisfiable, ok := errors.AsType[*olmv0.UnsatisfiableError](c.err); ok && !conflict(unsatisfiable.Constraints) {
		return c, fmt.Errorf("the constraints that we cite can all hold: %w", c.err)
	}
	return c, nil
}

func shuffle[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
