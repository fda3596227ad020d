package runner_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
	"github.com/olmspec/olmspec/simulator"
)

// story is a generated scenario. It ends in a false claim, so that its result tells all that is installed, and why.
type story struct {
	API     string
	Rows    []string
	Actions []string
}

func drawStory(t *rapid.T) story {
	pick := func(label string, among ...string) string { return rapid.SampledFrom(among).Draw(t, label) }
	s := story{API: pick("api", "v0", "v1")}
	packages := []string{"anvil", "bellows", "crucible"}
	for i, pkg := range packages {
		other := packages[(i+1)%len(packages)]
		for v := range rapid.IntRange(1, 4).Draw(t, "versions") {
			skips := ""
			if v >= 2 {
				skips = pick("skips", "", "1.1.0")
			}
			edges := fmt.Sprintf("1.%d.0 | %s | %s", v, skips, pick("skipRange", "", fmt.Sprintf("<1.%d.0", v+1)))
			provides := pick("provides", "", pkg+".example.com/v1/Tool", "shared.example.com/v1/Tool")
			requires := pick("requires", "", "", "", "", other, other+" <1.2.0", "shared.example.com/v1/Tool")
			s.Rows = append(s.Rows, fmt.Sprintf("| %s | 1.%d.0 | stable, fast | yes | %s | %s | %s |", pkg, v+1, edges, provides, requires))
		}
	}
	for _, pkg := range rapid.Permutation(packages).Draw(t, "order")[:rapid.IntRange(1, 3).Draw(t, "followed")] {
		s.Actions = append(s.Actions, fmt.Sprintf(`I follow %q%s`, pkg, pick("start", ` starting at "1.1.0"`, "")))
		switch pick("then", "nothing", "switch", "break") {
		case "switch":
			s.Actions = append(s.Actions, fmt.Sprintf(`I switch %q to channel %q`, pkg, pick("channel", "fast", "missing")))
		case "break":
			other := pick("broken", packages...)
			s.Actions = append(s.Actions, fmt.Sprintf(`%q at "1.1.0" in catalog "main" never becomes ready`, other))
		}
	}
	return s
}

func (s story) String() string {
	return fmt.Sprintf(`Feature: f
@olm:%s
Scenario: s
Given a catalog "main" with bundles:
| package | version | channel | default | replaces | skips | skipRange | provides | requires |
%s
When %s
Then the installed bundles are:
| package | version |
| anvil   | 9.0.0   |
`, s.API, strings.Join(s.Rows, "\n"), strings.Join(s.Actions, "\nAnd "))
}

// teller runs stories, and fails its test if most of them stop short of their end.
type teller struct {
	folder      string
	told, ended int
	obstacle    string
}

func newTeller(t *testing.T) *teller {
	r := &teller{folder: t.TempDir()}
	t.Cleanup(func() {
		if t.Logf("%d of %d stories reached their end; another stopped at: %s", r.ended, r.told, r.obstacle); r.ended <= r.told/2 {
			t.Fail()
		}
	})
	return r
}

// tell runs the stories in the given order, each from a file of its own, and returns what does not hang on a clock.
func (r *teller) tell(t *rapid.T, stories []story, order []int, options runner.Options) []reports.Scenario {
	for _, i := range order {
		path := filepath.Join(r.folder, fmt.Sprint(i, ".feature"))
		if err := os.WriteFile(path, []byte(stories[i].String()), 0o600); err != nil {
			t.Fatal(err)
		}
		options.Paths = append(options.Paths, path)
	}
	options.Timelines = true
	results, err := runner.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	for i := range results.Scenarios {
		scenario := &results.Scenarios[i]
		if r.told++; scenario.Failure.Cause == reports.FalseClaim {
			r.ended++
		} else {
			r.obstacle = scenario.Failure.Message
		}
		scenario.Duration = 0
		for j := range scenario.Steps {
			scenario.Steps[j].Duration, scenario.Steps[j].Table = 0, nil
		}
	}
	slices.SortFunc(results.Scenarios, func(a, b reports.Scenario) int { return strings.Compare(a.File, b.File) })
	return results.Scenarios
}

func requireSameBytes(t *rapid.T, a, b []reports.Scenario) {
	first, _ := json.Marshal(a)
	if second, _ := json.Marshal(b); len(first) == 0 || string(first) != string(second) {
		t.Fatal(cmp.Diff(a, b))
	}
}

func TestTheSameInputGivesTheSameBytes(t *testing.T) {
	r := newTeller(t)
	rapid.Check(t, func(t *rapid.T) {
		stories := []story{drawStory(t)}
		requireSameBytes(t, r.tell(t, stories, []int{0}, runner.Options{}), r.tell(t, stories, []int{0}, runner.Options{}))
	})
}

func TestFileAndRowOrderChangeNothing(t *testing.T) {
	r := newTeller(t)
	rapid.Check(t, func(t *rapid.T) {
		stories := []story{drawStory(t), drawStory(t)}
		before := r.tell(t, stories, []int{0, 1}, runner.Options{Jobs: 1})
		for i := range stories {
			stories[i].Rows = rapid.Permutation(stories[i].Rows).Draw(t, "rows")
		}
		requireSameBytes(t, before, r.tell(t, stories, []int{1, 0}, runner.Options{Jobs: 1}))
	})
}

// prodded is a simulator that, each time it has settled, wakes every controller with a write that means nothing to
// OLM, and settles again. Any other change then fails the step.
type prodded struct {
	simulator.Backend
	prods *atomic.Int64
}

func (b prodded) Open(ctx context.Context, options cluster.Options) (cluster.Cluster, error) {
	c, err := b.Backend.Open(ctx, options)
	return proddedCluster{c, b.prods}, err
}

const moved = "a settled cluster moved"

type proddedCluster struct {
	cluster.Cluster
	prods *atomic.Int64
}

func (c proddedCluster) Settle(ctx context.Context) ([]cluster.Change, error) {
	changes, err := c.Cluster.Settle(ctx)
	if err != nil {
		return changes, err
	}
	written := 0
	for _, kind := range []object.Kind{object.Subscription, object.OperatorGroup, object.CatalogSource, object.ClusterExtension, object.ClusterCatalog} {
		objects, _ := c.List(ctx, kind, "")
		for _, obj := range objects {
			if _, err := c.Patch(ctx, object.RefTo(obj), fmt.Appendf(nil, `{"metadata": {"labels": {"prod": "%d"}}}`, c.prods.Add(1))); err != nil {
				return changes, err
			}
			written++
		}
	}
	further, err := c.Cluster.Settle(ctx)
	if err == nil && len(further) > written {
		err = fmt.Errorf("%s: %s", moved, cmp.Diff(further[written].Before, further[written].After))
	}
	return changes, err
}

func TestASettledClusterStaysSettled(t *testing.T) {
	r, backend := newTeller(t), prodded{prods: &atomic.Int64{}}
	rapid.Check(t, func(t *rapid.T) {
		options := runner.Options{Backends: []runner.Backend{{Name: "sim", Backend: backend}}}
		if failure := r.tell(t, []story{drawStory(t)}, []int{0}, options)[0].Failure; strings.Contains(failure.Message, moved) {
			t.Fatal(failure.Message)
		}
	})
	if backend.prods.Load() == 0 {
		t.Error("nothing was prodded")
	}
}
