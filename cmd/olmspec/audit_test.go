package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/reports"
)

func inAuditFixtures(t *testing.T) {
	t.Helper()
	inCopyOf(t, "../../fixtures/audit")
}

func TestTheAuditWalkThroughs(t *testing.T) {
	followManual(t, "audit.md", "../../fixtures/audit")
}

func TestAuditJSONFromStandardInput(t *testing.T) {
	inAuditFixtures(t)
	var stdout, stderr strings.Builder
	stdin := strings.NewReader(contentOf(t, "catalog/kiln/catalog.yaml"))
	code := execute(t.Context(), []string{"audit", "-", "--previous", "published/kiln", "--output", "json"}, stdin, &stdout, &stderr)
	type finding struct {
		Kind, Package, Channel, Bundle, Explanation string
		Path                                        []string
	}
	var document struct {
		Asked    reports.Asked
		Caveat   string
		Findings []finding
	}
	decoder := json.NewDecoder(strings.NewReader(stdout.String()))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&document); err != nil || code != 1 || len(document.Findings) != 1 {
		t.Fatalf("exit %d, error %v:\n%s%s", code, err, &stdout, &stderr)
	}
	found := document.Findings[0]
	want := finding{"stranded", "kiln", "stable", "kiln.v1.5.1", found.Explanation, []string{"kiln.v1.5.1"}}
	if diff := cmp.Diff(want, found); diff != "" || !strings.Contains(found.Explanation, "no edge") {
		t.Errorf("%s\n%s", diff, found.Explanation)
	}
	olmspec(t, "audit", "published/kiln", "--output", "json").expect(t, 0, "\n  \"findings\": []\n}\n")
}

func TestAuditReportsToFiles(t *testing.T) {
	inAuditFixtures(t)
	olmspec(t, "audit", "catalog", "--previous", "published", "--output", "junit:out/a.xml", "--output", "html:out/a.html").expect(t, 1, "2 findings")
	invocation{output: contentOf(t, "out/a.xml")}.expect(t, 0, `name="olmspec audit" tests="2" failures="2"`, `type="stranded"`)
	invocation{output: contentOf(t, "out/a.html")}.expect(t, 0, "Upgrade graph of <b>kiln</b>")
	olmspec(t, "audit", "published/kiln", "--output", "junit").expect(t, 0, `tests="1" failures="0"`)
}

func TestAuditRefusesUnusableInput(t *testing.T) {
	inFolderWith(t, "template.yaml", "schema: olm.semver\n", "index.db", "SQLite format 3\x00", "other.yaml", "schema: acme.notes\n")
	for command, want := range map[string]string{
		"template.yaml":                        "opm alpha render-template semver template.yaml",
		"index.db":                             "opm render index.db",
		"other.yaml":                           "nothing to audit",
		"absent":                               "absent: ",
		"- --previous -":                       "only one catalog can come from standard input",
		"other.yaml --previous a --previous b": "more often than CATALOG",
		"other.yaml --output cucumber":         "known: text, json, junit, html",
		"other.yaml --previous template.yaml":  "render-template",
	} {
		olmspec(t, append([]string{"audit"}, strings.Fields(command)...)...).expect(t, 2, want)
	}
}

func TestARepeatedFlagOfAuditDropsNothing(t *testing.T) {
	inAuditFixtures(t)
	olmspec(t, strings.Fields("audit mended-mirror --olm v1 --olm v0")...).expect(t, exitFailed, "OLM v1 refuses")
	olmspec(t, strings.Fields("audit published --write-baseline b.json")...).expect(t, 0)
	olmspec(t, strings.Fields("audit published --baseline absent.json --baseline b.json")...).expect(t, exitUnusable, "absent.json")
}

func TestACatalogBesideABundleFolderIsNamed(t *testing.T) {
	inFolderWith(t, "repo/catalog/shop.json", contentOf(t, "../../fixtures/dumps/shop.json"),
		"repo/bundle/metadata/annotations.yaml", `annotations:
  operators.operatorframework.io.bundle.package.v1: ant
  operators.operatorframework.io.bundle.channels.v1: stable`,
		"repo/bundle/manifests/csv.yaml", "{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: ant.v1.0.0}, spec: {version: 1.0.0}}")
	const want = "shop.json: passed over"
	olmspec(t, "audit", "repo").expect(t, 0, want, "; 1 warning")
	olmspec(t, "audit", "repo", "--strict").expect(t, exitFailed, want)
	invocation{output: olmspec(t, "resolve", "--catalog", "repo", "--install", "ant", "-o", "json").output}.expect(t, 0, want)
}
