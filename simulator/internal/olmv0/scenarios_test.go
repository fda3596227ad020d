package olmv0_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// run runs the text of a feature. These tests are for what no passing scenario can show: refusals, and outcomes
// that hang on chance or that a real cluster never settles on.
func run(t *testing.T, feature string) []reports.Scenario {
	t.Helper()
	return runtest.Run(t, "Feature: test\n"+feature, runner.Options{}).Scenarios
}

func expectPass(t *testing.T, feature string) {
	t.Helper()
	runtest.MustPass(t, "Feature: test\n"+feature, runner.Options{})
}

func expectFailure(t *testing.T, steps string, cause reports.Cause, text string) {
	t.Helper()
	failure := run(t, "Scenario: test\n"+steps)[0].Failure
	if failure == nil {
		t.Fatal("the scenario passed")
	}
	if said := failure.Message + strings.Join(failure.Alternative, "\n"); failure.Cause != cause || !strings.Contains(said, text) {
		t.Errorf("want a failure of cause %q with %q, found %+v", cause, text, failure)
	}
}

func applying(yaml string) string { return "When I apply:\n\"\"\"\n" + yaml + "\n\"\"\"\n" }

func TestInvalidObjectsAreRefused(t *testing.T) {
	const v1alpha1 = "apiVersion: operators.coreos.com/v1alpha1, metadata: {name: x}, "
	for want, yaml := range map[string]string{
		"spec: Required value":                 v1alpha1 + "kind: Subscription",
		"spec.sourceNamespace: Required value": v1alpha1 + "kind: Subscription, spec: {name: a, source: b}",
		"spec.sourceType: Required value":      v1alpha1 + "kind: CatalogSource, spec: {image: a}",
		"spec.approved: Required value":        v1alpha1 + "kind: InstallPlan, spec: {approval: Manual, clusterServiceVersionNames: []}",
		"spec.installModes[0].supported: Required value": v1alpha1 +
			"kind: ClusterServiceVersion, spec: {displayName: a, install: {strategy: deployment}, installModes: [{type: AllNamespaces}]}",
		`spec.upgradeStrategy: Unsupported value: "Fast"`: "apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: x}, spec: {upgradeStrategy: Fast}",
		`spec.overrides[0].status: Unsupported value: "Yes"`: "apiVersion: operators.coreos.com/v2, kind: OperatorCondition, metadata: {name: x}, " +
			`spec: {overrides: [{type: Upgradeable, status: "Yes", reason: Why, message: ""}]}`,
	} {
		t.Run(want, func(t *testing.T) {
			expectFailure(t, applying("{"+yaml+"}")+"Then nothing is installed", reports.StepError, want)
		})
	}
}

const twoOperators = `
Given a catalog "main" with bundles:
  | package | version | provides            |
  | ledger  | 1.0.0   | example.com/v1/Book |
  | mailer  | 1.0.0   |                     |
`

func TestWhatIsNotSimulatedFailsItsStep(t *testing.T) {
	expectFailure(t, applying(`
{apiVersion: v1, kind: ConfigMap, metadata: {name: bundles}}
---
{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: old}, spec: {sourceType: configmap, configMap: bundles}}`)+`
Then nothing is installed`, reports.StepError, "catalogs in ConfigMaps are not simulated")
}

func TestSixWaitingPlansNeverSettle(t *testing.T) {
	table, subscribing := "| package | version |\n", ""
	for i := range 6 {
		table += fmt.Sprintf("| app%d | 1.0.0 |\n", i)
		subscribing += fmt.Sprintf("When I subscribe to \"app%d\" with manual approval\n", i)
	}
	expectFailure(t, "Given a catalog \"main\" with bundles:\n"+table+subscribing+"Then nothing is installed", reports.StepError, "never settles")
}

func TestEitherOfTwoSimultaneousClaimsCanWin(t *testing.T) {
	for loser, winner := range map[string]string{"main": "other", "other": "main"} {
		expectFailure(t, twoOperators+`
And catalog "main" is unreachable
And I subscribe to "ledger"
And I work in namespace "other"
And I subscribe to "ledger"
When catalog "main" is reachable again
And I work in namespace "`+loser+`"
Then "ledger" is installed at "1.0.0"`, reports.FalseClaim, "the first to claim its APIs: ledger.v1.0.0 in olmspec-"+winner)
	}
}

func TestAFailingPlanMayOrMayNotReachItsOtherBundles(t *testing.T) {
	for version, order := range map[string]string{"1.0.0": "before", "2.0.0": "after"} {
		expectFailure(t, twoOperators+`
And I subscribe to "ledger"
And I subscribe to "mailer"
When catalog "main" gains bundles:
  | package | version | replaces | provides            |
  | ledger  | 2.0.0   | 1.0.0    | example.com/v2/Book |
  | mailer  | 2.0.0   | 1.0.0    |                     |
Then "mailer" is installed at "`+version+`"`, reports.FalseClaim, "mailer.v2.0.0: "+order+" ledger.v2.0.0")
	}
}

func TestAWaitingSuccessorMayHaveEitherReason(t *testing.T) {
	for reason, order := range map[string]string{"RequirementsUnknown": "before", "RequirementsNotMet": "after"} {
		expectFailure(t, twoOperators+`
And "ledger" at "1.0.0" in catalog "main" never becomes ready
And I subscribe to "ledger"
When catalog "main" gains bundles:
  | package | version | replaces | provides            |
  | ledger  | 2.0.0   | 1.0.0    | example.com/v1/Book |
Then the CSV of "ledger" at "2.0.0" has phase "Pending" with reason "`+reason+`"`, reports.FalseClaim, order+" its plan has granted them")
	}
}

func TestCSVsThatFightOverADeploymentRestAsFailed(t *testing.T) {
	expectPass(t, "Scenario: test"+twoOperators+`
And "mailer" at "1.0.0" in catalog "main" has its CSV patched with:
  """
  spec:
    install:
      spec:
        deployments:
          - name: ledger
            spec:
              selector: {matchLabels: {app.kubernetes.io/name: ledger}}
              template: {metadata: {labels: {app.kubernetes.io/name: ledger}}, spec: {containers: [{name: operator, image: mailer}]}}
  """
And I subscribe to "ledger"
When I subscribe to "mailer"
Then the CSV of "ledger" at "1.0.0" has phase "Failed" with reason "ComponentUnhealthy"
And the CSV of "mailer" at "1.0.0" has phase "Failed" with reason "ComponentUnhealthy"
When I uninstall "mailer"
Then "ledger" is installed at "1.0.0"`)
}

func TestACatalogSourceWithoutContentCannotBeListed(t *testing.T) {
	expectPass(t, "Scenario: test"+twoOperators+applying(
		`{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: mine}, spec: {sourceType: grpc, image: catalog.invalid/mine}}`)+`
And I subscribe to "ledger"
Then resolution fails with "error using catalogsource ${NAMESPACE}/mine: failed to list bundles"`)
}

// inlineCatalog has one bundle without an image, whose CSV has the given apiVersion.
func inlineCatalog(apiVersion string) string {
	csv := `{"apiVersion": "` + apiVersion + `", "kind": "ClusterServiceVersion", "metadata": {"name": "app.v1.0.0"}, "spec": {"version": "1.0.0",
		"installModes": [{"type": "AllNamespaces", "supported": true}], "install": {"strategy": "deployment", "spec": {"deployments": []}}}}`
	return `
Given a catalog "main" with content:
  """
  {"schema": "olm.package", "name": "app", "defaultChannel": "stable"}
  {"schema": "olm.channel", "package": "app", "name": "stable", "entries": [{"name": "app.v1.0.0"}]}
  {"schema": "olm.bundle", "package": "app", "name": "app.v1.0.0", "properties": [
    {"type": "olm.package", "value": {"packageName": "app", "version": "1.0.0"}},
    {"type": "olm.bundle.object", "value": {"data": "` + base64.StdEncoding.EncodeToString([]byte(csv)) + `"}}]}
  """
When I subscribe to "app"
`
}

func TestInlineBundlesAreCheckedDuringResolution(t *testing.T) {
	expectPass(t, "Scenario: sound"+inlineCatalog("operators.coreos.com/v1alpha1")+`Then "app" is installed at "1.0.0"
Scenario: blank`+inlineCatalog("")+`Then resolution fails with "failed to turn bundle into steps: bundle CSV app.v1.0.0 missing APIVersion"`)
}

func TestAFoundPlanThatCannotBeRunSaysSo(t *testing.T) {
	finding := func(steps string) string {
		return `When OLM finds these objects:
"""
{apiVersion: operators.coreos.com/v1alpha1, kind: InstallPlan, metadata: {name: p}, spec: {approved: true}, status: {phase: Installing, plan: [` + steps + `]}}
"""
Then InstallPlan "p" matches:
"""
status: {phase: Installing}
"""`
	}
	expectPass(t, "Scenario: without steps\n"+finding(""))
	expectFailure(t, finding(`{resource: {kind: ConfigMap, manifest: "a: b"}}`), reports.StepError, "status.plan[0].resource.manifest: it is not a JSON object")
	result := run(t, "Scenario: without manifests\n"+finding(`{resolving: gone.v1, resource: {kind: ConfigMap}}`))[0]
	if result.Failure != nil || !strings.Contains(fmt.Sprint(result.Warnings), `"p" is not run`) {
		t.Errorf("failure %+v, warnings %v", result.Failure, result.Warnings)
	}
}
