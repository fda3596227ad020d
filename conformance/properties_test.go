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

// transcript is every alternative in order, messages included.
func transcript(all alternatives) string {
	var text strings.Builder
	for _, outcome := range all.outcomes {
		fmt.Fprintln(&text, outcome, outcome.Message)
	}
	return text.String()
}

// The properties share one pass, since making the worlds costs more than resolving them.
func TestProperties(t *testing.T) {
	counts := tally{}
	eachWorld(t, *worlds, func(seed int, w world.World, p olmv0.Problem) {
		every := resolveEveryWay(p)
		first := transcript(every)
		if again := transcript(resolveEveryWay(p)); again != first {
			t.Fatalf("world %d gave\n%sand then\n%s", seed, first, again)
		}
		if other := transcript(resolveEveryWay(reordered(t, seed, w))); other != first {
			t.Fatalf("world %d gave\n%sbut in another order\n%s", seed, first, other)
		}
		if every.unpredictable() { // With no chooser there is nothing to list, and so nothing to refuse.
			counts.note(refused, true)
			return
		}
		decision, err := olmv0.Resolve(p)
		if outcome := oracle.FromDecision(decision, err); !strings.HasPrefix(first, fmt.Sprintln(outcome, outcome.Message)) {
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
		for _, outcome := range checkableSolutions(p, every) {
			counts.note("solutions checked", true)
			if breaksConstraints(p, outcome) {
				t.Errorf("world %d: this is no solution: %s", seed, outcome)
			}
		}
	})
	t.Log(counts)
}

// checkableSolutions leaves out the outcomes that copy upstream's flaw, and those that a namespace cannot show: a
// catalog's bundle that stands in for an installed CSV of its name, or beside it.
func checkableSolutions(p olmv0.Problem, all alternatives) []oracle.Outcome {
	for _, c := range p.Catalogs {
		for _, pkg := range c.Content.Packages() {
			for _, csv := range p.CSVs {
				if pkg.Bundle(csv.Name) != nil && upgradesToItself(pkg, csv.Name, csv.Spec.Version.Version) {
					return nil
				}
			}
		}
	}
	if all.backtracks {
		return nil
	}
	return slices.DeleteFunc(all.outcomes, func(o oracle.Outcome) bool { return o.Failure != "" || addsANamesake(p, o) })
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
