package reports

import (
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	junit "github.com/joshdk/go-junit"

	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/internal/usertext"
)

var sampleVerdicts = []string{
	"passed: The head is installed (v0)",
	"failed: A dependent holds an upgrade back [range=<1.2.0] (v0)",
	"passed: A skipped bundle is installed on request (v0)",
	"passed: A skipped bundle is installed on request (v1)",
	"failed: A plan completes (v0)",
	"skipped: An Operator is pinned (2023-04)",
}

func readJUnit(t *testing.T, results *Results) (tests []junit.Test, verdicts []string) {
	t.Helper()
	suites, err := junit.Ingest([]byte(written(t, "junit", results, Style{})))
	if err != nil {
		t.Fatal(err)
	}
	for _, suite := range suites {
		for _, test := range suite.Tests {
			tests, verdicts = append(tests, test), append(verdicts, string(test.Status)+": "+test.Name)
		}
	}
	return tests, verdicts
}

func TestJUnitIsReadByGoJUnit(t *testing.T) {
	results := sample(t)
	tests, verdicts := readJUnit(t, results)
	if diff := cmp.Diff(sampleVerdicts, verdicts); diff != "" {
		t.Fatal(diff)
	}
	failed, skipped := tests[1], tests[5]
	got := []string{failed.Properties["file"], failed.Properties["line"], failed.Message, failed.Error.Error(), skipped.Message}
	want := []string{
		"features/upgrades.feature", "21", "other bundles are installed", failureText(results, &results.Scenarios[1]),
		"the 2023 API is only simulated",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestJUnitKeepsAwkwardText(t *testing.T) {
	results := awkwardResults()
	tests, _ := readJUnit(t, results)
	if len(tests) != 3 || !strings.HasPrefix(tests[0].Name, usertext.Printable(awkward)) || tests[0].Error.Error() != failureText(results, &results.Scenarios[0]) {
		t.Errorf("got %q", tests)
	}
}

func TestRepeatedNamesAreNumbered(t *testing.T) {
	tests, _ := readJUnit(t, &Results{Scenarios: []Scenario{{Name: "a"}, {Name: "a #2"}, {Name: "a"}, {Name: "a"}, {Name: "a #3"}}})
	var got []string
	for _, test := range tests {
		got = append(got, test.Name)
	}
	if diff := cmp.Diff([]string{"a", "a #2", "a #3", "a #4", "a #3 #2"}, got); diff != "" {
		t.Error(diff)
	}
}

// readCucumber has Cucumber's own converter validate the report, and judges each scenario by its steps.
func readCucumber(t *testing.T, results *Results) (verdicts, messages []string) {
	t.Helper()
	if _, err := os.Stat("testdata/cucumber/node_modules"); err != nil {
		testenv.Missing(t, `needs Node.js, and "npm ci" in reports/testdata/cucumber`)
	}
	node := exec.CommandContext(t.Context(), "node", "testdata/cucumber/read.mjs")
	node.Stdin, node.Stderr = strings.NewReader(written(t, "cucumber", results, Style{})), t.Output()
	output, err := node.Output()
	if err != nil {
		t.Fatal(err)
	}
	var read struct{ Verdicts, Messages []string }
	if err := json.Unmarshal(output, &read); err != nil {
		t.Fatal(err)
	}
	return read.Verdicts, read.Messages
}

func TestCucumberJSONIsReadByCucumbersConverter(t *testing.T) {
	results := sample(t)
	verdicts, messages := readCucumber(t, results)
	if diff := cmp.Diff(sampleVerdicts, verdicts); diff != "" {
		t.Error(diff)
	}
	want := []string{failureText(results, &results.Scenarios[1]), failureText(results, &results.Scenarios[4])}
	if diff := cmp.Diff(want, messages); diff != "" {
		t.Error(diff)
	}
	if verdicts, _ = readCucumber(t, awkwardResults()); len(verdicts) != 3 || !strings.HasPrefix(verdicts[0], "failed: "+usertext.Printable(awkward)) {
		t.Errorf("got %q", verdicts)
	}
}

func writeForGitHub(t *testing.T, results *Results) (log []string, summary string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "summary.md")
	if err := os.WriteFile(path, []byte("earlier\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GITHUB_STEP_SUMMARY", path)
	log = usertext.Lines(written(t, "github", results, Style{}))
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	summary, kept := strings.CutPrefix(string(text), "earlier\n")
	if !kept {
		t.Error("the summary was overwritten")
	}
	return log, summary
}

func TestGitHubAnnotatesTheFailingLine(t *testing.T) {
	t.Setenv("GITHUB_WORKSPACE", testenv.Root(t))
	log, summary := writeForGitHub(t, sample(t))
	const want = "::error file=reports/features/upgrades.feature,line=16,title=A dependent holds an upgrade back [range=<1.2.0] (v0)::FAIL "
	if len(log) != 4 || !strings.HasPrefix(log[0], want) || log[2] != "::notice title=1 scenario skipped::the 2023 API is only simulated" {
		t.Errorf("got %q", log)
	}
	for _, part := range []string{"3 passed, 2 failed, 1 skipped", "bee 1.0.0 needs ant below", "v1: passed, installed ant 1.0.1", "An Operator is pinned"} {
		if !strings.Contains(summary, part) {
			t.Errorf("%q is not in:\n%s", part, summary)
		}
	}
}

func TestGitHubKeepsAwkwardText(t *testing.T) {
	results := awkwardResults()
	log, summary := writeForGitHub(t, results)
	command := regexp.MustCompile(`^::error file=[^:,]+,line=4,title=([^:,]+)::(.*)$`).FindStringSubmatch(log[0])
	if len(log) != 3 || command == nil {
		t.Fatalf("got %q", log)
	}
	decode := strings.NewReplacer("%0A", "\n", "%3A", ":", "%2C", ",", "%25", "%").Replace
	failure := failureText(results, &results.Scenarios[0])
	if !strings.HasPrefix(decode(command[1]), usertext.Printable(awkward)) || decode(command[2]) != failure {
		t.Errorf("got %q", command)
	}
	ownTags := regexp.MustCompile(`</?(h3|p|b|pre|details|summary)>`)
	for block := range strings.SplitSeq(strings.TrimSpace(summary), "\n\n") {
		if !strings.HasPrefix(block, "<") || strings.ContainsAny(ownTags.ReplaceAllString(block, ""), "<>\r\n") {
			t.Errorf("%q is not one block of HTML", block)
		}
	}
	if !strings.Contains(html.UnescapeString(summary), failure) {
		t.Errorf("the failure is not in:\n%s", summary)
	}
}

func TestJobSummaryStaysUnderGitHubsLimit(t *testing.T) {
	results := sample(t)
	for range 3000 {
		results.Scenarios = append(results.Scenarios, results.Scenarios[1])
	}
	if _, summary := writeForGitHub(t, results); len(summary) > 1<<20 || !strings.Contains(summary, "more did not fit") {
		t.Errorf("the summary has %d bytes, and ends with %q", len(summary), summary[len(summary)-100:])
	}
}
