package olm2023_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// run runs a file of testdata from a folder, where its paths start.
func run(t *testing.T, dir, name string) []reports.Scenario {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	results, err := runner.Run(t.Context(), runner.Options{Paths: []string{path}, Prove: true})
	if err != nil {
		t.Fatal(err)
	}
	return results.Scenarios
}

func TestFoundingReportsOnRealBundles(t *testing.T) {
	for _, scenario := range run(t, testenv.SharedTree(t, "catalogs/community-bundles.tar.gz"), "real-bundles.feature") {
		if scenario.Status != reports.Passed {
			t.Errorf("%s: %s: %+v", scenario.Name, scenario.Status, scenario.Failure)
		}
	}
}

// Each scenario is named after what its failure has to say.
func TestWhatCannotBeToldFails(t *testing.T) {
	for _, scenario := range run(t, t.TempDir(), "failing.feature") {
		says := func(line string) bool { return strings.Contains(line, scenario.Name) }
		if failure := scenario.Failure; failure == nil || (!says(failure.Message) && !slices.ContainsFunc(failure.Alternative, says)) {
			t.Errorf("want a failure with %q, got %+v", scenario.Name, failure)
		}
	}
}
