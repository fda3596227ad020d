package runner_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// coverageOf words what the steps took of testdata/coverage, as "place channel from>to ...".
func coverageOf(t *testing.T, api, steps string) string {
	t.Helper()
	feature := runtest.Write(t, "Feature: F\nScenario: S\nGiven a catalog \"main\" from \"catalog.yaml\"\n"+steps)
	if err := os.CopyFS(filepath.Dir(feature), os.DirFS("testdata/coverage")); err != nil {
		t.Fatal(err)
	}
	results, err := runner.Run(t.Context(), runner.Options{Paths: []string{feature}, OLM: api, Coverage: true})
	if err != nil || results.Count(reports.Passed) == 0 {
		t.Fatal(err, runtest.Text(t, results))
	}
	var followed []string
	for _, catalog := range results.Coverage.Catalogs {
		for _, channel := range catalog.Channels {
			words := filepath.Base(catalog.Place) + " " + channel.Name
			for _, hop := range channel.Taken {
				words += strings.ReplaceAll(fmt.Sprintf(" %s>%s", hop.From, hop.To), "ant.v", "")
			}
			if channel.Followed {
				followed = append(followed, words)
			}
		}
	}
	return strings.Join(followed, "; ")
}

func TestAnEdgeCountsOnlyIfItWasTaken(t *testing.T) {
	const (
		ownTable = "\n| package | version | replaces |\n| ant | 1.0.0 | |\n| ant | 1.1.0 | 1.0.0 |\n"
		atOne    = `Then "ant" is installed at "1.1.0"`
		atTwo    = `Then "ant" is installed at "2.0.0"`
		manual   = `When I subscribe to "ant" on channel "stable" starting at "1.0.0" with manual approval
			And I approve the install plan of "ant"` + "\n"
	)
	for name, test := range map[string]struct{ apis, steps, want string }{
		"in the channel followed, not in its twin": {"v0 v1", `When I follow "ant" on channel "twin" starting at "1.0.0"
			` + atOne, "catalog.yaml twin 1.0.0>1.1.0"},
		"a fresh install takes none": {"v0 v1", `When I follow "ant" on channel "stable"
			` + atOne, "catalog.yaml stable"},
		"with no channel, in the default one": {"v0", `When I subscribe to "ant" starting at "1.0.0"
			` + atOne, "catalog.yaml stable 1.0.0>1.1.0"},
		"across a switch": {"v0 v1", `When I follow "ant" on channel "stable"
			And I switch "ant" to channel "fast"
			` + atTwo, "catalog.yaml fast 1.1.0>2.0.0; catalog.yaml stable"},
		"a plan that waits": {"v0", manual + `Then "ant" is installed at "1.0.0"`, "catalog.yaml stable"},
		"a plan that is approved after a switch": {"v0", manual + `And I switch "ant" to channel "twin"
			And I approve the install plan of "ant"
			` + atOne, "catalog.yaml stable 1.0.0>1.1.0"},
		"a reinstall": {"v0", manual + `And I uninstall "ant"
			And I subscribe to "ant" on channel "twin"
			` + atOne, "catalog.yaml stable; catalog.yaml twin"},
		"a bundle that never works": {"v0", `And "ant" at "1.1.0" in catalog "main" never becomes ready
			When I follow "ant" on channel "stable" starting at "1.0.0"
			Then "ant" went through "1.0.0"`, "catalog.yaml stable"},
		"a table in the file's place": {"v0 v1", `And catalog "main" is replaced with bundles:` + ownTable + `When I follow "ant" on channel "stable" starting at "1.0.0"
			` + atOne, ""},
		"a row that the scenario adds": {"v0 v1", `When I follow "ant" on channel "stable"
			And catalog "main" gains bundles:
			| package | version | replaces |
			| ant     | 1.2.0   | 1.1.0    |
			Then "ant" is installed at "1.2.0"`, "catalog.yaml stable"},
		"an overlay has its own": {"v0 v1", `And catalog "main" gains "release.yaml"
			When I follow "ant" on channel "stable" starting at "1.0.0"
			Then "ant" is installed at "1.2.0"`, "catalog.yaml stable 1.0.0>1.1.0; release.yaml stable 1.1.0>1.2.0"},
		"from a bundle that is pruned": {"v0 v1", `And catalog "main" is replaced with bundles:
			| package | version | channel |
			| ant     | 0.9.0   | fast    |
			When I follow "ant" on channel "fast"
			And catalog "main" is replaced from "catalog.yaml"
			` + atTwo, "catalog.yaml fast 0.9.0>2.0.0"},
	} {
		for api := range strings.FieldsSeq(test.apis) {
			t.Run(name+"/"+api, func(t *testing.T) {
				if got := coverageOf(t, api, test.steps); got != test.want {
					t.Errorf("got %q, want %q", got, test.want)
				}
			})
		}
	}
}
