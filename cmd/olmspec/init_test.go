package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/testenv"
)

func TestInitGivesAFolderThatPassesAndOverwritesNothing(t *testing.T) {
	inFolderWith(t, ".github/workflows/olmspec.yml", "mine")
	olmspec(t, "init").expect(t, 0, "wrote features", "kept  .github")
	olmspec(t, "lint").expect(t, 0)
	olmspec(t, "check").expect(t, 0, "Not checked:", "3 scenarios")
	olmspec(t, "run", "--format", "html:report.html").expect(t, 0, "3 passed")
	if contentOf(t, ".github/workflows/olmspec.yml") != "mine" {
		t.Error("the workflow was overwritten")
	}
}

func TestInitWritesAboutARealCatalog(t *testing.T) {
	catalog := testenv.Shared(t, "catalogs/community-slim.json.gz")
	inFolderWith(t)
	olmspec(t, "init", catalog, "--package", "kuadrant").expect(t, 2, `unknown package "kuadrant"`)
	olmspec(t, "init", catalog, "--package", "kuadrant-operator,l5-operator,eclipse-che").
		expect(t, 0, "it fails: l5-operator installs the head", "it fails: eclipse-che installs the head")
	olmspec(t, "run").expect(t, 0, "12 passed")
	feature := contentOf(t, "features/catalog.feature")
	for _, name := range []string{"kuadrant-operator installs the head", "eclipse-che resolves, but"} {
		if !strings.Contains(feature, "Scenario: "+name) {
			t.Errorf("no scenario %q in:\n%s", name, feature)
		}
	}
}

func TestInitWritesNoFailureAsAPass(t *testing.T) {
	inFolderWith(t, "c.yaml", `{schema: olm.package, name: app, defaultChannel: stable}
---
{schema: olm.channel, package: app, name: stable, entries: [{name: app.v1.0.0}]}
---
schema: olm.bundle
package: app
name: app.v1.0.0
image: registry.example.com/app:1.0.0
properties:
- {type: olm.package, value: {packageName: app, version: 1.0.0}}
- {type: olm.package.required, value: {packageName: database, versionRange: ">=1.0.0"}}
`)
	olmspec(t, "init", "c.yaml").expect(t, 2, "no scenario to write", "database")
	if _, err := os.Stat("features"); err == nil {
		t.Error("something was written")
	}
}

func TestInitDoesNotTakeAnEarlierCatalogForThePipedOne(t *testing.T) {
	shop, other := contentOf(t, "../../fixtures/dumps/shop.json"), contentOf(t, "../../fixtures/explaining/catalog.yaml")
	inFolderWith(t, "features/catalog", shop)
	piped(t, other, "init -").expect(t, exitUnusable, "features/catalog exists, and is not the catalog on standard input")
	piped(t, shop, "init -").expect(t, 0, "kept  features/catalog,", "wrote features")
}

func TestInitRefusesPackagesWithNoCatalog(t *testing.T) {
	inFolderWith(t)
	olmspec(t, "init", "--package", "app").expect(t, 2, "needs a CATALOG")
}

func TestInitTagsWhatAlsoPassesOnV1(t *testing.T) {
	catalog, err := filepath.Abs("../../fixtures/explaining/catalog.yaml")
	if err != nil {
		t.Fatal(err)
	}
	inFolderWith(t)
	olmspec(t, "init", catalog).expect(t, 0)
	olmspec(t, "run").expect(t, 0, "7 passed")
	// OLM v1 refuses app, which has a dependency.
	if feature := contentOf(t, "features/catalog.feature"); strings.Count(feature, "@olm:v1") != 2 || !strings.Contains(feature, "@olm:v1\n  Scenario: db installs") {
		t.Error(feature)
	}
}

func TestInitNamesTheFaultOfAnInvalidCatalog(t *testing.T) {
	inFolderWith(t, "c.yaml", "{schema: olm.package, name: app, defaultChannel: stable}")
	olmspec(t, "init", "c.yaml").expect(t, 2, "olmspec: c.yaml:1: ")
}

func TestInitForOneAPI(t *testing.T) {
	catalog := contentOf(t, "../../fixtures/audit/catalog/kiln/catalog.yaml")
	for olm, other := range map[string]string{"v0": "v1", "v1": "v0"} {
		inFolderWith(t, "c.yaml", strings.ReplaceAll(catalog, "olm.package.required", "example.unused"))
		olmspec(t, "init", "c.yaml", "--olm", olm).expect(t, 0)
		result := olmspec(t, "run")
		if result.expect(t, 0, "OLM "+olm+" at"); strings.Contains(result.output, "OLM "+other) {
			t.Errorf("--olm %s gives scenarios for %s:\n%s", olm, other, result.output)
		}
	}
}

const firstRelease = `{schema: olm.package, name: app, defaultChannel: stable}
---
{schema: olm.channel, package: app, name: old, entries: [{name: app.v1.0.0}]}
---
{schema: olm.channel, package: app, name: stable, entries: [{name: app.v1.0.0}, {name: app.v2.0.0, replaces: app.v1.0.0}]}
---
{schema: olm.bundle, package: app, name: app.v1.0.0, image: example.invalid/app:1, properties: [{type: olm.package, value: {packageName: app, version: 1.0.0}}]}
---
{schema: olm.bundle, package: app, name: app.v2.0.0, image: example.invalid/app:2, properties: [{type: olm.package, value: {packageName: app, version: 2.0.0}}]}
`

func TestInitFindsTheCatalogAndSurvivesTheNextRelease(t *testing.T) {
	const newest = "v4.21/catalog/app/catalog.yaml"
	inFolderWith(t, "v4.20/catalog/app/catalog.yaml", firstRelease, newest, firstRelease)
	olmspec(t, "init").expect(t, 0, "wrote features")
	if feature := contentOf(t, "features/catalog.feature"); !strings.Contains(feature, `"../v4.21/catalog`) || !strings.Contains(feature, `OpenShift "4.21"`) {
		t.Error(feature)
	}
	save(t, newest, strings.NewReplacer("v1.0.0", "v2.0.0", "v2.0.0", "v3.0.0", " 1.0.0", " 2.0.0", " 2.0.0", " 3.0.0").Replace(firstRelease))
	olmspec(t, "run", "--strict").expect(t, 0)
	save(t, newest, strings.Replace(firstRelease, "defaultChannel: stable", "defaultChannel: old", 1))
	olmspec(t, "run").expect(t, 1, "app installs the head of its default channel")
}
