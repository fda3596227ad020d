package importer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/importer"
	"github.com/olmspec/olmspec/runner"
	"github.com/olmspec/olmspec/simulator"
)

// sample is the manual's dump, with pairs of old and new text replaced in it.
func sample(t *testing.T, edits ...string) importer.Options {
	t.Helper()
	text, dir := string(must(os.ReadFile("../fixtures/dumps/cluster.yaml"))), t.TempDir()
	return importer.Options{
		Dumps:    []string{write(t, filepath.Join(dir, "dump.yaml"), strings.NewReplacer(edits...).Replace(text))},
		Catalogs: map[string]string{"shop": "../fixtures/dumps/shop.json"},
		Out:      filepath.Join(dir, "out"),
	}
}

// beforeEnd is an edit that adds an item to the sample.
func beforeEnd(item string) []string { return []string{"kind: List", "- " + item + "\nkind: List"} }

func expectText(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func TestVerdictsAndWarnings(t *testing.T) {
	for name, c := range map[string]struct {
		edits   []string
		verdict importer.Verdict
		says    string
	}{
		"another global namespace": {[]string{"openshift-marketplace", "elsewhere", "    currentCSV:",
			"    catalogHealth: [{catalogSourceRef: {name: shop, namespace: elsewhere}, healthy: true}]\n    currentCSV:"}, importer.Reproduced, "global catalogs in elsewhere"},
		"a local catalog":           {[]string{"openshift-marketplace", "docs"}, importer.Reproduced, "no-channel"},
		"a stale failure":           {[]string{"channel: early", "channel: later"}, importer.Different, "in the simulator: reports no failure"},
		"another failure":           {[]string{"in channel early of", "in"}, importer.Different, "in the dump:      fails"},
		"no OperatorGroup was kept": {[]string{"kind: OperatorGroup", "kind: Other"}, importer.CannotTell, "no OperatorGroup at all"},
		"no CSV was kept":           {[]string{"kind: ClusterServiceVersion", "kind: Other"}, importer.CannotTell, "no ClusterServiceVersion at all"},
		"no status":                 {[]string{"  status:\n    conditions:", "  other:\n    conditions:"}, importer.CannotTell, "no status to compare with"},
		"an install under way":      {[]string{"phase: Succeeded", "phase: Installing"}, importer.CannotTell, "still at work"},
		"between two attempts": {[]string{"phase: Succeeded\n    reason: InstallSucceeded",
			"phase: Installing\n    conditions: [{phase: Failed, reason: InstallCheckFailed}, {phase: Pending, reason: NeedsReinstall}, {phase: Installing}]"},
			importer.Reproduced, "install-failed"},
		"an older OLM": {beforeEnd("{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, " +
			"metadata: {name: packageserver, namespace: olm, labels: {olm.version: v0.22.0}}}"), importer.Reproduced, "says that it is 0.22.0"},
		"a catalog in the cache":                  {[]string{"READY", "TRANSIENT_FAILURE"}, importer.Reproduced, "working from its cache"},
		"only the Subscription knows the catalog": {[]string{"kind: CatalogSource", "kind: Other"}, importer.Reproduced, "priority is taken to be 0"},
	} {
		t.Run(name, func(t *testing.T) {
			d := mustImport(t, sample(t, c.edits...))
			if d.Verdict != c.verdict {
				t.Errorf("the verdict is %q, want %q", d.Verdict, c.verdict)
			}
			expectText(t, (&importer.Report{Diagnoses: []importer.Diagnosis{d}}).String(), c.says)
		})
	}
}

func TestACatalogIsNeverTakenToBeEmpty(t *testing.T) {
	pod := beforeEnd("{apiVersion: v1, kind: Pod, metadata: {namespace: openshift-marketplace, labels: {olm.catalogSource: shop}}, " +
		"status: {containerStatuses: [{imageID: 'registry.example.com/shop-index@sha256:ab'}]}}")
	for want, edits := range map[string][]string{
		"opm render registry.example.com/shop-index@sha256:ab > shop.json": pod,
		"opm render 'x; reboot' > shop.json":                               {"registry.example.com/shop-index:v4", "x; reboot"},
		"whose image the dump does not name":                               {"kind: CatalogSource", "kind: Other"},
	} {
		options := sample(t, edits...)
		options.Catalogs = nil
		if _, err := importer.Import(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestADeadCatalogNeedsNoContent(t *testing.T) {
	options := sample(t, "READY", "TRANSIENT_FAILURE", "ConstraintsNotSatisfiable", "ErrorPreventedResolution",
		"constraints not satisfiable", "failed to populate resolver cache from source shop/openshift-marketplace: failed to list bundles")
	options.Catalogs = nil
	d := mustImport(t, options)
	if d.Verdict != importer.Reproduced || d.Problems[0].Culprit().Kind != "catalog-down" || len(d.Problems[0].Repairs) > 0 {
		t.Errorf("the diagnosis is %+v", d)
	}
	expectText(t, textOf(d), "its content is not known", "opm render registry.example.com/shop-index:v4")
	expectText(t, string(must(os.ReadFile(d.Files[0]))), `# The content of catalog "shop" is not known`)
}

func TestSeveralLegalOutcomesAreReported(t *testing.T) {
	const extension = "{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, metadata: {name: wiki}, spec: {namespace: docs, source: {catalog: {packageName: wiki}}}}\n"
	bundle := func(name string) string {
		return `{"schema": "olm.bundle", "package": "wiki", "name": "` + name + `", "image": "example.com/` + name +
			`", "properties": [{"type": "olm.package", "value": {"packageName": "wiki", "version": "1.0.0"}}]}`
	}
	dir := t.TempDir()
	d := mustImport(t, importer.Options{
		Dumps: []string{write(t, filepath.Join(dir, "dump.yaml"), extension+"---\n{apiVersion: olm.operatorframework.io/v1, kind: ClusterCatalog, metadata: {name: shop}}")},
		Catalogs: map[string]string{"shop": write(t, filepath.Join(dir, "shop.json"), `{"schema": "olm.package", "name": "wiki", "defaultChannel": "stable"}
{"schema": "olm.channel", "package": "wiki", "name": "stable", "entries": [{"name": "wiki.a"}, {"name": "wiki.b", "replaces": "wiki.a"}]}`+bundle("wiki.a")+bundle("wiki.b"))},
		Out: filepath.Join(dir, "out"),
	})
	expectText(t, strings.Join(d.Warnings, "\n"), "2 outcomes are legal")
}

func TestTextFromADumpStaysText(t *testing.T) {
	options := sample(t, "channel: early", `channel: "x'; ${NAMESPACE} $(id)\e[2J\"\"\"\n  Scenario: y"`)
	d := mustImport(t, options)
	text := (&importer.Report{Diagnoses: []importer.Diagnosis{d}}).String()
	if strings.Contains(text, "\x1b") {
		t.Errorf("the report has an escape character: %q", text)
	}
	expectText(t, string(must(os.ReadFile(d.Files[1]))), `"x'; \u0024{NAMESPACE} $(id)`)
}

func TestNothingPrivateIsWritten(t *testing.T) {
	secret := beforeEnd("{apiVersion: v1, kind: Secret, metadata: {name: pull, namespace: docs}, stringData: {key: private-value}}")
	for _, path := range mustImport(t, sample(t, secret...)).Files {
		if text := string(must(os.ReadFile(path))); strings.Contains(text, "private-value") {
			t.Errorf("%s has a private value:\n%s", path, text)
		}
	}
}

func TestNothingIsOverwritten(t *testing.T) {
	options := sample(t)
	mine := write(t, filepath.Join(options.Out, "docs.objects.yaml"), "mine")
	report, err := importer.Import(t.Context(), options)
	if err == nil || report == nil || string(must(os.ReadFile(mine))) != "mine" || len(must(os.ReadDir(options.Out))) != 1 {
		t.Errorf("the error is %v, and the folder has %v", err, must(os.ReadDir(options.Out)))
	}
}

func TestWhatTablesCannotStateKeepsItsObjects(t *testing.T) {
	options := sample(t, "type: OwnNamespace", "type: AllNamespaces", "phase: Succeeded", "phase: Failed", "InstallSucceeded", "UnsupportedOperatorGroup")
	options.Minimize = true
	d := mustImport(t, options)
	expectText(t, strings.Join(append(d.Warnings, d.Files...), "\n"), "has the real names", "docs.objects.yaml")
}

func TestARealBackendSkipsObjectsAsFound(t *testing.T) {
	options := sample(t)
	mustImport(t, options)
	results := must(runner.Run(t.Context(), runner.Options{Paths: []string{options.Out}, Backends: []runner.Backend{{Name: "real", Backend: simulator.Backend{}}}}))
	expectText(t, results.Scenarios[0].SkipReason, "simulator only")
}
