package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/conformance/internal/world"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// mostShrunk is how many disagreements are shrunk, since that can take minutes.
const mostShrunk = 3

// triesPerWorld finds a tie that we lack in 7 of 8 worlds that have it.
const triesPerWorld = 3

var generatedCeilings = []ceiling{
	{count: backtracking, of: allCompared, percent: 2, plus: 5},
	{count: unsampled, of: backtracking, percent: 1, plus: 2},
	{count: partial, of: backtracking, percent: 3, plus: 2},
	{count: unconfirmed, of: offered, percent: 40, plus: 50},
	{count: otherConflict, of: unsatisfiable, percent: 20, plus: 5},
	{count: otherError, of: prevented, percent: 15, plus: 5},
}

// eachWorld visits worlds from the first seed on. A world's seed alone decides what is in it.
func eachWorld(t *testing.T, count int, visit func(seed int, w world.World, p olmv0.Problem)) {
	t.Helper()
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		w := world.Generate(seed)
		p, err := w.Problem()
		if err != nil {
			t.Fatalf("world %d: %v", seed, err)
		}
		visit(seed, w, p)
	}
}

func TestGeneratedWorlds(t *testing.T) {
	upstream, variety, tolerated := oracle.New(), tally{}, tally{}
	var failed []int
	eachWorld(t, *worlds, func(seed int, w world.World, p olmv0.Problem) {
		upstream.Publish(p.Catalogs, nil)
		c, err := compare(upstream, p, triesPerWorld)
		if err != nil {
			t.Errorf("world %d: %v", seed, err)
			failed = append(failed, seed)
		}
		if c.unsampled || c.partial {
			t.Logf("world %d: too rare an outcome: %t, a selection: %t", seed, c.unsampled, c.partial)
		}
		for trait, has := range w.Traits() {
			variety.note(trait, has)
		}
		noteOutcome(variety, c)
		tolerated.noteTolerated(c)
	})
	t.Log(variety, tolerated)
	tolerated.checkCeilings(t, generatedCeilings...)
	for what, count := range variety {
		if count == 0 && *worlds >= sampleWorlds {
			t.Errorf("the generator is idle: no world has %q", what)
		}
	}
	for _, seed := range failed[:min(len(failed), mostShrunk)] {
		t.Logf("The smallest world like %d is in %s", seed, writeSmallest(t, upstream, seed))
	}
}

func writeSmallest(t *testing.T, upstream *oracle.Oracle, seed int) string {
	w := world.Generate(seed)
	var shown oracle.Outcome
	disagrees := func(w world.World) bool {
		c, err := compareWorld(upstream, w, 20)
		if err != nil {
			shown = c.upstream
		}
		return err != nil
	}
	disagrees(w)
	w = w.Shrink(disagrees)
	name := fmt.Sprint("disagreement-", seed)
	data, err := json.MarshalIndent(unusual{World: w}, "", "  ")
	if err = errors.Join(err, os.WriteFile(name+".json", data, 0o644), os.WriteFile(name+".feature", []byte(w.Feature(shown)), 0o644)); err != nil {
		t.Error(err)
	}
	return name + ".feature and " + name + ".json"
}

func noteOutcome(counts tally, c comparison) {
	first := c.outcomes[0]
	install := func(has func(oracle.Install) bool) bool { return slices.ContainsFunc(first.Installs, has) }
	counts.note("outcome: nothing new", first.Failure == "" && len(first.Installs) == 0)
	counts.note("outcome: a Subscription moves", install(func(i oracle.Install) bool { return len(i.Moves) > 0 }))
	counts.note("outcome: a Subscription is generated", install(func(i oracle.Install) bool { return i.Generated != nil }))
	counts.note("outcome: bundles of several catalogs", install(func(i oracle.Install) bool { return i.Catalog != first.Installs[0].Catalog }))
	counts.note("outcome: alternatives by order", len(c.outcomes) > 1 && !c.backtracks)
	counts.note("outcome: alternatives by backtracking", len(c.outcomes) > 1 && c.backtracks)
	counts.note(unsatisfiable, first.Failure == oracle.Unsatisfiable)
	counts.note(prevented, first.Failure == oracle.Prevented)
	if failure, ok := errors.AsType[*olmv0.UnsatisfiableError](c.err); ok {
		for _, constraint := range failure.Constraints {
			counts.note("cited: "+string(constraint.Kind), true)
		}
	}
}
