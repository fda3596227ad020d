package runner_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/cluster/ability"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
	"github.com/olmspec/olmspec/simulator"
)

const needsKubernetes135 = `Feature: f
Background:
  Given a catalog "main" with bundles:
    | package | version |
    | lathe   | 1.0.0   |
  And "lathe" at "1.0.0" in catalog "main" has its CSV patched with:
    """
    spec: {minKubeVersion: 1.35.2}
    """
`

func latheScenario(tags, given string) string {
	return fmt.Sprintf("%s%s\nScenario: s\n%s\nWhen I follow \"lathe\"\nThen \"lathe\" is installed at \"1.0.0\"\n", needsKubernetes135, tags, given)
}

func TestAScenariosPlatformComesBeforeTheOption(t *testing.T) {
	options := runner.Options{Platform: "openshift:4.22"}
	results := runtest.Run(t, latheScenario("", ""), options)
	if results.Count(reports.Passed) != 1 || !slices.Equal(results.Asked.Platforms, []string{"openshift:4.22"}) || !slices.Contains(results.Flags, "openshift:4.22") {
		t.Errorf("%+v, asked %+v, flags %q", results.Scenarios[0].Failure, results.Asked, results.Flags)
	}
	failure := runtest.Run(t, latheScenario("", `Given the cluster is Kubernetes "1.35.1"`), options).Scenarios[0].Failure
	if got := fmt.Sprint(failure); !strings.Contains(got, "use --platform kubernetes:1.35,") {
		t.Errorf("the failure names no platform: %s", got)
	}
}

func TestPlatformStepsRefuseWhatCannotBe(t *testing.T) {
	for steps, want := range map[string]string{
		`Given the cluster is OpenShift "4.2"`:                                                                 "OpenShift 4.2 is not known",
		"Given I follow \"lathe\"\nAnd the cluster is OpenShift \"4.22\"":                                      "has to come before the first Subscription",
		`Then the cluster can be upgraded`:                                                                     "only OpenShift lets an operator block its upgrade",
		`When I upgrade the cluster to OpenShift "4.22"`:                                                       "Kubernetes 1.34 cannot be upgraded to OpenShift 4.22",
		`Given the cluster serves "ServiceMonitor"`:                                                            "is not group/version/Kind",
		`Given the cluster serves "policy/v1beta1/PodDisruptionBudget"`:                                        "The last release that does is Kubernetes 1.24",
		`Given the cluster serves "monitoring.coreos.com/v1/servicemonitors"`:                                  "is not group/version/Kind",
		"When I upgrade the cluster to Kubernetes \"1.35\"\nThen the cluster is Kubernetes \"1.36\"":           "the cluster is Kubernetes 1.35",
		"When I apply:\n\"\"\"\n{apiVersion: route.openshift.io/v1, kind: Route, metadata: {name: r}}\n\"\"\"": "OpenShift 4.21 does",
		`Given the cluster is OpenShift "4.21"
And "lathe" at "1.0.0" in catalog "main" has property "olm.maxOpenShiftVersion":
"""
4.21
"""
And I follow "lathe"
When I upgrade the cluster to OpenShift "4.22"`: "the cluster upgrade is blocked at OpenShift 4.21: lathe.v1.0.0 has olm.maxOpenShiftVersion 4.21",
	} {
		if failure := runtest.Run(t, latheScenario("", steps), runner.Options{}).Scenarios[0].Failure; failure == nil || !strings.Contains(failure.Message, want) {
			t.Errorf("%s\n got %+v\nwant %s", steps, failure, want)
		}
	}
}

// surveyed is a simulator that passes for a real back end, and is always on the platform that it reports.
type surveyed struct {
	simulator.Backend
	survey ability.Survey
	olm    string
}

func (b surveyed) Survey(context.Context, cluster.API) (ability.Survey, error) { return b.survey, nil }

func (b surveyed) OLMVersion(context.Context, cluster.API) (string, error) { return b.olm, nil }

func (b surveyed) Open(ctx context.Context, options cluster.Options) (cluster.Cluster, error) {
	options.Platform = b.survey.Platform
	return b.Backend.Open(ctx, options)
}

func TestARealBackEndRunsWhatItCanAndSaysWhyNotTheRest(t *testing.T) {
	plain, _ := platform.Found("v1.35.4", "")
	openShift, _ := platform.Found("v1.35.4", "4.22.1")
	own, borrowed := ability.Survey{Platform: plain}, ability.Survey{Platform: plain, Borrowed: true, Gates: gate.Set{gate.SingleOwnNamespace}}
	for _, test := range []struct {
		survey                 ability.Survey
		olm, tags, given, skip string
	}{
		{survey: own},
		{survey: own, given: `Given the cluster is Kubernetes "1.35"`},
		{survey: own, given: `Given the cluster is OpenShift "4.22"`},
		{survey: ability.Survey{Platform: openShift, Borrowed: true}, given: `Given the cluster is OpenShift "4.22"`},
		{survey: borrowed, tags: "@olm:v1 @gate:SingleOwnNamespaceInstallSupport"},
		{survey: own, given: `Given the cluster is Kubernetes "1.36"`, skip: "real runs Kubernetes 1.35.4, and the scenario needs Kubernetes 1.36"},
		{survey: own, given: `Given the cluster is Kubernetes "1.35.3"`, skip: "needs Kubernetes 1.35.3"},
		{survey: own, given: `Given the cluster is OpenShift "4.23"`, skip: "needs OpenShift 4.23, which has Kubernetes 1.36"},
		{survey: borrowed, given: `Given the cluster is OpenShift "4.22"`, skip: "needs OpenShift 4.22"},
		{survey: ability.Survey{Platform: openShift, Borrowed: true}, given: `Given the cluster is Kubernetes "1.35"`, skip: "real runs OpenShift 4.22"},
		{survey: own, given: `When I upgrade the cluster to Kubernetes "1.36"`, skip: "on the simulator only"},
		{survey: own, tags: "@olm:v1", given: `Given the cluster is OpenShift "4.17"`, skip: "OpenShift 4.17 has no OLM v1"},
		{survey: own, olm: "1.5.1", tags: "@olm:v1 @gate:DeploymentConfig", skip: "@gate:DeploymentConfig needs 1.9.0, and real runs 1.5.1"},
		{survey: borrowed, tags: "@olm:v1 @gate:DeploymentConfig", skip: "real has the gate DeploymentConfig off"},
	} {
		backends := []runner.Backend{runner.Simulator(), {Name: "real", Backend: surveyed{survey: test.survey, olm: test.olm}}}
		got := runtest.Run(t, latheScenario(test.tags, test.given), runner.Options{Backends: backends}).Scenarios[0]
		if got.Failure != nil || (got.SkipReason == "") != (test.skip == "") || !strings.Contains(got.SkipReason, test.skip) {
			t.Errorf("%+v: skipped for %q, failure %+v", test, got.SkipReason, got.Failure)
		}
	}
}

func TestGateTagsAreChecked(t *testing.T) {
	for tags, want := range map[string]string{
		"@olm:v1 @gate:DeploymentConfigs": `did you mean "DeploymentConfig"?`,
		"@olm:v1 @gates:DeploymentConfig": `did you mean "@gate:DeploymentConfig"?`,
		"@gate:DeploymentConfig":          "no meaning for @olm:v0",
	} {
		_, err := runner.Run(t.Context(), runner.Options{Paths: []string{runtest.Write(t, latheScenario(tags, ""))}})
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", tags, err)
		}
	}
}

func TestAUsersOwnGateTagStillRuns(t *testing.T) {
	for tags, warnings := range map[string]int{"@gate:release @gate=ci": 0, "@olm:v1 @gate:BoxcutterRuntime": 1} {
		results, err := runner.Run(t.Context(), runner.Options{Platform: "kubernetes:1.36", Paths: []string{runtest.Write(t, latheScenario(tags, ""))}})
		if err != nil {
			t.Fatalf("%s: %v", tags, err)
		}
		if got := results.Scenarios[0]; got.Failure != nil || len(got.Warnings) != warnings {
			t.Errorf("%s: failure %+v, warnings %v", tags, got.Failure, got.Warnings)
		}
	}
}
