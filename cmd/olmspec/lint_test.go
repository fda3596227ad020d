package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestLintReportsEveryFaultAtOnce(t *testing.T) {
	inFolderWith(t, "features/a.feature", `Feature: f
Scenario: same
  Given a catalog "c" with bundles:
    | package | version |
    | app     | 1.x     |
  And catalog "c" has priority 1
  And a catalog "d" from "missing.yaml"
  And catalog "e" is unreachable
  When I subscibe to "app"
  And I install extension "app"
  And I apply "absent.yaml"
  Then the subscriptions are:
    | chanel |
  And Subscripton "app" does not exist
Scenario: same
  When I subscribe to "app"
@olm:v9
Scenario: other
  Then nothing is installed
`, "features/b.feature", "Feature: f\nScenario: s\n  Wen I subscribe to \"a\"\n  Then nothing is installed")
	result := olmspec(t, "lint")
	want := []string{
		`a.feature:5: column "version"`, "a.feature:7: ", `a.feature:8: the scenario has no catalog "e"`, "a.feature:9: undefined step",
		"a.feature:10: this step has no meaning for @olm:v0", "a.feature:11: ", `a.feature:13: unknown column "chanel"`,
		`a.feature:14: unknown Kind "Subscripton"`, "a.feature:15: the scenario has no assertion", "a.feature:15: duplicate name",
		"a.feature:17: @olm:v9", "b.feature:3: misspelt keyword", "b.feature:4: warning: nothing is requested",
	}
	lines := strings.Split(strings.TrimSpace(result.withoutAsked()), "\n")
	if result.expect(t, 1); len(lines) != len(want) {
		t.Fatalf("%d faults, want %d:\n%s", len(lines), len(want), result.output)
	}
	for i, line := range lines {
		if !strings.HasPrefix(filepath.ToSlash(line), "features/"+want[i]) {
			t.Errorf("fault %d is %q, want %q", i, line, want[i])
		}
	}
}

func TestTheRegressionSuiteHasNoLintFault(t *testing.T) {
	olmspec(t, "lint", "../../features").expect(t, 0, "no faults")
}

func TestLintAcceptsWhatRuns(t *testing.T) {
	inFolderWith(t, "features/a.feature", `Feature: f
@olm:v1
Scenario: s
  Given a catalog "c" with bundles:
    | package | version |
    | app     | 1.0.0   |
  And I delete ClusterCatalog "c"
  And a catalog "c" with bundles:
    | package | version | provides                                                |
    | app     | 1.0.0   | example.com/v1/Subscription, example.com/v1/Deployments |
  When I install extension "app"
  Then Subscription "news" does not exist
  And Deployments "all" does not exist
`)
	olmspec(t, "run").expect(t, 0)
	olmspec(t, "lint").expect(t, 0)
}

func TestLintKnowsTheWordsOfOLM(t *testing.T) {
	for step, want := range map[string]string{
		`the CSV of "app" at "1.0.0" has phase "Complete"`:        `unknown CSV phase "Complete"`,
		`the install plan of "app" has phase "Succeeded"`:         `unknown install plan phase "Succeeded"`,
		`"app" is stuck because of "no-edges"`:                    `did you mean "no-edge"?`,
		"the subscriptions are:\n| state |\n| AtLatest |":         `unknown Subscription state "AtLatest"`,
		`subscription "app" has condition "Ready" "True"`:         `no Subscription has a condition "Ready"`,
		`InstallPlan "p" has no condition "Failed"`:               `no InstallPlan has a condition "Failed"`,
		`Deployment "d" has no condition "Availble"`:              `did you mean "Available"?`,
		`I set the policy of extension "app" to "SelfCertifed"`:   `did you mean "SelfCertified"?`,
		`I set the selector of extension "app" to "tier in gold"`: "bad selector",
	} {
		inFolderWith(t, "features/a.feature", "@olm:v0 @olm:v1\nFeature: f\nScenario: s\nThen "+step+"\nAnd nothing is installed")
		olmspec(t, "lint").expect(t, 1, want)
	}
}
