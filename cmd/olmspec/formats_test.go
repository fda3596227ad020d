package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/reports"
)

const shopFeature = `Feature: f
Scenario: s
  Given a catalog "shop" from "../shop.json"
  When I subscribe to "wiki"
  Then resolution succeeds
`

// commandsAboutShop has a command line for each command that reports. All read the catalog "shop".
var commandsAboutShop = []string{
	"run", "lint", "audit shop.json", "resolve --catalog shop.json --install wiki", "import cluster.yaml --catalog shop=shop.json --out case",
}

// dumps is absolute, since a test may enter several folders in turn.
var dumps, _ = filepath.Abs("../../fixtures/dumps")

func inShop(t *testing.T) {
	t.Helper()
	t.Setenv("GITHUB_STEP_SUMMARY", "")
	inFolderWith(t, "features/a.feature", shopFeature,
		"cluster.yaml", contentOf(t, filepath.Join(dumps, "cluster.yaml")), "shop.json", contentOf(t, filepath.Join(dumps, "shop.json")))
}

func TestEveryReportSaysWhatWasAsked(t *testing.T) {
	inShop(t)
	shop, err := new(catalogs.Library).Load("shop.json", "")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range commandsAboutShop {
		args, formats := withEveryFormat(line)
		if result := olmspec(t, args...); result.code == exitUnusable || !strings.Contains(result.output, shop.Digest()) {
			t.Fatalf("%s exits with %d:\n%s", line, result.code, result.output)
		}
		for _, format := range formats {
			t.Run(args[0]+" "+format, func(t *testing.T) {
				want := []string{"olmspec " + line, "olmspec " + report.Version(), "0.46.0", "catalog shop", shop.Digest()}
				text := contentOf(t, "out/"+format)
				if format == "json" {
					var document struct{ Asked *reports.Asked }
					if err := json.Unmarshal([]byte(text), &document); err != nil {
						t.Fatal(err)
					}
					text = strings.Join(document.Asked.Lines(), "\n")
				}
				invocation{output: text}.expect(t, 0, want...)
			})
		}
	}
}

func TestAnOutcomeIsNoScenario(t *testing.T) {
	inExplainingFolder(t)
	result := olmspec(t, strings.Fields("resolve --catalog catalog.yaml --install app:nightly --format html")...)
	if result.expect(t, exitFailed, "not installed", "No outcomes"); strings.Contains(result.output, `class="passed"`) || strings.Contains(result.output, "Steps") {
		t.Errorf("the page ticks off a failure:\n%s", result.output)
	}
}

func TestLintForPrograms(t *testing.T) {
	t.Setenv("GITHUB_STEP_SUMMARY", "")
	inFolderWith(t, "a.feature", "Feature: f\nScenario: s\nThen nothing is instaled")
	for format, want := range map[string]string{
		"json": `"line": 3`, "junit": `file="a.feature" line="3"`, "github": "a.feature,line=3,", "markdown": "1 fault; scenarios read: 1",
	} {
		olmspec(t, "lint", "a.feature", "--output", format).expect(t, exitFailed, want, "undefined step")
	}
}
