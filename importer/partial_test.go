package importer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/importer"
)

// subscription is wiki's, with the given fields of its status.
func subscription(status string) string {
	return `apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: wiki, namespace: docs}
spec: {name: wiki, channel: stable, source: shop, sourceNamespace: market}
status: {catalogHealth: [{catalogSourceRef: {name: shop, namespace: market}}], ` + status + "}\n"
}

func plan(name, status string) string {
	return "---\n{apiVersion: operators.coreos.com/v1alpha1, kind: InstallPlan, metadata: {name: " + name + ", namespace: docs}, status: {" + status + "}}\n"
}

func unreferenced(csv string) string {
	return `{type: ResolutionFailed, status: "True", reason: ConstraintsNotSatisfiable, message: 'constraints not satisfiable: subscription wiki exists, ` +
		`clusterserviceversion ` + csv + ` exists and is not referenced by a subscription'}`
}

const (
	atSecond   = "state: AtLatestKnown, installedCSV: wiki.v1.1.0, currentCSV: wiki.v1.1.0, installPlanRef: {name: install-b}, "
	atFirst    = "state: AtLatestKnown, installedCSV: wiki.v1.0.0, currentCSV: wiki.v1.0.0, "
	waiting    = "state: UpgradePending, installedCSV: wiki.v1.0.0, currentCSV: wiki.v1.1.0, installPlanRef: {name: install-b}, "
	workingCSV = `---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: wiki.v1.1.0, namespace: docs, annotations: {olm.operatorGroup: theirs, olm.operatorNamespace: docs, olm.targetNamespaces: docs}}
spec: {version: 1.1.0, install: {strategy: deployment}, installModes: [{type: OwnNamespace, supported: true}]}
status: {phase: Succeeded, reason: InstallSucceeded}
`
	groupElsewhere = "---\n{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: other, namespace: other}}\n"
)

var twoVersions = []catalogs.Row{{Package: "wiki", Version: "1.0.0"}, {Package: "wiki", Version: "1.1.0", Replaces: "1.0.0"}}

func TestAHealthyNamespaceGetsNoAdviceWhateverWasLeftOut(t *testing.T) {
	for assumption, dump := range map[string]string{
		`group "theirs", which wiki.v1.1.0 names, is taken to exist`:           subscription(atSecond) + workingCSV,
		"some OperatorGroup in this namespace":                                 subscription(atSecond) + workingCSV + groupElsewhere,
		`wiki.v1.1.0, which Subscription "wiki" names, is taken to be working`: subscription(atSecond),
		"some OperatorGroup in this namespace, so one is assumed":              subscription(atSecond) + groupElsewhere,
		"some ClusterServiceVersion in this namespace":                         subscription(atSecond) + strings.ReplaceAll(workingCSV, "docs", "other"),
		`group "theirs"`:          subscription(atSecond) + workingCSV + plan("install-a", "phase: Failed, message: no operator group found"),
		"which wiki.v1.1.0 names": subscription(atSecond) + strings.TrimPrefix(workingCSV, "---\n") + "apiVersion: v1\nkind: ConfigMap\n",
		"none or several: kubectl get operatorgroups -n docs": subscription(""),
	} {
		d := mustImport(t, dumpOf(t, dump, twoVersions...))
		if expectText(t, textOf(d), assumption); len(d.Problems) > 0 || d.Verdict != importer.CannotTell {
			t.Error(textOf(d))
		}
	}
}

func TestAGroupIsCreatedWhereThereIsKnownToBeNone(t *testing.T) {
	expectText(t, textOf(mustImport(t, dumpOf(t, subscription("")+groupElsewhere, twoVersions...))), "create an OperatorGroup")
}

func TestAVersionThatNoCatalogHasIsTakenFromItsName(t *testing.T) {
	d := mustImport(t, dumpOf(t, subscription(atFirst), catalogs.Row{Package: "wiki", Version: "3.0.0"}))
	expectText(t, textOf(d), "at the version in its name", "(no-edge)")
}

func TestConditionsAloneNameTheFirstCause(t *testing.T) {
	const planFailure = `{type: InstallPlanFailed, status: "True", message: 'spec.size: Invalid value'}`
	for name, c := range map[string]struct{ dump, says, never string }{
		"an orphan": {subscription("conditions: [" + unreferenced("wiki.v1.1.0") + "]"), "the CSV wiki.v1.1.0 belongs to no Subscription", "kubectl delete"},
		"a failed plan": {subscription(atSecond + "conditions: [" + planFailure + ", " + unreferenced("wiki.v1.0.0") + "]"),
			"spec.size: Invalid value", "belongs to no Subscription"},
		"an unfinished upgrade": {subscription(atSecond + "conditions: [" + unreferenced("wiki.v1.0.0") + "]"), "not done replacing wiki.v1.0.0", "belongs to no Subscription"},
		"unpacking": {subscription(atFirst + `conditions: [{type: BundleUnpackFailed, status: "True", message: DeadlineExceeded}]`),
			"kubectl get jobs -n market", "uninstall"},
		"an approval": {subscription(waiting + `conditions: [{type: InstallPlanPending, status: "True", reason: RequiresApproval}]`),
			`waits for the approval of InstallPlan "install-b"`, "no longer exists"},
		"an approval, beside another plan": {subscription(waiting+`conditions: [{type: InstallPlanPending, status: "True", reason: RequiresApproval}]`) +
			plan("install-a", "phase: Complete"), `waits for the approval of InstallPlan "install-b"`, "no longer exists"},
		"a lost plan": {subscription(waiting + `conditions: [{type: InstallPlanMissing, status: "True"}]`), "no longer exists", "it is not known"},
		"several groups": {subscription(waiting + `conditions: [{type: InstallPlanPending, status: "True", message: more than one operator group(s)}]`),
			"has several OperatorGroups", "one is assumed"},
		"an orphan, beside another's failure": {subscription("conditions: ["+unreferenced("wiki.v1.1.0")+"]") + workingCSV +
			strings.NewReplacer("wiki", "blog", "phase: Succeeded, reason: InstallSucceeded", "phase: Failed, reason: InstallCheckFailed").Replace(workingCSV),
			"the CSV wiki.v1.1.0 belongs to no Subscription", "kubectl get jobs"},
		"a catalog's error": {subscription(`conditions: [{type: ResolutionFailed, status: "True", reason: ErrorPreventedResolution, message: connection refused}]`),
			"connection refused", "kubectl get jobs"},
		"a plan's unpacking by itself": {plan("install-b", "phase: Failed, message: Bundle unpacking failed, bundleLookups: [{catalogSourceRef: {namespace: market}}]"),
			"kubectl get jobs -n market", "lacks the CRDs"},
		"a plan by itself": {`{apiVersion: operators.coreos.com/v1alpha1, kind: InstallPlan, metadata: {name: install-b, namespace: docs},
  spec: {clusterServiceVersionNames: [wiki.v1.1.0]}, status: {phase: Failed, message: 'spec.size: Invalid value'}}`, "spec.size: Invalid value", "kubectl delete"},
		"a CSV by itself": {strings.Replace(workingCSV, "phase: Succeeded, reason: InstallSucceeded", "phase: Failed, reason: NoOperatorGroup", 1), "no OperatorGroup", "kubectl delete"},
		"an extension":    {failingExtension("", `error for resolved bundle "wiki.v1.1.0": a field was removed`), "a field was removed", "no catalog has"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, supplied := range []bool{true, false} {
				options := dumpOf(t, "$ oc get -n docs -o yaml things\n"+c.dump+"\n$ \n", twoVersions...)
				if !supplied {
					options.Catalogs = nil
				}
				report, err := importer.Import(t.Context(), options)
				if wanted := supplied && !strings.Contains(name, "by itself"); (err == nil) != wanted || report == nil {
					t.Fatalf("with the catalog supplied: %t; the error is %v, and the report is %v", supplied, err, report)
				}
				if expectText(t, report.String(), c.says); strings.Contains(report.String(), c.never) {
					t.Errorf("it says %q:\n%s", c.never, report)
				}
			}
		})
	}
}

func TestAPlanThatWasNotCollectedIsNotCalledMissing(t *testing.T) {
	report := must(importer.Import(t.Context(), dumpOf(t, subscription(waiting), twoVersions...)))
	if expectText(t, report.String(), "it is not known whether the plan"); len(report.Diagnoses[0].Problems) > 0 {
		t.Error(report)
	}
}

func TestPasswordsInMessagesAreNeitherShownNorWritten(t *testing.T) {
	d := mustImport(t, sample(t, "subscription wiki exists,", "cannot reach postgres://me:private-value@db,"))
	texts := []string{textOf(d)}
	for _, path := range d.Files {
		texts = append(texts, string(must(os.ReadFile(path))))
	}
	if all := strings.Join(texts, "\n"); strings.Contains(all, "private-value") || !strings.Contains(all, "postgres://me:xxxxx@db") {
		t.Error(all)
	}
}

func TestAnImportThatCannotWriteLeavesNoFolder(t *testing.T) {
	options := sample(t)
	parent := options.Out
	options.Out = filepath.Join(parent, strings.Repeat("x", 300))
	if _, err := importer.Import(t.Context(), options); err == nil {
		t.Fatal("the name is too long for a folder, and there is no error")
	}
	if _, err := os.Stat(parent); err == nil {
		t.Errorf("%s was left behind", parent)
	}
}
