package conformance

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/conformance/internal/world"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// The properties share one pass, since making the worlds costs more than resolving them.
func TestProperties(t *testing.T) {
	counts := tally{}
	eachWorld(t, *worlds, func(seed int, w world.World, p olmv0.Problem) {
		every := resolveEveryWay(p)
		first := every.String()
		if again := resolveEveryWay(p).String(); again != first {
			t.Fatalf("world %d gave\n%sand then\n%s", seed, first, again)
		}
		if other := resolveEveryWay(reordered(t, seed, w)).String(); other != first {
			t.Fatalf("world %d gave\n%sbut in another order\n%s", seed, first, other)
		}
		decision, err := olmv0.Resolve(p)
		if outcome := oracle.FromDecision(decision, err); !strings.HasPrefix(first, fmt.Sprintln(" ", outcome, outcome.Message)) {
			t.Fatalf("world %d gave\n%sbut with no chooser\n%s", seed, first, outcome)
		}
		if err != nil {
			return
		}
		var verdicts []olmv0.Verdict
		for _, pkg := range p.Catalogs[0].Content.Packages() {
			verdicts = append(verdicts, decision.Verdicts(pkg.Name)...)
		}
		for _, v := range verdicts {
			counts.note("verdict: "+string(v.Reason), true)
			if v.Constraints != nil && !conflict(v.Constraints, v.Ref) {
				t.Fatalf("world %d: %s is %s, but these allow it: %v", seed, v.Ref, v.Reason, v.Constraints)
			}
		}
		for _, a := range every.outcomes {
			if a.Failure != "" || every.backtracks { // Those of backtracking copy upstream's flaw.
				continue
			}
			checkable := canBeShown(p, a.Outcome)
			counts.note(solutions, true)
			counts.note(unchecked, !checkable)
			if checkable && breaksConstraints(p, a.Outcome) {
				t.Errorf("world %d: this is no solution: %s", seed, a)
			}
		}
	})
	t.Log(counts)
	counts.checkCeilings(t, ceiling{count: unchecked, of: solutions, percent: 20, plus: 5})
}

// canBeShown reports whether a namespace can hold the outcome. It cannot hold a catalog's bundle that stands in for an
// installed CSV of its name, or beside it.
func canBeShown(p olmv0.Problem, outcome oracle.Outcome) bool {
	for _, c := range p.Catalogs {
		for _, pkg := range c.Content.Packages() {
			for _, csv := range p.CSVs {
				if pkg.Bundle(csv.Name) != nil && upgradesToItself(pkg, csv.Name, csv.Spec.Version.Version) {
					return false
				}
			}
		}
	}
	return !addsANamesake(p, outcome)
}

// addsANamesake reports a bundle chosen beside a CSV of its name whose package OLM does not know.
func addsANamesake(p olmv0.Problem, o oracle.Outcome) bool {
	return slices.ContainsFunc(p.CSVs, func(csv *v1alpha1.ClusterServiceVersion) bool {
		return csv.Annotations[olmv0.PropertiesAnnotation] == "" &&
			slices.ContainsFunc(o.Installs, func(i oracle.Install) bool { return i.Name == csv.Name && i.Generated != nil })
	})
}

func upgradesToItself(pkg *catalogs.Package, name string, version semver.Version) bool {
	return slices.ContainsFunc(pkg.Channels, func(c *catalogs.Channel) bool {
		return slices.ContainsFunc(c.Entries, func(e catalogs.Entry) bool {
			inRange, err := semver.ParseRange(e.SkipRange)
			return e.Name == name && (e.Replaces == name || err == nil && inRange(version))
		})
	})
}

// reordered builds the world afresh, with every list shuffled whose order means nothing.
func reordered(t *testing.T, seed int, w world.World) olmv0.Problem {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	w.Catalogs = shuffle(random, w.Catalogs)
	for i, c := range w.Catalogs {
		rows, named := slices.Clone(c.Rows), map[string]bool{}
		for j, row := range rows { // Unless a row says otherwise, a package's first one gives the default channel.
			if !named[row.Package] {
				rows[j].Default, named[row.Package] = "yes", true
			}
		}
		w.Catalogs[i].Rows = shuffle(random, rows)
	}
	p, err := w.Problem()
	if err != nil {
		t.Fatal(err)
	}
	p.Subscriptions, p.CSVs = shuffle(random, p.Subscriptions), shuffle(random, p.CSVs)
	return p
}
