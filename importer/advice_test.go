package importer_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/importer"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

// dumpOf has wiki's rows in the catalog "shop".
func dumpOf(t *testing.T, dump string, rows ...catalogs.Row) importer.Options {
	t.Helper()
	dir := t.TempDir()
	return importer.Options{
		Dumps:    []string{write(t, filepath.Join(dir, "dump.yaml"), dump)},
		Catalogs: map[string]string{"shop": write(t, filepath.Join(dir, "shop.json"), scenariotext.Content(must(catalogs.FromRows(rows))))},
		Out:      filepath.Join(dir, "out"),
	}
}

func textOf(d importer.Diagnosis) string {
	return (&importer.Report{Diagnoses: []importer.Diagnosis{d}}).String()
}

func TestSubscribingAgainWarnsOfTheConfigThatItLacks(t *testing.T) {
	options := sample(t, "ResolutionFailed", "Other")
	options.Catalogs = dumpOf(t, "", catalogs.Row{Package: "wiki", Version: "3.0.0", Channel: "early"}).Catalogs
	text := textOf(mustImport(t, options))
	expectText(t, text, "subscribe to it again", `Subscription "wiki" has a spec.config`)
	if strings.Contains(text, "private-value") {
		t.Errorf("the report has a private value:\n%s", text)
	}
}

func TestAFailureThatIsNotReproducedIsNotCalledHealthy(t *testing.T) {
	if text := textOf(mustImport(t, sample(t, "kind: ClusterServiceVersion", "kind: Other", "channel: early", "channel: later"))); strings.Contains(text, "Nothing is stuck") {
		t.Error(text)
	}
}

func TestACachedCatalogIsNotBlamedForAnotherError(t *testing.T) {
	d := mustImport(t, sample(t, "READY", "TRANSIENT_FAILURE", "ConstraintsNotSatisfiable", "ErrorPreventedResolution",
		"constraints not satisfiable", "a unique replacement chain within a channel is required"))
	if text := textOf(d); strings.Contains(text, "catalog-down") {
		t.Error(text)
	}
}

func TestAnExtensionThatAsksForTooLongAJumpIsMinimized(t *testing.T) {
	mustMinimize(t, dumpOf(t, `{apiVersion: olm.operatorframework.io/v1, kind: ClusterCatalog, metadata: {name: shop}}
---
apiVersion: olm.operatorframework.io/v1
kind: ClusterExtension
metadata: {name: wiki}
spec: {namespace: docs, source: {sourceType: Catalog, catalog: {packageName: wiki, version: 3.0.0}}}
status:
  install: {bundle: {name: wiki.v1.0.0, version: 1.0.0}}
  conditions:
  - {type: Installed, status: "True", reason: Succeeded}
  - type: Progressing
    status: "True"
    reason: Retrying
    message: 'error upgrading from currently installed version "1.0.0": no bundles found for package "wiki" matching version "3.0.0"'
`, catalogs.Row{Package: "wiki", Version: "1.0.0"}, catalogs.Row{Package: "wiki", Version: "2.0.0", Replaces: "1.0.0"},
		catalogs.Row{Package: "wiki", Version: "3.0.0", Replaces: "2.0.0"}), "wiki", "shop")
}

// failingExtension is a dump of an extension for wiki, with further fields of its request, and of the given catalogs.
func failingExtension(request, message string, catalogs ...string) string {
	dump := `{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, metadata: {name: wiki},
  spec: {namespace: docs, source: {sourceType: Catalog, catalog: {packageName: wiki, ` + request + `}}},
  status: {conditions: [{type: Progressing, status: "True", reason: Retrying, message: '` + message + `'}]}}`
	for _, catalog := range catalogs {
		dump += "\n---\n{apiVersion: olm.operatorframework.io/v1, kind: ClusterCatalog, " + catalog + "}"
	}
	return "---\n" + dump
}

func TestAFailureOfAnExtensionIsComparedInFull(t *testing.T) {
	const tie, none = `found bundles for package "wiki" in multiple catalogs with the same priority `, `no bundles found for package "wiki" `
	for _, c := range []struct {
		request, message string
		verdict          importer.Verdict
	}{
		{"", tie + "[attic shop]", importer.Reproduced},
		{"", tie + "[cellar shop]", importer.Different},
		{"version: 2.0.0", none + `matching version "2.0.0"`, importer.Reproduced},
		{"version: 2.0.0", none + `matching version "3.0.0"`, importer.Different},
		{"channels: [fast]", none + "in channels [slow]", importer.Different},
	} {
		options := dumpOf(t, failingExtension(c.request, c.message, "metadata: {name: shop}", "metadata: {name: attic}"), catalogs.Row{Package: "wiki", Version: "1.0.0"})
		options.Catalogs["attic"] = options.Catalogs["shop"]
		if d := mustImport(t, options); d.Verdict != c.verdict {
			t.Errorf("%s: the verdict is %q, want %q", c.message, d.Verdict, c.verdict)
		}
	}
}

func TestACatalogThatWasNotSuppliedMayHaveThePackage(t *testing.T) {
	for request, attic := range map[string]string{
		"": "spec: {availabilityMode: Unavailable}",
		"selector: {matchLabels: {olm.operatorframework.io/metadata.name: shop}}": "",
	} {
		dump := failingExtension(request, `no bundles found for package "wiki"`, "metadata: {name: shop}", "metadata: {name: attic}, "+attic)
		d := mustImport(t, dumpOf(t, dump, catalogs.Row{Package: "other", Version: "1.0.0"}))
		expectText(t, textOf(d), `it may be in catalog "attic"`, "--catalog attic=attic.json", "found no repair")
	}
}
