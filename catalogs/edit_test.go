package catalogs_test

import (
	"testing"

	"github.com/olmspec/olmspec/catalogs"
)

func kiln() *catalogs.Catalog {
	return must(catalogs.FromRows(rows{{Package: "kiln", Version: "1.0.0", Provides: "kiln.example.com/v1/Firing"}}))
}

func TestEditsAddUpAndLeaveTheOriginalAlone(t *testing.T) {
	original := kiln()
	c := must(original.WithCSVPatch("kiln", "1.0.0", []byte("apiVersion: null\nspec: {minKubeVersion: 1.99.0}")))
	c = must(c.WithCRDPatch("kiln", "1.0.0", "firings.kiln.example.com", []byte("spec: {scope: Cluster}")))
	c = must(must(c.WithNeverReady("kiln", "1.0.0")).WithProperty("kiln", "1.0.0", "hue", []byte("z: <1\na: 2")))

	m := manifestsOf(t, c, "kiln", "1.0.0")
	deployment := m.CSV.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[0]
	if m.CSV.APIVersion != "" || m.CSV.Spec.MinKubeVersion != "1.99.0" || m.CRDs[0].Spec.Scope != "Cluster" {
		t.Errorf("a patch is missing: %+v", m)
	}
	if deployment.Name == "kiln" || deployment.Spec.Template.Annotations[catalogs.NeverReadyAnnotation] == "" {
		t.Errorf("the Deployment is not a stuck one of its own: %+v", deployment)
	}
	if got := string(must(c.Find("kiln", "1.0.0")).Properties[2].Value); got != `{"a":2,"z":"<1"}` {
		t.Errorf("the property is %s", got)
	}
	m = manifestsOf(t, original, "kiln", "1.0.0")
	if m.CSV.APIVersion == "" || m.CRDs[0].Spec.Scope != "Namespaced" || m.CSV.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[0].Name != "kiln" {
		t.Errorf("the original changed: %+v", m)
	}
}

func TestAnEditThatCannotApplySaysWhy(t *testing.T) {
	failure := func(_ *catalogs.Catalog, err error) error { return err }
	c := kiln()
	for cause, err := range map[string]error{
		`unknown package "klin"; did you mean "kiln"?`:    failure(c.WithNeverReady("klin", "1.0.0")),
		`no version "1.0.1"; did you mean "1.0.0"?`:       failure(c.WithNeverReady("kiln", "1.0.1")),
		`did you mean "firings.kiln.example.com"?`:        failure(c.WithCRDPatch("kiln", "1.0.0", "firing.kiln.example.com", []byte("spec: {}"))),
		`unknown field "spec.minKubeversion"`:             failure(c.WithCSVPatch("kiln", "1.0.0", []byte("spec: {minKubeversion: 1.0.0}"))),
		"must be a YAML mapping":                          failure(c.WithCSVPatch("kiln", "1.0.0", []byte("- a"))),
		"a further document":                              failure(c.WithCSVPatch("kiln", "1.0.0", []byte("spec: {}\n---\nspec: {}"))),
		"it is empty":                                     failure(c.WithProperty("kiln", "1.0.0", "hue", []byte("# nothing"))),
		"in its line 2: invalid YAML":                     failure(c.WithProperty("kiln", "1.0.0", "hue", []byte("a: 1\nb: c: d"))),
		`has no channel "stabel"; did you mean "stable"?`: failure(c.WithDeprecation("kiln", catalogs.Deprecation{Schema: catalogs.SchemaChannel, Name: "stabel", Message: "old"})),
		"message must be set":                             failure(c.WithDeprecation("kiln", catalogs.Deprecation{Schema: catalogs.SchemaPackage})),
	} {
		requireError(t, err, cause)
	}
}

func TestAnOverlayAddsAndRestatesButNeverRemoves(t *testing.T) {
	base := must(kiln().WithRows(rows{{Package: "kiln", Version: "1.1.0", Replaces: "1.0.0"}}))
	fragment := must(catalogs.FromContent([]byte(`
schema: olm.channel
package: kiln
name: stable
entries: [{name: kiln.v1.1.0, skips: [kiln.v1.0.0]}, {name: kiln.v2.0.0, replaces: kiln.v1.1.0}]
---
schema: olm.bundle
package: kiln
name: kiln.v2.0.0
image: example.test/kiln:v2
properties: [{type: olm.package, value: {packageName: kiln, version: 2.0.0}}]
`)))
	requireError(t, fragment.Validate(), "no olm.package blob")
	requireGraph(t, must(catalogs.Overlay(base, fragment)), "default stable", "stable: 1.0.0", "stable: 1.1.0 ~1.0.0", "stable: 2.0.0 <1.1.0")
	requireGraph(t, base, "default stable", "stable: 1.0.0", "stable: 1.1.0 <1.0.0")
}
