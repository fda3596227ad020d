package main

import (
	"regexp"
	"strings"
	"testing"
)

const partlyCovered = `Feature: Upgrades
  Background:
    Given a catalog "main" from "../catalog.yaml"
  Scenario: The last hop
    When I follow "ant" on channel "stable" starting at "1.3.0"
    Then "ant" is installed at "1.4.0"
  Scenario: The first hop
    When I subscribe to "ant" starting at "1.1.0" with manual approval
    And I approve the install plan of "ant"
    And I approve the install plan of "ant"
    Then "ant" is installed at "1.2.0"
`

const partialCoverage = `
Coverage of catalog.yaml: 1 of 2 channels, 2 of 7 edges
  ant, channel back: nothing was installed from it; 0 of 4 edges
    Never taken:
      1.3.0 -> 1.4.0 (replaces)
      1.2.0 -> 1.3.0 (replaces)
      1.1.0 -> 1.2.0 (replaces)
      1.4.0 -> 0.1.0 (replaces)
  ant, channel stable: 2 of 3 edges
    Never taken:
      1.2.0 -> 1.3.0 (replaces)
    Taken:
      1.3.0 -> 1.4.0 (replaces)
      1.1.0 -> 1.2.0 (replaces)
`

func TestCoverageSurvivesShards(t *testing.T) {
	inFolderWith(t, "catalog.yaml", longChannel(4), "features/a.feature", partlyCovered)
	olmspec(t, "run", "--coverage").expect(t, 0, partialCoverage)
	olmspec(t, "run", "--coverage", "--shard", "1/2", "-o", "json:1.json").expect(t, 0, "1 of 7 edges")
	olmspec(t, "run", "--coverage", "--shard", "2/2", "-o", "json:2.json").expect(t, 0, "1 of 7 edges")
	olmspec(t, "report", "1.json", "2.json", "-o", "html:page.html").expect(t, 0, partialCoverage)
	olmspec(t, "report", "1.json", "2.json", "-o", "markdown").expect(t, 0, partialCoverage)
	olmspec(t, "report", "1.json", "2.json", "-o", "json").expect(t, 0, `"neverTaken":[{"from":"ant.v1.2.0","to":"ant.v1.3.0","kind":"replaces"}]`)

	row := regexp.MustCompile(`(?s)<details class="row partly coverage".*?</details>`).FindString(contentOf(t, "page.html"))
	if taken, missed := strings.Count(row, "was upgraded to"), strings.Count(row, `"edge replaces missed"`); taken != 2 || missed != 1 {
		t.Errorf("the graph has %d edges taken and %d never taken, want 2 and 1:\n%s", taken, missed, row)
	}

	if plain := olmspec(t, "run", "--shard", "2/2", "-o", "json:2.json"); strings.Contains(plain.output, "Coverage") {
		t.Errorf("coverage was not asked for:\n%s", plain.output)
	}
	olmspec(t, "report", "1.json", "2.json").expect(t, 2, "only one of them ran with --coverage")
}

func TestCoverageSaysWhatItLeavesOut(t *testing.T) {
	const steps = "\nWhen I follow \"ant\" on channel \"stable\"\nThen \"ant\" is installed at \"1.1.0\"\n"
	inFolderWith(t, "catalog.yaml", longChannel(1), "long.yaml", longChannel(1001),
		"table.feature", "Feature: F\nScenario: S\nGiven a catalog \"main\" with bundles:\n| package | version |\n| ant | 1.1.0 |"+steps,
		"file.feature", "Feature: F\nScenario: S\nGiven a catalog \"main\" from \"catalog.yaml\""+steps,
		"long.feature", "Feature: F\nScenario: S\nGiven a catalog \"main\" from \"long.yaml\"\nWhen I follow \"ant\" on channel \"stable\"\nThen \"ant\" is installed at \"1.1001.0\"\n")
	olmspec(t, "run", "--coverage", "table.feature").expect(t, 0, "no scenario read a catalog from a path")
	olmspec(t, "run", "--coverage", "file.feature", "--olm", "2023-10").expect(t, 0, "leaves out the scenarios on OLM 2023-10")
	olmspec(t, "run", "--coverage", "long.feature").expect(t, 0, "the edges of 2 channels were not counted", "limit of 1000 entries")
}
