package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// edits each change what becomes of "app", through a catalog that a run loads only once, or through the cluster.
var edits = []string{
	`"app" at "1.1.0" in catalog "main" never becomes ready`,
	`catalog "main" deprecates "app" at "1.1.0" with message "it leaks"`,
	`catalog "main" is unreachable`,
	"catalog \"main\" gains bundles:\n| package | version | replaces |\n| app | 1.2.0 | 1.1.0 |",
	"\"app\" at \"1.1.0\" in catalog \"main\" has property \"olm.package.required\":\n```\n{packageName: db, versionRange: '>0.0.0'}\n```",
	"\"app\" at \"1.1.0\" in catalog \"main\" has its CSV patched with:\n```\nspec: {installModes: []}\n```",
	`I follow "rival"`,
	`catalog "main" has label "edited" set to "hardly"`,
}

func sharedCatalog(t *testing.T) string {
	content, err := catalogs.FromRows([]catalogs.Row{
		{Package: "app", Version: "1.0.0", Provides: "example.com/v1/Widget"},
		{Package: "app", Version: "1.1.0", Replaces: "1.0.0", Provides: "example.com/v1/Widget"},
		{Package: "rival", Version: "1.0.0", Provides: "example.com/v1/Widget"},
		{Package: "db", Version: "1.0.0"},
	})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "catalog.json")
	if err := os.WriteFile(path, []byte(scenariotext.Content(content)), 0o600); err != nil {
		t.Fatal(err)
	}
	return filepath.ToSlash(path)
}

// CI also runs this under the race detector.
func TestJobsChangeNoResultOnASharedCatalog(t *testing.T) {
	background := fmt.Sprintf("@olm:v0 @olm:v1\nFeature: f\nBackground:\nGiven a catalog \"main\" from %q\n", sharedCatalog(t))
	var scenarios []string
	var alone []reports.Scenario
	for i, edit := range edits {
		scenario := fmt.Sprintf("Scenario: %d\nGiven %s\nWhen I follow \"app\"\nThen \"app\" is installed at \"9.0.0\"\n", i, edit)
		scenarios = append(scenarios, scenario)
		alone = append(alone, runtest.Run(t, background+scenario, runner.Options{Jobs: 1}).Scenarios...)
	}
	for _, s := range alone {
		if s.Failure.Cause != reports.FalseClaim {
			t.Fatalf("scenario %s on %s stops short of its end: %s", s.Name, s.API, s.Failure.Message)
		}
	}
	const copies = 3
	places := cmp.Options{
		cmpopts.IgnoreFields(reports.Scenario{}, "File", "Line", "Duration"),
		cmpopts.IgnoreFields(reports.Step{}, "Line", "Duration"), cmpopts.IgnoreFields(reports.Failure{}, "Line"),
	}
	for _, jobs := range []int{1, 8} {
		together := runtest.Run(t, background+strings.Repeat(strings.Join(scenarios, ""), copies), runner.Options{Jobs: jobs})
		if diff := cmp.Diff(slices.Repeat(alone, copies), together.Scenarios, places); diff != "" {
			t.Errorf("with %d jobs (-alone +together):\n%s", jobs, diff)
		}
	}
}
