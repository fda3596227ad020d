package conformance

import (
	"flag"
	"slices"
	"testing"

	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/conformance/internal/world"
)

var cappedWorlds = flag.Int("capped", 0, "how many worlds with a capped dependency to generate, with up to 30 followers")

// Upstream takes long over many Subscriptions, so the sample has few worlds, and small ones.
func TestCappedWorlds(t *testing.T) {
	count, mostFollowers := 12, 8
	if *all {
		count, mostFollowers = 200, 30
	}
	if *cappedWorlds > 0 {
		count, mostFollowers = *cappedWorlds, 30
	}
	upstream, tolerated := oracle.New(), tally{}
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		capped := world.GenerateCapped(seed, mostFollowers)
		c, err := compareWorld(upstream, capped.World(), 20)
		if err != nil {
			t.Errorf("world %d, %+v: %v", seed, capped, err)
			continue
		}
		t.Logf("world %d, %+v: %d alternatives, backtracks: %t, a selection: %t", seed, capped, len(c.outcomes), c.backtracks, c.partial)
		tolerated.noteTolerated(c)
	}
	t.Log(tolerated)
	tolerated.checkCeilings(t,
		ceiling{count: unsampled, of: backtracking, percent: 20, plus: 3},
		ceiling{count: partial, of: backtracking, percent: 80, plus: 1},
		ceiling{count: unconfirmed, of: offered, percent: 80, plus: 10},
		ceiling{count: otherConflict, plus: 2},
	)
}

// If upstream fails here, it has mended its search, and docs/conformance.md is out of date.
func TestUpstreamBreaksACapThatManyShare(t *testing.T) {
	p, err := world.OneCap(10).World().Problem()
	if err != nil {
		t.Fatal(err)
	}
	// While the cap holds, only the capper can upgrade.
	breaksCap := func(o oracle.Outcome) bool {
		return slices.ContainsFunc(o.Installs, func(i oracle.Install) bool { return i.Name != "capper0.v1.1.0" })
	}
	if ours := resolveEveryWay(p); !slices.ContainsFunc(ours.outcomes, func(a alternative) bool { return breaksCap(a.Outcome) }) {
		t.Errorf("ours keeps to the cap:\n%s", ours)
	}
	upstream := oracle.New()
	upstream.Publish(p.Catalogs, nil)
	for range mostTries {
		if breaksCap(upstream.Resolve(p)) {
			return
		}
	}
	t.Errorf("upstream kept to the cap %d times", mostTries)
}
