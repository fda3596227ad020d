package explain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

func stateAfter(t *testing.T, rows []catalogs.Row, history ...string) (explain.State, string) {
	t.Helper()
	return stateOn(t, cluster.V0, rows, history...)
}

func stateOn(t *testing.T, api cluster.API, rows []catalogs.Row, history ...string) (explain.State, string) {
	t.Helper()
	content, err := catalogs.FromRows(rows)
	if err != nil {
		t.Fatal(err)
	}
	w := &world{api: api, sources: []cluster.Source{{Name: "main", Content: content}}}
	if api == cluster.V0 {
		w.sources[0].Namespace = "olm"
	}
	w.publish(`a catalog "main" with bundles:`, rows)
	for _, step := range history {
		w.say("%s", step)
	}
	state, namespace, _, err := w.live(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if api == cluster.V1 {
		namespace = ""
	}
	return state, namespace
}

func onlyTrouble(t *testing.T, state explain.State, namespace string) (explain.Explanation, []explain.Remedy) {
	t.Helper()
	found := state.Diagnose(namespace)
	if len(found) != 1 {
		t.Fatalf("got %d explanations, want 1: %+v", len(found), found)
	}
	remedies, err := state.Remedies(t.Context(), found[0])
	if err != nil {
		t.Fatal(err)
	}
	return found[0], remedies
}

func TestARemedyNamesItsSideEffectsAndCommands(t *testing.T) {
	state, namespace := stateAfter(t, []catalogs.Row{
		{Package: "db", Version: "1.2.0", Channel: "stable"},
		{Package: "db", Version: "1.1.1", Channel: "lts"},
		{Package: "app", Version: "4.0.1", Channel: "stable", Requires: "db"},
		{Package: "app", Version: "4.1.1", Channel: "lts", SkipRange: "<4.1.1", Requires: "db <1.2.0"},
	}, `I subscribe to "app"`, `I switch subscription "app" to channel "lts"`)
	_, remedies := onlyTrouble(t, state, namespace)
	if len(remedies) != 1 || remedies[0].Risk != explain.Unsupported || !strings.HasSuffix(remedies[0].String(), "app ends at 4.1.1; db goes down from 1.2.0 to 1.1.1.") {
		t.Fatalf("remedies = %v", remedies)
	}
	var commands []string
	for _, action := range remedies[0].Actions {
		commands = append(commands, action.Command)
	}
	if diff := cmp.Diff([]string{
		"kubectl delete subscriptions.operators.coreos.com/db-stable-main-olm -n olmspec-main",
		"kubectl delete clusterserviceversions.operators.coreos.com/db.v1.2.0 -n olmspec-main",
	}, commands); diff != "" {
		t.Error(diff)
	}
}

func TestOneCulpritIsNamedAmongBystanders(t *testing.T) {
	rows := []catalogs.Row{{Package: "ant", Version: "1.0.0"}, {Package: "bee", Version: "1.0.0"}, {Package: "cat", Version: "1.0.0"}}
	state, namespace := stateAfter(t, rows, `I subscribe to "ant"`, `I subscribe to "cat"`, `I subscribe to "bee" on channel "gone"`)
	e, remedies := onlyTrouble(t, state, namespace)
	if !slices.Equal(e.Packages(), []string{"bee"}) || !strings.Contains(e.Message, "no operators found in channel gone") {
		t.Errorf("explanation = %+v", e)
	}
	if len(remedies) != 2 || remedies[0].Actions[0].Step != `I switch subscription "bee" to channel "stable"` || remedies[1].Risk != explain.Removes {
		t.Errorf("want the switch first and the removal last, got %v", remedies)
	}
}

func TestTryingAgainIsNoRemedyForAnOperatorThatNeverBecameReady(t *testing.T) {
	state, namespace := stateAfter(t, []catalogs.Row{{Package: "app", Version: "1.0.0"}},
		`"app" at "1.0.0" in catalog "main" never becomes ready`, `I subscribe to "app"`)
	if e, remedies := onlyTrouble(t, state, namespace); e.Culprit().Kind != explain.InstallFailed || len(remedies) > 0 {
		t.Errorf("explanation = %+v, remedies = %v", e, remedies)
	}
}

// A dump has OLM's own objects only, and its cluster has another global namespace.
func TestAStateNeedsOnlyTheObjectsOfOLM(t *testing.T) {
	state, namespace := stateAfter(t, []catalogs.Row{
		{Package: "db", Version: "1.0.0", Provides: "example.com/v1/Table"},
		{Package: "app", Version: "1.0.0", Requires: "example.com/v1/Table"},
	}, `I subscribe to "db"`, `I subscribe to "app" with manual approval`)
	state.CatalogNamespace, state.Sources[0].Namespace = "marketplace", "marketplace"
	var dump []object.Object
	for _, obj := range state.Objects {
		u, err := object.Unstructured(obj)
		if err != nil {
			t.Fatal(err)
		}
		if u.GetKind() == "Subscription" {
			u.Object["spec"].(map[string]any)["sourceNamespace"] = "marketplace"
		}
		if typed, _ := object.Typed(u); strings.HasPrefix(u.GetAPIVersion(), "operators.coreos.com/") {
			dump = append(dump, typed)
		}
	}
	state.Objects = dump
	e, remedies := onlyTrouble(t, state, namespace)
	if e.Culprit().Kind != explain.AwaitingApproval || len(remedies) == 0 || remedies[0].String() != `approve InstallPlan "install-00002": app ends at 1.0.0.` {
		t.Errorf("explanation = %+v, remedies = %v", e, remedies)
	}
}

func TestAReinstallWhereNoEdgeLeadsIsUnsupported(t *testing.T) {
	state, namespace := stateAfter(t, []catalogs.Row{{Package: "app", Version: "1.0.0", Channel: "stable"}, {Package: "app", Version: "2.0.0", Channel: "fast"}},
		`I subscribe to "app" on channel "stable"`, `I switch subscription "app" to channel "fast"`)
	_, remedies := onlyTrouble(t, state, namespace)
	if at := slices.IndexFunc(remedies, func(r explain.Remedy) bool { return r.Result == "2.0.0" }); at < 0 || remedies[at].Risk != explain.Unsupported {
		t.Errorf("remedies = %#v", remedies)
	}
}

func TestAnOutcomeThatVariesWithBacktrackingSaysSo(t *testing.T) {
	rows := []catalogs.Row{{Package: "app", Version: "1.0.0"}, {Package: "app", Version: "2.0.0", Replaces: "1.0.0", Requires: "db <3.0.0; db >=3.0.0"}}
	for _, pkg := range []string{"db", "theme"} {
		for v := range 4 {
			rows = append(rows, catalogs.Row{Package: pkg, Version: fmt.Sprint(v+1, ".0.0"), Replaces: fmt.Sprint(v, ".0.0")})
		}
	}
	content, err := catalogs.FromRows(rows)
	if err != nil {
		t.Fatal(err)
	}
	problem := olmv0.Problem{Namespace: "team", Catalogs: []olmv0.Catalog{{Name: "main", Namespace: "olm", Content: content}}}
	for _, pkg := range []string{"app", "theme"} {
		s := &v1alpha1.Subscription{Spec: &v1alpha1.SubscriptionSpec{Package: pkg, Channel: "stable", CatalogSource: "main", CatalogSourceNamespace: "olm"}}
		s.Name, problem.Subscriptions = pkg, append(problem.Subscriptions, s)
		causes := explain.V0(problem, explain.Question{Package: pkg}).Causes
		if last := causes[len(causes)-1]; (last.Kind == explain.Erratic && last.Bundle.Name == "app.v2.0.0") != (pkg == "theme") {
			t.Errorf("having subscribed to %s: %v", pkg, causes)
		}
	}
}
