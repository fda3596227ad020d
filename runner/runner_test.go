package runner_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

const twoProviders = `Feature: f
Background:
  Given a catalog "one" with bundles:
    | package | version | provides              | requires              |
    | app     | 1.0.0   |                       | example.com/v1/Widget |
    | first   | 1.0.0   | example.com/v1/Widget |                       |
  And a catalog "two" with bundles:
    | package | version | provides              |
    | second  | 1.0.0   | example.com/v1/Widget |
`

func TestAScenarioPassesOnlyIfEveryAlternativeDoes(t *testing.T) {
	results := runtest.Run(t, twoProviders+`
@variant:arbitrary-catalog-order
Scenario: true either way
  When I subscribe to "app"
  Then "app" is installed at "1.0.0"
@variant:arbitrary-catalog-order
Scenario: true one way
  When I subscribe to "app"
  Then "first" is installed at "1.0.0"
`, runner.Options{})
	if either := results.Scenarios[0]; either.Status != reports.Passed || either.Alternatives < 2 {
		t.Errorf("%s in %d alternatives, want passed in several", either.Status, either.Alternatives)
	}
	if failure := results.Scenarios[1].Failure; failure == nil || !strings.Contains(fmt.Sprint(failure.Alternative), "two") {
		t.Errorf("the failure does not name the alternative: %+v", failure)
	}
}

// OLM resolves again when a catalog changes, and may then take the upgrade that it skipped before.
func TestChanceHasItsSayInEveryStep(t *testing.T) {
	results := runtest.Run(t, `Feature: f
Scenario: a skipped upgrade comes later
  Given a catalog "main" with bundles:
    | package | version | replaces | requires             |
    | app     | 1.0.0   |          |                      |
    | app     | 2.0.0   | 1.0.0    | db <3.0.0; db >2.0.0 |
    | db      | 1.0.0   |          |                      |
    | db      | 2.0.0   | 1.0.0    |                      |
    | db      | 3.0.0   | 2.0.0    |                      |
    | db      | 4.0.0   | 3.0.0    |                      |
    | theme   | 1.0.0   |          |                      |
    | theme   | 2.0.0   | 1.0.0    |                      |
  And I subscribe to "app"
  And I subscribe to "theme"
  When catalog "main" has priority 1
  Then the installed bundles are unchanged
`, runner.Options{})
	if failure := results.Scenarios[0].Failure; failure == nil || !strings.Contains(failure.Message, "the installed bundles changed") {
		t.Errorf("want a change in some alternative, got %+v", failure)
	}
}

func TestProvingNeedsAFailingAssertion(t *testing.T) {
	feature := twoProviders + `
@catches:arbitrary-catalog-order
Scenario: catches it
  When I subscribe to "app"
  Then "first" is installed at "1.0.0"
@catches:arbitrary-catalog-order
Scenario: blind to it
  When I subscribe to "app"
  Then "app" is installed at "1.0.0"
@catches:arbitrary-catalog-order
Scenario: only stumbles over it
  When I subscribe to "app"
  And I uninstall "first"
  Then "app" is installed at "1.0.0"
`
	runtest.MustPass(t, feature, runner.Options{})
	results := runtest.Run(t, feature, runner.Options{Prove: true})
	if first := results.Scenarios[0]; first.Status != reports.Passed || len(first.Caught) != 1 {
		t.Errorf("%s, and caught %v", first.Status, first.Caught)
	}
	for _, scenario := range results.Scenarios[1:] {
		if scenario.Failure == nil || scenario.Failure.Cause != reports.NotCaught {
			t.Errorf("%s: failure = %+v", scenario.Name, scenario.Failure)
		}
	}
}

func TestSelection(t *testing.T) {
	feature := `Feature: f
Scenario: plain
  Then nothing is installed
@olm:v0 @olm:v1 @slow
Scenario: both
  Then nothing is installed
`
	for want, options := range map[string]runner.Options{
		"plain/v0 both/v0 both/v1 ":      {},
		"plain/2023-04 both/v0 both/v1 ": {OLM: "2023-04"},
		"plain/v0 ":                      {Tags: "@olm:v0 and not @slow"},
		"both/v0 both/v1 ":               {Name: "^bo"},
	} {
		got := ""
		for _, scenario := range runtest.Run(t, feature, options).Scenarios {
			got += scenario.Name + "/" + scenario.API + " "
		}
		if got != want {
			t.Errorf("ran %q, want %q", got, want)
		}
	}
}

func TestFailFastSkipsTheRestWithAReason(t *testing.T) {
	results := runtest.Run(t, "Feature: f\nScenario: a\nThen resolution fails\nScenario: b\nThen nothing is installed", runner.Options{FailFast: true, Jobs: 1})
	if rest := results.Scenarios[1]; rest.Status != reports.Skipped || !strings.Contains(rest.SkipReason, "an earlier scenario failed") {
		t.Errorf("%s: %q", rest.Status, rest.SkipReason)
	}
}

// Scenarios that share every name and differ in every version would see each other's state, if any were shared.
func TestJobsChangeNoResult(t *testing.T) {
	feature := `Feature: f
@olm:v0 @olm:v1 @olm:2023-10
Scenario Outline: s
  Given a catalog "main" with bundles:
    | package | version | replaces | provides              |
    | app     | <n>.0.0 |          | example.com/v1/Widget |
    | app     | <n>.1.0 | <n>.0.0  | example.com/v1/Widget |
  When I follow "app" starting at "<n>.0.0"
  Then "app" went through "<n>.0.0, <n>.1.0"
Examples:
  | n |
`
	for n := range 100 {
		feature += fmt.Sprintf("  | %d |\n", n)
	}
	alone := runtest.Run(t, feature, runner.Options{Jobs: 1, Timelines: true})
	together := runtest.Run(t, feature, runner.Options{Jobs: 8, Timelines: true})
	if together.Count(reports.Passed) != 300 {
		t.Error(runtest.Text(t, together))
	}
	unrepeatable := cmp.Options{cmpopts.IgnoreFields(reports.Scenario{}, "File", "Duration"), cmpopts.IgnoreFields(reports.Step{}, "Duration")}
	if diff := cmp.Diff(alone.Scenarios, together.Scenarios, unrepeatable); diff != "" {
		t.Error(diff)
	}
}

type brokenBackend struct{ cluster.Backend }

func (brokenBackend) OLMVersion(context.Context, cluster.API) (string, error) { return "", nil }

func (brokenBackend) Open(context.Context, cluster.Options) (cluster.Cluster, error) {
	return nil, fmt.Errorf("no engine")
}

func TestAnUnusableBackEndEndsTheRun(t *testing.T) {
	results, err := runner.Run(t.Context(), runner.Options{
		Paths:    []string{runtest.Write(t, "Feature: f\nScenario: a\nThen nothing is installed")},
		Backends: []runner.Backend{{Name: "kind", Backend: brokenBackend{}}},
	})
	if err == nil || err.Error() != "back end kind: no engine" || results.Count(reports.Passed) != 0 {
		t.Errorf("error = %v", err)
	}
}
