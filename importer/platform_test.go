package importer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/importer"
)

const latheCatalog = `{"schema": "olm.package", "name": "lathe", "defaultChannel": "stable"}
{"schema": "olm.channel", "package": "lathe", "name": "stable", "entries": [{"name": "lathe.v1.0.0"}]}
{"schema": "olm.bundle", "package": "lathe", "name": "lathe.v1.0.0", "image": "example.com/lathe:1", "properties": [
  {"type": "olm.package", "value": {"packageName": "lathe", "version": "1.0.0"}},
  {"type": "olm.maxOpenShiftVersion", "value": "4.22"},
  {"type": "olm.csv.metadata", "value": {"installModes": [{"type": "SingleNamespace", "supported": true}]}}]}`

// latheDump takes the namespace of the global catalogs, and a message of the CSV's status.
const latheDump = `apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata: {name: shop, namespace: %[1]s}
spec: {sourceType: grpc, image: example.com/shop:1}
status: {connectionState: {lastObservedState: READY}}
---
apiVersion: operators.coreos.com/v1
kind: OperatorGroup
metadata: {name: all, namespace: tools}
---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: lathe, namespace: tools}
spec: {name: lathe, channel: stable, source: shop, sourceNamespace: %[1]s}
status: {state: AtLatestKnown, currentCSV: lathe.v1.0.0, installedCSV: lathe.v1.0.0}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata:
  name: lathe.v1.0.0
  namespace: tools
  annotations:
    operatorframework.io/properties: '{"properties": [{"type": "olm.package", "value": {"packageName": "lathe", "version": "1.0.0"}}, {"type": "olm.maxOpenShiftVersion", "value": "4.22"}]}'
spec: {version: 1.0.0, minKubeVersion: 1.35.0, installModes: [{type: AllNamespaces, supported: true}], install: {strategy: deployment}}
status: {phase: Succeeded, reason: InstallSucceeded, requirementStatus: [{status: Present, message: %[2]q}]}
`

func importLathe(t *testing.T, platform string, files map[string]string) (report *importer.Report, scenario string) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		write(t, filepath.Join(dir, "dump", name), text)
	}
	report, err := importer.Import(t.Context(), importer.Options{
		Dumps: []string{filepath.Join(dir, "dump")}, Out: filepath.Join(dir, "out"), Platform: platform,
		Catalogs: map[string]string{"shop": write(t, filepath.Join(dir, "shop.json"), latheCatalog)},
	})
	if err != nil {
		t.Fatal(err)
	}
	return report, string(must(os.ReadFile(report.Diagnoses[0].Files[0])))
}

func TestThePlatformComesFromTheDump(t *testing.T) {
	const marketplace, noted = "openshift-marketplace", "CSV minKubeVersion (1.35.0) less than server version (v1.36.2+k3s1)"
	for _, test := range []struct{ namespace, message, version, named, step, says string }{
		{marketplace, "", "4.22.3", "", `OpenShift "4.22"`, "blocks the upgrade from OpenShift 4.22"},
		{marketplace, "", "5.7.0", "", `OpenShift "5.0"`, "runs OpenShift 5.7, which is not known"},
		{marketplace, noted, "", "", `OpenShift "4.23"`, "on OpenShift 4.23"},
		{marketplace, "", "", "", `OpenShift "4.22"`, "OpenShift 4.22 is a guess"},
		{"olm", noted, "", "", `Kubernetes "1.36.2"`, "on Kubernetes 1.36.2"},
		{"olm", "", "", "", `Kubernetes "1.35"`, "Kubernetes 1.35 is a guess"},
		{marketplace, "", "4.22.3", "kubernetes:1.36", `Kubernetes "1.36"`, "on Kubernetes 1.36"},
	} {
		files := map[string]string{"olm.yaml": fmt.Sprintf(latheDump, test.namespace, test.message)}
		if test.version != "" {
			files["cluster-scoped-resources/config.openshift.io/clusterversions/version.yaml"] =
				"{apiVersion: config.openshift.io/v1, kind: ClusterVersion, status: {desired: {version: " + test.version + "}}}"
		}
		report, scenario := importLathe(t, test.named, files)
		if report.Diagnoses[0].Verdict != importer.Reproduced || !strings.Contains(report.String(), test.says) || !strings.Contains(scenario, "Given the cluster is "+test.step) {
			t.Errorf("%+v:\n%s\n%s", test, report, scenario)
		}
	}
}

func TestAWatchedNamespaceSwitchesItsGateOn(t *testing.T) {
	report, scenario := importLathe(t, "openshift:4.22", map[string]string{"olm.yaml": `apiVersion: olm.operatorframework.io/v1
kind: ClusterCatalog
metadata: {name: shop}
spec: {source: {type: Image, image: {ref: "example.com/shop:1"}}}
status: {conditions: [{type: Serving, status: "True", reason: Available}]}
---
apiVersion: olm.operatorframework.io/v1
kind: ClusterExtension
metadata: {name: lathe}
spec:
  namespace: tools
  source: {sourceType: Catalog, catalog: {packageName: lathe}}
  config: {configType: Inline, inline: {watchNamespace: works, deploymentConfig: {env: [{name: KEY, value: private}]}}}
status:
  install: {bundle: {name: lathe.v1.0.0, version: 1.0.0}}
  conditions: [{type: Installed, status: "True", reason: Succeeded}, {type: Progressing, status: "True", reason: Succeeded}]
`})
	objects := string(must(os.ReadFile(report.Diagnoses[0].Files[1])))
	if report.Diagnoses[0].Verdict != importer.Reproduced || !strings.Contains(scenario, "@gate:SingleOwnNamespaceInstallSupport") || strings.Contains(objects, "private") {
		t.Errorf("%s\n%s\n%s", report, scenario, objects)
	}
	if !strings.Contains(report.String(), "blocks the upgrade from OpenShift 4.22") {
		t.Errorf("the extension's limit is not noted:\n%s", report)
	}
}
