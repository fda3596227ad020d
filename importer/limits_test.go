package importer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/importer"
)

func TestAlternativesPastTheLimitAreNoProofOfADifference(t *testing.T) {
	const dump = `{apiVersion: olm.operatorframework.io/v1, kind: ClusterCatalog, metadata: {name: shop}}
---
{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, metadata: {name: wiki}, spec: {namespace: docs, source: {catalog: {packageName: wiki}}},
  status: {conditions: [{type: Progressing, status: "True", reason: Retrying, message: no bundles found}]}}`
	for ties, want := range map[int]importer.Verdict{10: importer.Different, 1001: importer.CannotTell} {
		catalog, entries := "schema: olm.package\nname: wiki\ndefaultChannel: stable\n", ""
		for i := range ties {
			catalog += fmt.Sprintf("---\n{schema: olm.bundle, package: wiki, name: wiki.b%d, image: example.com/b%[1]d, "+
				"properties: [{type: olm.package, value: {packageName: wiki, version: 1.0.0}}]}\n", i)
			entries += fmt.Sprintf("{name: wiki.b%d, replaces: wiki.b%d},", i, i-1)
		}
		catalog += "---\n{schema: olm.channel, package: wiki, name: stable, entries: [" + entries + "]}"
		dir := t.TempDir()
		report, err := importer.Import(t.Context(), importer.Options{
			Dumps:    []string{write(t, filepath.Join(dir, "dump.yaml"), dump)},
			Catalogs: map[string]string{"shop": write(t, filepath.Join(dir, "shop.yaml"), catalog)},
			Out:      filepath.Join(dir, "out"),
		})
		// Past the limit no scenario can pass either, so none is written.
		if report == nil || (err != nil) != (ties > 1000) {
			t.Fatalf("%d ties: %v", ties, err)
		}
		d := report.Diagnoses[0]
		if warned := strings.Contains(strings.Join(d.Warnings, "\n"), "limit of 1000"); d.Verdict != want || warned != (ties > 1000) {
			t.Errorf("%d ties: the verdict is %q, want %q; the warnings are %.200q", ties, d.Verdict, want, d.Warnings)
		}
	}
}
