package runner_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

const withVariables = `Feature: f
Scenario: s
Given the cluster is OpenShift "${OCP}"
And a catalog "main" with bundles:
| package | version    | channel    |
| app     | ${VERSION} | ${CHANNEL} |
When I subscribe to "app" on channel "${CHANNEL}"
Then "app" is installed at "${VERSION}"
And Subscription "app" matches:
"""
spec: {channel: '${CHANNEL}'}
metadata: {namespace: "${NAMESPACE}"}
"""
`

func TestValuesFillVariablesAndStayText(t *testing.T) {
	// Expanded again, the channel would be a fault.
	values := map[string]string{"OCP": "4.21", "VERSION": "1.2.3", "CHANNEL": `a" ${IMAGE:x} ${OCP}`}
	results := runtest.Run(t, withVariables, runner.Options{Values: values, Strict: true})
	if results.Count(reports.Passed) != 1 || !slices.Equal(results.Asked.Platforms, []string{"openshift:4.21"}) || !slices.Contains(results.Flags, "OCP=4.21") {
		t.Errorf("flags %q:\n%s", results.Flags, runtest.Text(t, results))
	}
}

func TestLintNamesEachUnsetVariable(t *testing.T) {
	options := runner.Options{Paths: []string{runtest.Write(t, withVariables)}, Values: map[string]string{"VERSION": "1.2.3", "CHANEL": "a"}}
	_, faults, err := runner.Lint(t.Context(), options)
	for _, want := range []string{":3: ${OCP} is not set; give it a value with --set OCP=VALUE", `:6: ${CHANNEL} is not set; did you mean "CHANEL"?`} {
		if err != nil || !strings.Contains(strings.Join(faults, "\n"), want) {
			t.Errorf("faults = %q, error = %v; want %s", faults, err, want)
		}
	}
}

func TestLintDoesNotMissThePackagesOfACatalogWithAnUnsetPath(t *testing.T) {
	path := runtest.Write(t, `Feature: f
Scenario: s
Given a catalog "main" from "${CATALOG}"
When I publish "app" at "2.0.0"
Then nothing is installed`)
	if _, faults, err := runner.Lint(t.Context(), runner.Options{Paths: []string{path}}); err != nil || len(faults) != 1 {
		t.Errorf("faults = %q, error = %v; want only that of the variable", faults, err)
	}
}

func TestShardsWithOtherValuesAreOfAnotherRun(t *testing.T) {
	digest := func(channel string) string {
		values := map[string]string{"OCP": "4.21", "VERSION": "1.2.3", "CHANNEL": channel}
		return runtest.Run(t, withVariables, runner.Options{Values: values, Shard: "1/2"}).Shard.Run
	}
	if digest("a") == digest("b") {
		t.Error("the digest leaves out the values")
	}
}

func TestBadValuesAreRefused(t *testing.T) {
	for _, values := range []map[string]string{{"NAMESPACE": "a"}, {"a b": "c"}, {"": "c"}, {"A": "b\nc"}} {
		if _, err := runner.Run(t.Context(), runner.Options{Paths: []string{runtest.Write(t, withVariables)}, Values: values}); err == nil {
			t.Errorf("%q was accepted", values)
		}
	}
}

func TestAReleasedStepTakesAnUnsetNameAsTextInARunThatSetsNone(t *testing.T) {
	const feature = `Feature: f
Scenario: s
Given a catalog "main" with bundles:
| package | version | channel |
| app     | 1.0.0   | ${CH}   |
When I subscribe to "app" on channel "${CH}"
Then "app" is installed at "1.0.0"`
	results := runtest.Run(t, feature, runner.Options{})
	if report := runtest.Text(t, results); results.Count(reports.Passed) != 1 || !strings.Contains(report, "${CH} is not set") {
		t.Errorf("want a pass with a warning:\n%s", report)
	}
	if runtest.Run(t, feature, runner.Options{Values: map[string]string{"OTHER": "a"}}).Count(reports.Failed) != 1 {
		t.Error("it passes in a run that sets another name")
	}
}
