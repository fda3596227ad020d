package runner_test

import (
	"context"
	"strings"
	"testing"

	"github.com/cucumber/godog"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/runner"
)

func TestAnOwnStepThatDoesNotPassFailsItsScenario(t *testing.T) {
	options := runner.Options{Steps: func(sc *godog.ScenarioContext) {
		ownSteps(sc)
		sc.Step(`^it panics$`, func() { panic("on purpose") })
		sc.Step(`^it skips$`, func() error { return godog.ErrSkip })
		sc.Step(`^it is pending$`, func() error { return godog.ErrPending })
		sc.Step(`^resolution .*$`, func() {})
	}}
	for step, want := range map[string]string{
		"there are 5 subscriptions": "there are 0",
		"it panics":                 "on purpose",
		"it skips":                  "skip",
		"it is pending":             "pending",
		"it is unheard of":          "undefined step",
		"resolution succeeds":       "ambiguous",
	} {
		failure := runtest.Run(t, "Feature: f\nScenario: s\nThen "+step+"\nAnd nothing is installed", options).Scenarios[0].Failure
		if failure == nil || failure.Line != 3 || !strings.Contains(failure.Message, want) {
			t.Errorf("%s: failure = %+v, want %q", step, failure, want)
		}
	}
}

func TestOwnStepsGetArgumentsWithVariablesExpanded(t *testing.T) {
	var got []string
	runtest.MustPass(t, "Feature: f\nScenario: s\nThen I note \"${NAMESPACE}\":\n| ${NAMESPACE:other} |", runner.Options{Steps: func(sc *godog.ScenarioContext) {
		sc.Step(`^I note "(.*)":$`, func(text string, table *godog.Table) { got = []string{text, table.Rows[0].Cells[0].Value} })
	}})
	if strings.Join(got, " ") != "olmspec-main olmspec-other" {
		t.Errorf("the step got %v", got)
	}
}

func TestAnOwnStepKeepsATextThatCouldBeReworded(t *testing.T) {
	var got []string
	runtest.MustPass(t, `Feature: f
Scenario: s
Given the catalog "main" with the following bundles:
| package | version |
| app     | 1.0.0   |
When I subscribe to the "app" operator
Then "other" should be installed at "9.0.0"
And the operator "app" must be installed at "v1.0.0"`, runner.Options{Steps: func(sc *godog.ScenarioContext) {
		sc.Step(`^"([^"]*)" should be installed at "(.*)"$`, func(ctx context.Context, name, version string) error {
			got = []string{name, version}
			return runner.Do(ctx, `the resolution should succeed`)
		})
	}})
	if strings.Join(got, " ") != "other 9.0.0" {
		t.Errorf("the step got %v", got)
	}
}

func TestAnOwnStepKeepsATextThatANewerStepMatches(t *testing.T) {
	var got []string
	runtest.MustPass(t, `Feature: f
Scenario: s
Given a catalog "main" with bundles:
| package | version |
| app     | 1.0.0   |
When I install "app"
Then "other" is installed
And "app" is installed at "1.0.0"
And "app" is installed at the head`, runner.Options{Steps: func(sc *godog.ScenarioContext) {
		sc.Step(`^I install "(.*)"$`, func(ctx context.Context, name string) error { return runner.Do(ctx, `I subscribe to "`+name+`"`) })
		sc.Step(`^"(.*)" is installed( at the head)?$`, func(name, _ string) { got = append(got, name) })
	}})
	if strings.Join(got, " ") != "other app" {
		t.Errorf("the step got %v", got)
	}
}
