package main

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

const passing = "Scenario: fine\nThen nothing is installed\n"

func TestExitCodes(t *testing.T) {
	for _, test := range []struct {
		name, scenarios, args string
		code                  int
		want                  string
	}{
		{"a pass", passing, "", 0, "1 passed"},
		{"a false claim", passing + "Scenario: s\nThen resolution fails", "", 1, "a.feature:5"},
		{"an undefined step", passing + "Scenario: s\nThen nothing is instaled", "", 1, "the nearest is: nothing is installed"},
		{"a bad argument fails only its scenario", passing + "Scenario: s\nThen Widgit \"a\" does not exist", "", 1, "1 passed, 1 failed"},
		{"no assertion", "Scenario: s\nWhen I work in namespace \"a\"", "", 1, "no assertion"},
		{"no steps", "Scenario: s\n", "", 1, "no assertion"},
		{"an assertion only in the Background", "Background:\nThen nothing is installed\nScenario: s\nWhen I work in namespace \"a\"", "", 1, "no assertion"},
		{"a misspelt keyword", "Scenario: s\nWhn I subscribe to \"a\"\nThen nothing is installed", "", 2, `a.feature:3: misspelt keyword "Whn"`},
		{"an unknown API", "@olm:v2\n" + passing, "", 2, `a.feature:2: @olm:v2: unknown OLM API "v2"`},
		{"an unknown variant", "@variant:keep-version\n" + passing, "", 2, `a.feature:2: @variant:keep-version: unknown variant`},
		{"a variant of another API", "@variant:keep-installed-version\n" + passing, "", 2, "no meaning for @olm:v0"},
		{"a misspelt tag", "@varient:infer-csv-apiversion\n" + passing, "", 2, `did you mean "@variant:infer-csv-apiversion"?`},
		{"a tag in capitals", "@OLM:v1\n" + passing, "", 2, `did you mean "@olm:v1"?`},
		{"a tag of one's own", "@bug:12 @ocm:hub @patches:CVE-1\n" + passing, "", 0, "1 passed"},
		{"a variant of another API, not selected", "@catches:infer-csv-apiversion\nScenario: s\nThen resolution fails\n" + passing, "--olm v1 --name fine", 0, "1 passed"},
		{"a bad @since", "@since:soon\n" + passing, "", 2, "bad version"},
		{"no scenario", "", "", 2, "no scenario"},
		{"no scenario selected", passing, "--tags @none", 2, "no scenario"},
		{"no scenario at the line", passing, "features/a.feature:9", 2, "no scenario at this line"},
		{"a missing file", passing, "b.feature", 2, "b.feature: no such file"},
		{"a bad tag expression", passing, "--tags smoke", 2, "bad tag expression"},
		{"an unknown flag", passing, "--fast", 2, "--fast"},
		{"an unknown format", passing, "--format junt:a.xml", 2, `did you mean "junit"?`},
		{"two documents on standard output", passing, "--format junit --format json", 2, "write junit:FILE"},
		{"a control character in an error", passing, "\x1b[2J.feature", 2, `\x1b[2J.feature: no such file`},
		{"an unknown back end", passing, "--backend kin", 2, `did you mean "kind"?`},
		{"an unknown --olm", passing, "--olm 1", 2, "unknown OLM API"},
		{"an unknown --variant", passing, "--variant x", 2, "unknown variant"},
		{"a --variant that nothing uses", passing, "--variant keep-installed-version", 2, "no meaning"},
		{"--trace", "Scenario: s\nWhen I subscribe to \"a\" from catalog \"c\"\nThen resolution fails", "--trace", 0, "Subscription a: ResolutionFailed"},
	} {
		t.Run(test.name, func(t *testing.T) {
			inFolderWith(t, "features/a.feature", "Feature: f\n"+test.scenarios)
			olmspec(t, strings.Fields("run "+test.args)...).expect(t, test.code, test.want)
		})
	}
}

func TestAReportInAFileLeavesTextOnTheTerminal(t *testing.T) {
	inFolderWith(t, "features/a.feature", "Feature: f\n@olm:v0 @olm:v1\n"+passing)
	olmspec(t, "run", "--format", "junit:out/junit.xml").expect(t, 0, "2 passed")
	if cases := strings.Count(contentOf(t, "out/junit.xml"), "<testcase "); cases != 2 {
		t.Errorf("%d test cases, want one for each API", cases)
	}
}

func TestUpdateShowsTheDiffAndThenPasses(t *testing.T) {
	inFolderWith(t, "features/a.feature", "Feature: f\nScenario: s\nThen the installed bundles are:\n| package |\n| ghost   |\n")
	olmspec(t, "run").expect(t, 1)
	olmspec(t, "run", "--update").expect(t, 0, "-| ghost   |", "1 passed")
}

func TestUpdateKeepsItsDiffOutOfADocument(t *testing.T) {
	inFolderWith(t, "features/a.feature", "Feature: f\nScenario: s\nThen the installed bundles are:\n| package |\n| ghost   |\n")
	var stdout, stderr strings.Builder
	code := execute(t.Context(), strings.Fields("run --update --format json"), strings.NewReader(""), &stdout, &stderr)
	if code != 0 || !json.Valid([]byte(stdout.String())) || !strings.Contains(stderr.String(), "-| ghost") {
		t.Errorf("exit %d\nstandard output: %s\nstandard error: %s", code, &stdout, &stderr)
	}
}

func TestBackEndFlagsAreKeptForRunningAgain(t *testing.T) {
	var backends backendFlags
	flags := pflag.NewFlagSet("run", pflag.ContinueOnError)
	backends.addTo(flags)
	if err := flags.Parse(strings.Fields("--backend kind --keep --v0-manifests a.yaml --v0-manifests b.yaml")); err != nil {
		t.Fatal(err)
	}
	if got, want := backends.clusters.given(flags), []string{"--keep=true", "--v0-manifests=a.yaml,b.yaml"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
