package conformance

import (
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

const (
	disagreeing = "worlds: disagreeing"
	unsampled   = "backtracking: worlds in which upstream gave an outcome too rare for our sample"
	refused     = "backtracking: worlds refused, with too many outcomes to list"
)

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
	upstream, counts := oracle.New(), tally{}
	var failed []int
	eachWorld(t, *worlds, func(seed int, w world.World, p olmv0.Problem) {
		upstream.Publish(p.Catalogs, nil)
		c, err := compare(upstream, p, triesPerWorld)
		counts.note("worlds", true)
		counts.note(disagreeing, err != nil)
		if err != nil {
			t.Errorf("world %d: %v", seed, err)
			failed = append(failed, seed)
		}
		if c.unsampled || c.refused {
			t.Logf("world %d: too rare an outcome: %t, refused: %t", seed, c.unsampled, c.refused)
		}
		for trait, has := range w.Traits() {
			counts.note(trait, has)
		}
		noteOutcome(counts, c)
	})
	t.Log(counts)
	for what, count := range counts {
		if count == 0 && *worlds >= sampleWorlds && what != disagreeing && what != unsampled && what != refused {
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
		p, _ := w.Problem()
		upstream.Publish(p.Catalogs, nil)
		c, err := compare(upstream, p, 20)
		if err != nil {
			shown = c.upstream
		}
		return err != nil
	}
	disagrees(w)
	w = w.Shrink(disagrees)
	file := fmt.Sprintf("disagreement-%d.feature", seed)
	if err := os.WriteFile(file, []byte(w.Feature(shown)), 0o644); err != nil {
		t.Error(err)
	}
	return file
}

func noteOutcome(counts tally, c comparison) {
	first := c.outcomes[0]
	install := func(has func(oracle.Install) bool) bool { return slices.ContainsFunc(first.Installs, has) }
	counts.note("outcome: nothing new", first.Failure == "" && len(first.Installs) == 0)
	counts.note("outcome: a Subscription moves", install(func(i oracle.Install) bool { return len(i.Moves) > 0 }))
	counts.note("outcome: a Subscription is generated", install(func(i oracle.Install) bool { return i.Generated != nil }))
	counts.note("outcome: bundles of several catalogs", install(func(i oracle.Install) bool { return i.Catalog != first.Installs[0].Catalog }))
	counts.note("outcome: alternatives by order", len(c.outcomes) > 1 && !c.backtracks)
	counts.note("outcome: upstream backtracks", c.backtracks)
	counts.note("outcome: alternatives by backtracking", len(c.outcomes) > 1 && c.backtracks)
	if c.backtracks {
		counts["backtracking: alternatives offered"] += len(c.outcomes)
		counts["backtracking: rare alternatives, which upstream need not show"] += len(c.rare)
	}
	counts.note(unsampled, c.unsampled)
	counts.note(refused, c.refused)
	for _, failure := range []oracle.Failure{oracle.Unsatisfiable, oracle.Prevented} {
		counts.note("outcome: "+string(failure), first.Failure == failure)
		counts.note("outcome: "+string(failure)+", in upstream's very words", first.Failure == failure && c.sameMessage)
	}
	if unsatisfiable, ok := errors.AsType[*olmv0.UnsatisfiableError](c.err); ok {
		for _, constraint := range unsatisfiable.Constraints {
			counts.note("cited: "+string(constraint.Kind), true)
		}
	}
}
