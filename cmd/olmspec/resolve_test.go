package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/testenv"
)

func inExplainingFolder(t *testing.T, pathsAndTexts ...string) {
	t.Helper()
	for _, name := range []string{"catalog.yaml", "subscription.yaml"} {
		pathsAndTexts = append(pathsAndTexts, name, contentOf(t, "../../fixtures/explaining/"+name))
	}
	inFolderWith(t, pathsAndTexts...)
}

func TestTheManualShowsWhatResolvePrints(t *testing.T) {
	page := contentOf(t, "../../docs/explaining.md")
	followManual(t, "explaining.md", "../../fixtures/explaining")
	for _, kind := range explain.Faults() {
		if !strings.Contains(page, "`"+string(kind)+"`") {
			t.Errorf("the page lacks the cause %s", kind)
		}
	}
}

// expectResolve also checks the other outputs, and that the feature passes.
func expectResolve(t *testing.T, arguments []string, code int, texts ...string) {
	t.Helper()
	as := func(output string) invocation {
		return olmspec(t, slices.Concat([]string{"resolve", "-o", output}, arguments)...)
	}
	as("text").expect(t, code, texts...)
	as("html").expect(t, code, "olmspec resolve")
	if output := as("json").output; !json.Valid([]byte(output)) {
		t.Errorf("bad JSON: %s", output)
	}
	feature := as("feature")
	feature.expect(t, code, "Feature: ")
	t.Run(strings.Join(arguments[2:], " "), func(t *testing.T) {
		inFolderWith(t, "features/a.feature", feature.output)
		olmspec(t, "run").expect(t, 0)
		if strings.Contains(feature.output, "end otherwise") {
			t.Errorf("the scenario has another outcome:\n%s", feature.output)
		}
	})
}

func TestResolve(t *testing.T) {
	inExplainingFolder(t,
		"extension.yaml", `{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, metadata: {name: shop},
  spec: {namespace: retail, source: {sourceType: Catalog, catalog: {packageName: app, version: 4.0.0}}}}`,
		"csv.yaml", `{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: db.v1.2.0}, spec: {version: 1.2.0}}`)
	for _, test := range []struct {
		arguments string
		code      int
		want      string
	}{
		{"--install app", 0, "needed by app"},
		{"--install app@4.0.0 --manual", 0, "approvals: 2"},
		{"--install app --install db:lts", 0, "db   1.1.1"},
		{"--install app:nightly --olm v0,v1", 1, `it has channels "lts" and "stable"`},
		{"--installed app@4.0.1 --install app:lts", 1, "OLM v0: held back"},
		{"--installed app@3.0.0 --olm v0", 1, "app 3.0.0 is installed, and no edge"},
		{"--installed app@5.0.0", 1, "app stops at 5.0.0, above 4.0.1"},
		{"--installed app@4.1.1 --installed db@1.2.0", 1, "nothing but the installed version"},
		{"--installed db@1.1.1 --olm v0,v1", 1, "OLM v0: resolves"},
		{"--installed app@4.0.1 --olm v1", 1, "this OLM cannot install it"},
		{"-f subscription.yaml", 0, "app goes 4.0.0 -> 4.0.1"},
		{"-f extension.yaml", 0, "OLM v1: resolves"},
		{"-f csv.yaml --install app:lts", 1, "the CSV db.v1.2.0 belongs to no Subscription"},
		{"--catalog b=catalog.yaml --install db --olm v1", 1, "have the same priority"},
		{"--catalog b=catalog.yaml --priority b=1 --install db --olm v1 --why-not main/db", 0, "which has a higher priority"},
	} {
		expectResolve(t, strings.Fields("--catalog catalog.yaml "+test.arguments), test.code, test.want)
	}
}

func TestResolveWritesReportsToFiles(t *testing.T) {
	inExplainingFolder(t)
	olmspec(t, "resolve", "--catalog", "catalog.yaml", "--install", "app", "-o", "html:page.html", "-o", "feature:features/app.feature").expect(t, 0, "OLM v0: resolves")
	olmspec(t, "run").expect(t, 0, "1 passed")
	if !strings.Contains(contentOf(t, "page.html"), "<svg") {
		t.Error("the page has no graph")
	}
}

func TestResolveGivesARemedyForSeveralPackagesOnce(t *testing.T) {
	content, err := catalogs.FromRows([]catalogs.Row{
		{Package: "cert", Version: "1.0.0"}, {Package: "cert", Version: "2.0.0", Replaces: "1.0.0"},
		{Package: "gate", Version: "1.0.0"}, {Package: "gate", Version: "2.0.0", Replaces: "1.0.0", Requires: "cert >=2.0.0"},
		{Package: "mesh", Version: "1.0.0", Requires: "cert <2.0.0"},
	})
	if err != nil {
		t.Fatal(err)
	}
	inFolderWith(t, "c.json", scenariotext.Content(content))
	if text := olmspec(t, "resolve", "--catalog", "c.json", "--install", "gate", "--install", "mesh").output; strings.Count(text, "- uninstall mesh:") != 1 {
		t.Error(text)
	}
}

func TestResolveOnTheCommunityCatalog(t *testing.T) {
	catalog := testenv.Shared(t, "catalogs/community-slim.json.gz")
	for pkg, want := range map[string]string{
		"eclipse-che":   "eclipse-che 7.42.0 needs devworkspace-operator >=0.8.0, but no catalog has that package",
		"oadp-operator": "of oadp-operator 0.5.0 covers 0.5.6, so OLM goes back there",
	} {
		expectResolve(t, []string{"--catalog", catalog, "--install", pkg}, 1, want)
	}
}

func TestResolveReadsACatalogFromStandardInput(t *testing.T) {
	var output strings.Builder
	stdin := strings.NewReader(contentOf(t, "../../fixtures/explaining/catalog.yaml"))
	code := execute(t.Context(), strings.Fields("resolve --catalog mirror=- --install db"), stdin, &output, &output)
	invocation{code, output.String()}.expect(t, 0, "db  1.2.0  catalog mirror")
}

func TestResolveRefusesUnusableInput(t *testing.T) {
	inExplainingFolder(t, "typo.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n---\n"+
		"{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: a}, spec: {name: app, chanel: lts}}")
	for arguments, want := range map[string]string{
		"":                           "nothing is asked for",
		"--install ap":               `did you mean "app"?`,
		"--install other/app":        `unknown catalog "other"`,
		"--installed app":            "it needs a version",
		"--install app@one --olm v1": "OLM v1 refuses the request",
		"--install app --olm v2":     `unknown OLM API "v2"`,
		"--install app -o yaml":      `unknown format "yaml"`,
		"--install app --catalog a=x --catalog a=y":     "two catalogs are called",
		"--install app --catalog nowhere":               "nowhere",
		"-f typo.yaml":                                  `typo.yaml:3: strict decoding error: unknown field "spec.chanel"`,
		"-f subscription.yaml --catalog b=catalog.yaml": "supply it with --catalog mirror=PATH",
	} {
		olmspec(t, strings.Fields("resolve --catalog catalog.yaml "+arguments)...).expect(t, 2, want)
	}
}

func TestResolveDoesNotPassOffABrokenNamespaceAsHealthy(t *testing.T) {
	const csv = "{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: db.v1.2.0}, spec: {version: 1.2.0}, status: {phase: Succeeded}}"
	const sub = `{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: db}, spec: {name: db},
  status: {conditions: [{type: ResolutionFailed, status: "True"}]}}`
	inExplainingFolder(t, "csv.yaml", csv, "failed.yaml", strings.Replace(csv, "Succeeded", "Failed", 1), "other.yaml", strings.ReplaceAll(csv, "1.2.0", "1.1.1"),
		"stuck.yaml", sub, "tied.yaml", strings.Replace(sub, "conditions:", "installedCSV: db.v1.2.0, conditions:", 1))
	for arguments, want := range map[string]string{
		"-f csv.yaml -f stuck.yaml": "does not name the CSV db.v1.2.0",
		"-f stuck.yaml -f csv.yaml": "does not name the CSV db.v1.2.0",
		"-f csv.yaml -f other.yaml": "db has the CSVs db.v1.2.0 and db.v1.1.1",
		"-f failed.yaml":            "the CSV db.v1.2.0 has failed",
	} {
		olmspec(t, strings.Fields("resolve --catalog catalog.yaml "+arguments)...).expect(t, 2, want, "olmspec import")
	}
	olmspec(t, strings.Fields("resolve --catalog catalog.yaml -f tied.yaml -f csv.yaml")...).expect(t, 0, "resolves")
}
