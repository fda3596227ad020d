package explain_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
	"github.com/olmspec/olmspec/simulator"
	"github.com/olmspec/olmspec/steps"
)

var hops = flag.String("hops", "", "check the first error of every real upgrade, in the folder that real-hops.py has written")

// The regression suite passes, so a false claim is added after each step that leaves OLM with an error.
func TestWhyHasTheFirstErrorInTheRegressionSuite(t *testing.T) {
	results, err := runner.Run(t.Context(), runner.Options{Paths: []string{filepath.Join(testenv.Root(t), "features")}})
	if err != nil {
		t.Fatal(err)
	}
	checkFirstErrors(t, 100, slices.DeleteFunc(results.Scenarios, func(s reports.Scenario) bool {
		return s.Status != reports.Passed || cluster.API(s.API).Is2023()
	}))
}

func TestWhyHasTheFirstErrorOfRealUpgrades(t *testing.T) {
	dir := *hops
	if dir == "" {
		dir = sampleOfHops(t)
	}
	files, _ := filepath.Glob(filepath.Join(dir, "*", "hop.feature"))
	var scenarios []reports.Scenario
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		// The steps are read here, so that each runs only once. None has a table or a doc string.
		for i, line := range strings.Split(string(text), "\n") {
			word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			if api, ok := strings.CutPrefix(word, "@olm:"); ok {
				scenarios = append(scenarios, reports.Scenario{File: file, API: api})
			} else if last := len(scenarios) - 1; slices.Contains([]string{"Given", "When", "Then", "And"}, word) {
				scenarios[last].Steps = append(scenarios[last].Steps, reports.Step{Text: rest, Line: i + 1})
			}
		}
	}
	checkFirstErrors(t, 3, scenarios)
}

// sampleOfHops has no assertion before the upgrade, so that it goes on where the first install has failed.
func sampleOfHops(t *testing.T) string {
	bundles, dir := filepath.Join(testenv.SharedTree(t, "catalogs/community-bundles.tar.gz"), "bundles"), t.TempDir()
	for _, hop := range [][4]string{
		{"etcd", "singlenamespace-alpha", "0.9.0", "0.9.2"}, {"etcd", "singlenamespace-alpha", "0.9.2", "0.9.4"}, {"prometheus", "beta", "0.37.0", "0.47.0"},
	} {
		folder, feature := filepath.Join(dir, hop[0]+"-"+hop[3]), ""
		for _, version := range hop[2:] {
			if err := os.CopyFS(filepath.Join(folder, "pair", version), os.DirFS(filepath.Join(bundles, hop[0], version))); err != nil {
				t.Fatal(err)
			}
		}
		for _, api := range []string{"v0", "v1"} {
			feature += fmt.Sprintf(`@olm:%s
Given a catalog "c" from "pair/%[4]s" in mode "semver"
When I follow %[2]q on channel %[3]q
And catalog "c" is replaced from "pair" in mode "semver"
Then %[2]q is installed at %[5]q
`, api, hop[0], hop[1], hop[2], hop[3])
		}
		if err := os.WriteFile(filepath.Join(folder, "hop.feature"), []byte(feature), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func checkFirstErrors(t *testing.T, atLeast int, scenarios []reports.Scenario) {
	checked, failing := 0, 0
	library, file := &catalogs.Library{}, ""
	for _, s := range scenarios {
		if s.File != file {
			library, file = &catalogs.Library{}, s.File
		}
		count := replay(t, s, library)
		checked, failing = checked+count, failing+min(count, 1)
	}
	if t.Logf("%d explanations were checked, in %d of %d scenarios", checked, failing, len(scenarios)); checked < atLeast {
		t.Errorf("want at least %d", atLeast)
	}
}

// replay plays a scenario's steps again, and returns how many explanations it checked.
func replay(t *testing.T, s reports.Scenario, library *catalogs.Library) (checked int) {
	setting := steps.Setting{API: cluster.API(s.API), Dir: filepath.Dir(s.File), Library: library}
	for _, name := range s.Variants {
		setting.Variants = append(setting.Variants, variant.Variant(name))
	}
	for _, step := range s.Steps {
		input := steps.Input{Text: step.Text, Table: step.Table}
		if step.DocString != "" {
			input.DocString = &step.DocString
		}
		setting.Script = append(setting.Script, input)
	}
	c, err := simulator.Backend{}.Open(t.Context(), cluster.Options{API: setting.API, Variants: setting.Variants})
	if err != nil {
		t.Fatal(err)
	}
	w, err := steps.NewWorld(t.Context(), c, setting)
	var failing []object.Object
	for i := 0; i < len(setting.Script) && err == nil; i++ {
		var next *steps.Step
		if i+1 < len(setting.Script) {
			next = steps.Standard().Match(setting.Script[i+1].Text)
		}
		err = w.Perform(t.Context(), steps.Standard().Match(setting.Script[i].Text), setting.Script[i], next)
		changes := w.Drain()
		failing = stillFailing(failing, changes)
		at := slices.IndexFunc(failing, func(obj object.Object) bool {
			return cmp.Or(obj.GetNamespace(), w.Namespace()) == w.Namespace() && !leftBehind(t, c, obj)
		})
		if at < 0 || !w.Settled() || len(changes) == 0 && err == nil {
			continue
		}
		claim := err
		if !errors.As(err, new(*steps.Mismatch)) {
			claim = &steps.Mismatch{}
		}
		noRemedies, _ := whatif.WithBudget(t.Context(), 0)
		why, first := w.Explain(noRemedies, claim), whatif.ErrorOf(failing[at])
		if checked++; !strings.Contains(strings.Join(why, "\n"), first) || object.KindOf(failing[at]) == object.InstallPlan && !strings.Contains(why[0], first) {
			t.Errorf("%s:%d on %s: the first error is that of %s: %s\nWhy:\n%s", s.File, s.Steps[i].Line, s.API, object.RefTo(failing[at]), first, strings.Join(why, "\n"))
		}
	}
	return checked
}

// leftBehind reports a failed plan that OLM has got past: nothing refers to it, and it has left no CSV.
func leftBehind(t *testing.T, c cluster.Cluster, obj object.Object) bool {
	plan, ok := obj.(*v1alpha1.InstallPlan)
	if !ok {
		return false
	}
	subs, _ := cluster.List[*v1alpha1.Subscription](t.Context(), c, plan.Namespace)
	return !slices.ContainsFunc(subs, func(sub *v1alpha1.Subscription) bool {
		return sub.Status.InstallPlanRef != nil && sub.Status.InstallPlanRef.Name == plan.Name
	}) && !slices.ContainsFunc(plan.Spec.ClusterServiceVersionNames, func(name string) bool {
		_, exists, _ := cluster.Find(t.Context(), c, object.ClusterServiceVersion.Ref(plan.Namespace, name))
		return exists
	})
}

// stillFailing keeps the objects that have an error, in the order in which they got it.
func stillFailing(failing []object.Object, changes []cluster.Change) []object.Object {
	for _, change := range changes {
		ref := object.RefTo(cmp.Or(change.After, change.Before))
		at, fails := slices.IndexFunc(failing, func(obj object.Object) bool { return object.RefTo(obj) == ref }), whatif.ErrorOf(change.After) != ""
		switch {
		case fails && at >= 0:
			failing[at] = change.After
		case fails:
			failing = append(failing, change.After)
		case at >= 0:
			failing = slices.Delete(failing, at, at+1)
		}
	}
	return failing
}
