package chance_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/internal/chance"
)

// explore runs a program whose first answer says how many questions follow, which makes 255 alternatives. Of the
// runs that are under way, pick says which ends next.
func explore(limit int, pick func(running int) int) (outcomes []string, e *chance.Exploration) {
	e = chance.ExploreUpTo(limit)
	for running := []chance.Script{nil}; len(running) > 0; {
		i := pick(len(running))
		c, outcome := chance.Replay(running[i]), ""
		for range c.Choose("how many", make([]string, 8)) {
			outcome += fmt.Sprint(c.Choose("which", make([]string, 2)))
		}
		outcomes, running = append(outcomes, outcome), append(slices.Delete(running, i, i+1), e.Next(c.Untried())...)
	}
	slices.Sort(outcomes)
	return outcomes, e
}

func TestAnExplorationDoesNotDependOnWhichRunEndsFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.SampledFrom([]int{50, 150, 254, 255}).Draw(t, "limit")
		inTurn, _ := explore(limit, func(int) int { return 0 })
		outcomes, e := explore(limit, func(running int) int { return rapid.IntRange(0, running-1).Draw(t, "ends") })
		if !slices.Equal(inTurn, outcomes) {
			t.Errorf("in turn %q were run, and otherwise %q", inTurn, outcomes)
		}
		if distinct := len(slices.Compact(outcomes)); e.PastLimit() != (limit < 255) || !e.PastLimit() && (distinct != 255 || e.Known() != 255) {
			t.Errorf("%d alternatives were run, of %d known", distinct, e.Known())
		}
	})
}
