package explain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/runner"
)

func TestAFailedPlanComesFirstAndItsConsequencesAreLeftOut(t *testing.T) {
	for _, claim := range []string{`"loom" is installed at "1.1.0"`, `"wool" is installed at "2.0.0"`, `resolution succeeds`} {
		why := runtest.Run(t, `Feature: F
Scenario: S
Given a catalog "main" with bundles:
| package | version | provides                    |
| loom    | 1.0.0   | example.com/v1alpha1/Thread |
| wool    | 1.0.0   |                             |
And I subscribe to "loom"
And I subscribe to "wool"
When catalog "main" gains bundles:
| package | version | replaces | provides              |
| loom    | 1.1.0   | 1.0.0    | example.com/v1/Thread |
And resolution fails
Then `+claim, runner.Options{}).Scenarios[0].Failure
		text := strings.Join(why.Explanation, "\n")
		if len(why.Explanation) == 0 || !strings.Contains(why.Explanation[0], "risk of data loss") || strings.Contains(strings.ToLower(text), "subscription") {
			t.Errorf("%s: %s\nWhy:\n%s", claim, why.Message, text)
		}
	}
}

var threeVersions = []catalogs.Row{
	{Package: "app", Version: "1.0.0"}, {Package: "app", Version: "1.1.0", Replaces: "1.0.0"}, {Package: "app", Version: "1.2.0", Replaces: "1.1.0"},
}

func TestARemedyThatDipsOnItsWayIsUnsupported(t *testing.T) {
	const subscribe = `I subscribe to "app" starting at "1.0.0"`
	state, namespace := stateAfter(t, threeVersions, subscribe, `I delete subscription "app"`, subscribe)
	_, remedies := onlyTrouble(t, state, namespace)
	at := slices.IndexFunc(remedies, func(r explain.Remedy) bool { return len(r.Actions) == 1 })
	if at < 1 || remedies[at].Risk != explain.Unsupported || !strings.HasSuffix(remedies[at].String(), "app ends at 1.2.0; on the way app goes down from 1.2.0 to 1.0.0.") {
		t.Errorf("remedies = %v", remedies)
	}
}

func TestAnOrphanIsResumedAlongTheEdgesBeforeItJumps(t *testing.T) {
	state, namespace := stateAfter(t, threeVersions, `I subscribe to "app" starting at "1.0.0" with manual approval`, `I approve the install plan of "app"`,
		`I delete subscription "app"`, `I subscribe to "app"`)
	_, remedies := onlyTrouble(t, state, namespace)
	if len(remedies) < 2 || remedies[0].Risk != explain.Interrupts || !strings.Contains(remedies[0].String(), "starting at app.v1.0.0: app ends at 1.2.0.") ||
		remedies[1].Risk != explain.Unsupported || !strings.Contains(remedies[1].String(), "no edge leads from app 1.0.0 to 1.2.0") {
		t.Errorf("remedies = %v", remedies)
	}
}

// Each remedy's steps are played on the cluster that lived through the history.
func TestAnUpgradeIsStoppedAtABridge(t *testing.T) {
	rows := []catalogs.Row{
		{Package: "app", Version: "1.0.0", Channel: "old"}, {Package: "app", Version: "1.1.0", Channel: "one", Replaces: "1.0.0"},
		{Package: "app", Version: "1.2.0", Channel: "one", Replaces: "1.1.0"}, {Package: "app", Version: "1.3.0", Channel: "one", Replaces: "1.2.0"},
		{Package: "app", Version: "2.0.0", Channel: "two", Replaces: "1.2.0"},
	}
	for _, api := range []cluster.API{cluster.V0, cluster.V1} {
		history := []string{`I follow "app" on channel "old"`, `I switch "app" to channel "two"`}
		state, namespace := stateOn(t, api, rows, history...)
		_, remedies := onlyTrouble(t, state, namespace)
		at := slices.IndexFunc(remedies, func(r explain.Remedy) bool { return strings.Contains(r.String(), "as far as 1.2.0") })
		if at < 0 || remedies[at].Risk != explain.Reconfigures {
			t.Fatalf("%s: remedies = %v", api, remedies)
		}
		stateOn(t, api, rows, slices.Concat(history, stepsIn(remedies[at]), []string{`"app" went through "1.0.0, 1.1.0, 1.2.0, 2.0.0"`})...)
	}
}

func TestAnOperatorThatForbidsItsUpgradeIsNotGotRound(t *testing.T) {
	why := runtest.Run(t, `Feature: F
Scenario: S
Given a catalog "main" with bundles:
| package | version |
| app     | 1.0.0   |
And I subscribe to "app"
And I patch OperatorCondition "app.v1.0.0" with:
"""
spec: {overrides: [{type: Upgradeable, status: "False", reason: Migrating, message: migrating}]}
"""
When catalog "main" gains bundles:
| package | version | replaces |
| app     | 2.0.0   | 1.0.0    |
Then "app" is installed at "2.0.0"`, runner.Options{}).Scenarios[0].Failure
	if text := strings.Join(why.Explanation, "\n"); !strings.Contains(text, "not upgradeable") || strings.Contains(text, "This worked") {
		t.Errorf("%s\nWhy:\n%s", why.Message, text)
	}
}

func TestNeitherOfTwoCSVsThatReplaceEachOtherIsCalledAnOrphan(t *testing.T) {
	const approve = `I approve the install plan of "app"`
	state, namespace := stateAfter(t, []catalogs.Row{{Package: "app", Version: "1.0.0", SkipRange: ">1.0.0"}, {Package: "app", Version: "2.0.0", Replaces: "1.0.0"}},
		`I subscribe to "app" with manual approval`, approve, approve)
	if e := state.Diagnose(namespace); len(e) != 1 || e[0].Culprit().Kind != explain.BackwardEdge || strings.Contains(strings.Join(e[0].Lines(), ""), "belongs to no") {
		t.Errorf("explanations = %+v", e)
	}
}
