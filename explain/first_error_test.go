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

var hops = flag.String("hops", "", "a folder of features, such as one for each real upgrade, on which to check the first error too")

// The regression suite passes, so a false claim is added after each step that leaves OLM with an error.
func TestWhyHasTheFirstErrorInTheRegressionSuite(t *testing.T) {
	checkFirstErrors(t, filepath.Join(testenv.Root(t), "features"), 100, func(s reports.Scenario) bool { return s.Status == reports.Passed })
}

func TestWhyHasTheFirstErrorOfRealUpgrades(t *testing.T) {
	failed := func(s reports.Scenario) bool { return s.Status == reports.Failed }
	if *hops != "" {
		checkFirstErrors(t, *hops, 1, failed)
		return
	}
	dir := filepath.Join(testenv.SharedTree(t, "catalogs/community-bundles.tar.gz"), "bundles")
	feature := "Feature: Real upgrades\n"
	for _, hop := range [][4]string{
		{"etcd", "singlenamespace-alpha", "0.9.0", "0.9.2"}, {"etcd", "singlenamespace-alpha", "0.9.2", "0.9.4"},
		{"prometheus", "beta", "0.32.0", "0.37.0"}, {"prometheus", "beta", "0.37.0", "0.47.0"},
	} {
		pair := hop[0] + "-" + hop[3]
		for _, version := range hop[2:] {
			if err := os.CopyFS(filepath.Join(dir, pair, version), os.DirFS(filepath.Join(dir, hop[0], version))); err != nil {
				t.Fatal(err)
			}
		}
		feature += fmt.Sprintf(`@olm:v0 @olm:v1
Scenario: %[1]s
Given a catalog "c" from "%[1]s/%[4]s" in mode "semver"
When I follow %[2]q on channel %[3]q
And catalog "c" is replaced from %[1]q in mode "semver"
Then %[2]q is installed at %[5]q
`, pair, hop[0], hop[1], hop[2], hop[3])
	}
	path := filepath.Join(dir, "hops.feature")
	if err := os.WriteFile(path, []byte(feature), 0o600); err != nil {
		t.Fatal(err)
	}
	checkFirstErrors(t, path, 3, failed)
}

func checkFirstErrors(t *testing.T, path string, atLeast int, wanted func(reports.Scenario) bool) {
	results, err := runner.Run(t.Context(), runner.Options{Paths: []string{path}})
	if err != nil {
		t.Fatal(err)
	}
	checked, scenarios := 0, 0
	for _, s := range results.Scenarios {
		if wanted(s) && !cluster.API(s.API).Is2023() {
			checked, scenarios = checked+replay(t, s), scenarios+1
		}
	}
	if t.Logf("%d errors were checked, in %d of %d scenarios", checked, scenarios, len(results.Scenarios)); checked < atLeast {
		t.Errorf("want at least %d", atLeast)
	}
}

// replay plays a scenario's steps again, and returns how many explanations it checked.
func replay(t *testing.T, s reports.Scenario) (checked int) {
	setting := steps.Setting{API: cluster.API(s.API), Dir: filepath.Dir(s.File), Library: &catalogs.Library{}}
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
