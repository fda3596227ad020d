package runner_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

func graphsOf(t *testing.T, feature string, options runner.Options) []reports.Graph {
	t.Helper()
	return runtest.Run(t, feature, options).Scenarios[0].Graphs
}

func TestASkipRangeCoversAPrunedBundleOfAnyName(t *testing.T) {
	graphs := graphsOf(t, `Feature: Graphs
  Scenario: An upgrade is held back
    Given a catalog "main" with bundles:
      | package | version | name      |
      | ant     | 1.0.0   | first-ant |
    And I subscribe to "ant"
    When catalog "main" is replaced with bundles:
      | package | version | skipRange | requires    |
      | ant     | 2.0.0   | <2.0.0    | bee >=1.0.0 |
    Then "ant" is installed at "2.0.0"`, runner.Options{})
	if len(graphs) != 1 || graphs[0].Installed != "first-ant" || graphs[0].Next != "ant.v2.0.0" {
		t.Errorf("got %+v, want an edge from first-ant", graphs)
	}
}

func TestGraphsShowTheWayTakenAndWhatWasNotReached(t *testing.T) {
	const catalog = `Feature: Graphs
  Scenario: A case
    Given a catalog "main" with bundles:
      | package | version | replaces | channel |
      | ant     | 1.0.0   |          | stable  |
      | ant     | 1.1.0   | 1.0.0    | stable  |
      | ant     | 2.0.0   |          | fast    |
      | ant     | 2.1.0   | 2.0.0    | fast    |
      | bee     | 2.0.0   |          | stable  |
    When I follow "ant" on channel "stable" starting at "1.0.0"
`
	const (
		switched = "And I switch \"ant\" to channel \"fast\"\n"
		way      = "[ant.v1.0.0 ant.v1.1.0] at ant.v1.1.0, not "
	)
	for name, test := range map[string]struct {
		steps     string
		timelines bool
		want      []string
	}{
		"a pass has none unless asked": {`Then "ant" is installed at "1.1.0"`, false, nil},
		"a pass at the head":           {`Then "ant" is installed at "1.1.0"`, true, []string{"stable " + way}},
		"a pass short of the head":     {switched + `Then "ant" is installed at "1.1.0"`, true, []string{"fast " + way + "ant.v2.1.0"}},
		"a claim names its bundle":     {switched + `Then "ant" is installed at "2.0.0"`, false, []string{"fast " + way + "ant.v2.0.0"}},
		"so does a table": {
			switched + "Then the installed bundles are:\n| package | version |\n| ant | 2.0.0 |", false, []string{"fast " + way + "ant.v2.0.0"},
		},
		"a claim about another package does not": {`Then "bee" is installed at "2.0.0"`, false, []string{"stable " + way}},
	} {
		for _, api := range []string{"v0", "v1"} {
			t.Run(name+"/"+api, func(t *testing.T) {
				var got []string
				for _, g := range graphsOf(t, catalog+test.steps, runner.Options{OLM: api, Timelines: test.timelines}) {
					got = append(got, fmt.Sprintf("%s %v at %s, not %s", g.Channel, g.Path, g.Installed, g.Blocked))
				}
				if !slices.Equal(got, test.want) {
					t.Errorf("got %q, want %q", got, test.want)
				}
			})
		}
	}
}
