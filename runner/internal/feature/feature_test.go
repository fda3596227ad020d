package feature_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/runner/internal/feature"
	"github.com/olmspec/olmspec/steps"
)

const clean = `@olm:v1
Feature: Pins
  The version is optional. An extension moves when it is unset.
  When in doubt, pin "exactly".

  Background:
    Given a catalog "main" with bundles:
      | package | version | skipRange          |
      | app     | 1.0.0   | <0.5.0 \|\| >2.0.0 |

  Scenario Outline: Pinned to <version>
    When I install extension "app" at version "<version>"
    Then resolution <outcome>
    And its message contains:
      """
      <version> and <nil>
      """

    Examples:
      | version | outcome |
      | 3.0.0   | fails   |
`

func read(t *testing.T, text string) ([]*feature.Scenario, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.feature", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := feature.Read("a.feature", nil, steps.Standard())
	return file.Scenarios, err
}

func TestOutlinesAreFilledIn(t *testing.T) {
	scenarios, err := read(t, clean)
	if err != nil {
		t.Fatal(err)
	}
	s := scenarios[0]
	got := []string{s.Name, s.Example, fmt.Sprint(s.Line), s.Steps[0].Table[1][2], s.Steps[1].Text, *s.Steps[3].DocString}
	want := []string{"Pinned to 3.0.0", "version=3.0.0, outcome=fails", "21", "<0.5.0 || >2.0.0", `I install extension "app" at version "3.0.0"`, "3.0.0 and <nil>"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheWayAFileIsSavedChangesNothing(t *testing.T) {
	want, _ := read(t, clean)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"BOM":              "\ufeff" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":           utf16,
		"tabs":             strings.ReplaceAll(strings.ReplaceAll(clean, "\n      ", "\n\t\t"), "\n    ", "\n\t"),
		"no last line end": strings.TrimSpace(clean),
		"trailing space":   strings.ReplaceAll(clean, "|\n", "|  \n"),
		"empty row":        clean + "      |  |  |\n",
		"column case":      strings.Replace(clean, `"<version>"`, `"<Version>"`, 1),
	} {
		got, err := read(t, text)
		if diff := cmp.Diff(want, got, cmp.AllowUnexported(feature.Scenario{})); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestSlipsAreRefusedWithLineAndCause(t *testing.T) {
	const start = "Feature: f\n  Scenario: s\n"
	const table = start + "    Given a catalog \"c\" with bundles:\n"
	for _, test := range []struct{ text, want string }{
		{start + "    Gven I subscribe to \"a\"\n    Then nothing is installed", `3: misspelt keyword "Gven" (did you mean "Given"?)`},
		{start + "\n    # note\n    when I subscribe to \"a\"\n    Then nothing is installed", `5: misspelt keyword "when"`},
		{start + "    Wehn I subscibe to \"a\"\n    Then nothing is installed", `3: misspelt keyword "Wehn"`},
		{start + "    Provided I subscribe to \"a\"\n    Then nothing is installed", `3: misspelt keyword "Provided"`},
		{start + "    I subscribe to \"a\"\n    Then nothing is installed", "3: this step has no keyword"},
		{start + "    When\tI subscribe to \"a\"\n    Then nothing is installed", "3: keyword \"When\" is not followed by a plain space"},
		{start + "    When I subscribe to \"a\"\n    Thne nothing is installed", `4: misspelt keyword "Thne"`},
		{"Feature: f\n  Scenario s\n    Then nothing is installed", `2: misspelt keyword "Scenario" (it needs a colon)`},
		{"Feature: f\n  Senario: s\n    Then nothing is installed", `2: misspelt keyword "Senario:"`},
		{"Feature: f\n  Backgroud:\n    Given I subscribe to \"a\"\n  Scenario: s\n    Then nothing is installed", `2: misspelt keyword "Backgroud:"`},
		{"Feature: f\n  Test: s\n    Then nothing is installed", "3: this step is not under a Scenario:"},
		{"Scenario: s\n  Then nothing is installed", `1: "Scenario: s" comes before the "Feature:" line`},
		{table + "      | package | skipRange |\n      | a | <1.0.0 || >2.0.0 |", `5: the || in "<1.0.0 || >2.0.0" splits the cell; write \|\|`},
		{table + "      | package | version\n      | a | 1.0.0", `4: the cell "version" has no closing |`},
		{table + "      | package | version |\n      | a | 1.0.0", `5: the cell "1.0.0" has no closing |`},
		{table + "      | package | version |\n      | a |", "5: the row has another number of cells"},
		{start + "    When I apply:\n    \"\"\"\n    a: b\n", `closing """`},
		{"Feature: f\n  Scenario Outline: s\n    Then \"<p>\" is not installed", "2: the outline has no Examples"},
		{"Feature: f\n  Scenario Outline: s\n    Then \"<p>\" is not installed\n  Examples:\n    | p |", "4: the Examples have no rows"},
		{"Feature: f\n  Scenario Outline: s\n    Then \"<pkg>\" is not installed\n  Examples:\n    | pk |\n    | a |", `3: unknown Examples column "pkg"`},
		{start + "    # " + strings.Repeat("x", 70_000), "3: the line has 70006 bytes, past the limit of 60000"},
		{strings.ReplaceAll(clean, "\n", "\r"), "1: lines end in a bare carriage return"},
		{start + "    Then \"caf\xe9\" is not installed", "3: the text is not UTF-8"},
	} {
		if _, err := read(t, test.text); err == nil || !strings.HasPrefix(err.Error(), "a.feature:") || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.200s\nerror = %v\nwant %s", test.text, err, test.want)
		}
	}
}

func TestProseIsNotTakenForASlip(t *testing.T) {
	for _, text := range []string{
		"Feature: f\n  Role: administrator\n  Scenario names state the rule.\n  Scenario: s\n    Then nothing is installed",
		"Feature: f\n  Scenario Outline: s\n    Then resolution fails with \"<p> is <nil>\"\n  Examples:\n    | p |\n    | a |",
	} {
		if scenarios, err := read(t, text); err != nil || len(scenarios) != 1 {
			t.Errorf("%s\ngave %d scenarios and error %v", text, len(scenarios), err)
		}
	}
}

func TestAFolderHasItsLinkedFeaturesAndNotItsHiddenOnes(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, folder := range []string{"features/..data", "common"} {
		if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(folder+"/a.feature", []byte(clean), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Symlink("..data/a.feature", "features/a.feature"), os.Symlink("../common", "features/linked"), os.Symlink(".", "features/self")); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	selection, err := feature.Load([]string{"features"}, nil, steps.Standard())
	var files []string
	for _, scenario := range selection.Scenarios {
		files = append(files, filepath.ToSlash(scenario.File))
	}
	if diff := cmp.Diff([]string{"features/a.feature", "features/linked/a.feature"}, files); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestALineSelectsScenarios(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.feature")
	text := clean + "      | 1.0.0 | succeeds |\n\n  Scenario: Other\n    Then nothing is installed\n"
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[int]string{2: "[21 22 24]", 11: "[21 22]", 13: "[21 22]", 22: "[22]", 25: "[24]", 23: "[]"} {
		selected := fmt.Sprintf("%s:%d", path, line)
		selection, err := feature.Load([]string{selected, selected}, nil, steps.Standard())
		lines := []int{}
		for _, scenario := range selection.Scenarios {
			lines = append(lines, scenario.Line)
		}
		if fmt.Sprint(lines) != want || (err != nil) != (want == "[]") {
			t.Errorf("line %d selects %v with error %v, want %s", line, lines, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(clean)
	f.Add("Feature: f\nRule: r\nBackground:\nGiven x\n|a||\nScenario: s\ntext\n* y\n```\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := feature.Parse("a.feature", []byte(text), steps.Standard()); err != nil && !errors.As(err, new(*usertext.Error)) {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
