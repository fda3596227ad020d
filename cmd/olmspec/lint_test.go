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
		"a.feature:17: @olm:v9", "b.feature:3: misspelt keyword",
	}
	lines := strings.Split(strings.TrimSpace(result.output), "\n")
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
