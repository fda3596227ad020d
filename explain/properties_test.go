package explain_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/steps"
)

// forEachWorld leaves out those in which chance has a say, since they have no one outcome to compare.
func forEachWorld(t *testing.T, check func(t *rapid.T, w *world, state explain.State, namespace string)) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		state, namespace, byChance, err := w.live(t.Context())
		if err != nil {
			t.Fatalf("%v\n%s", err, w)
		}
		if byChance {
			t.Skip()
		}
		check(t, w, state, namespace)
	})
}

func settled(t *rapid.T, state explain.State) explain.State {
	c, err := state.Load(t.Context(), nil)
	if err == nil {
		_, err = c.Settle(t.Context())
	}
	if err == nil {
		state, err = state.Read(t.Context(), c, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func TestASeededClusterStaysAsItWasFound(t *testing.T) {
	forEachWorld(t, func(t *rapid.T, w *world, state explain.State, _ string) {
		if before, after := versions(state), versions(settled(t, state)); !maps.Equal(before, after) {
			t.Fatalf("found %v, and the simulator made it %v\n%s", before, after, w)
		}
	})
}

func TestTheCitedPackagesAreEnoughForTheSameOutcome(t *testing.T) {
	forEachWorld(t, func(t *rapid.T, w *world, state explain.State, namespace string) {
		for _, pkg := range state.Requested(namespace) {
			e := state.Explain(explain.Question{Namespace: namespace, Package: pkg})
			if !e.Stuck {
				continue
			}
			words := strings.Join(e.Lines(), "\n")
			if !slices.Contains(explain.Faults(), e.Culprit().Kind) {
				t.Fatalf("%s is stuck, and nothing is at fault:\n%s\n%s", pkg, words, w)
			}
			alone := state
			alone.Sources = scenariotext.Cut(state.Sources, e.Packages()...)
			alone.Objects = slices.DeleteFunc(slices.Clone(state.Objects), func(obj object.Object) bool {
				about := cluster.RequestedPackage(obj)
				if csv, ok := obj.(*v1alpha1.ClusterServiceVersion); ok {
					about = cluster.BundleOf(csv).Package
				}
				return about != "" && !slices.Contains(e.Packages(), about)
			})
			alone = settled(t, alone)
			if was, is := versions(state)[pkg], versions(alone)[pkg]; was != is || !alone.Explain(e.Question).Stuck {
				t.Fatalf("%s is stuck at %q, but gets to %q among only %v:\n%s\n%s", pkg, was, is, e.Packages(), words, w)
			}
		}
	})
}

// Remedies are found on a seeded cluster. Here their steps are played on the one that lived through the history.
func TestEachRemedyWorksAndHasOnlyItsSideEffects(t *testing.T) {
	tried := 0
	forEachWorld(t, func(t *rapid.T, w *world, state explain.State, namespace string) {
		for _, e := range state.Diagnose(namespace) {
			remedies, err := state.Remedies(t.Context(), e)
			if err != nil {
				t.Fatal(err)
			}
			for _, remedy := range remedies {
				tried++
				checkRemedy(t, w, state, e.Package, remedy)
			}
		}
	})
	if tried == 0 {
		t.Error("no world had a remedy")
	}
}

func checkRemedy(t *rapid.T, w *world, state explain.State, pkg string, remedy explain.Remedy) {
	after, _, _, err := w.live(t.Context(), stepsOf(remedy)...)
	want := versions(state)
	for _, effect := range append(remedy.SideEffects, explain.Effect{Package: pkg, To: remedy.Result}) {
		if want[effect.Package] = effect.To; effect.To == "" {
			delete(want, effect.Package)
		}
	}
	if got := versions(after); err != nil || !maps.Equal(got, want) {
		t.Fatalf("%s\ngave %v (error %v), want %v\n%s", remedy, got, err, want, w)
	}
	for _, obj := range after.Objects {
		if failure, failed := cluster.ResolutionFailure(obj); failed && cluster.RequestedPackage(obj) == pkg {
			t.Fatalf("%s\nleaves: %s\n%s", remedy, failure.Message, w)
		}
	}
}

func stepsOf(remedy explain.Remedy) []steps.Input {
	inputs := make([]steps.Input, len(remedy.Actions))
	for i, action := range remedy.Actions {
		if inputs[i].Text = action.Step; action.DocString != "" {
			inputs[i].DocString = &action.DocString
		}
	}
	return inputs
}
