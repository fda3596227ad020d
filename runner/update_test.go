package runner_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/runner"
)

func update(t *testing.T, feature, selector string) (rewritten, log string) {
	t.Helper()
	path := runtest.Write(t, feature)
	var out strings.Builder
	if err := runner.Update(t.Context(), runner.Options{Paths: []string{path + selector}}, &out); err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text), out.String()
}

func TestUpdateRewritesRowsAndNothingElse(t *testing.T) {
	const before = twoProviders + `Scenario: s
	When I subscribe to "app"
	Then the installed bundles are:
		| Version | package |
		# The dependency.
		| 0.9.0   | first   | # stale
		|1.0.0|app|
		| 1.0.0   | surplus |
	And the subscriptions are:
		| name |
		| app  |`
	const after = twoProviders + `Scenario: s
	When I subscribe to "app"
	Then the installed bundles are:
		| Version | package |
		# The dependency.
		| 1.0.0   | first   | # stale
		|1.0.0|app|
	And the subscriptions are:
		| name                 |
		| app                  |
		| first-stable-one-olm |`
	for _, saved := range []func(string) string{
		func(text string) string { return text },
		func(text string) string { return "\ufeff" + strings.ReplaceAll(text+"\n", "\n", "\r\n") },
	} {
		rewritten, log := update(t, saved(before), "")
		if diff := cmp.Diff(saved(after), rewritten); diff != "" {
			t.Error(diff)
		}
		if !strings.Contains(log, "-\t\t| 1.0.0   | surplus |\n") || !strings.Contains(log, "+\t\t| first-stable-one-olm |\n") {
			t.Errorf("the log has no diff:\n%s", log)
		}
		runtest.MustPass(t, rewritten, runner.Options{})
	}
}

func TestUpdateDeclinesWhereRunsDisagree(t *testing.T) {
	const emptyTable = "Then the installed bundles are:\n| package |\n"
	const outline = twoProviders + "Scenario Outline: s\nWhen I subscribe to \"<p>\"\n" + emptyTable + "Examples:\n| p |\n| first |\n| second |\n"
	for _, test := range []struct{ feature, selector, want string }{
		{twoProviders + "@variant:arbitrary-catalog-order\nScenario: s\nWhen I subscribe to \"app\"\n" + emptyTable, "", "disagree"},
		{outline, "", "disagree"},
		{outline, ":16", "line 17 shares the table"},
		{twoProviders + "Scenario Outline: s\nWhen I subscribe to \"app\"\n" + emptyTable + "| <p> |\nExamples:\n| p |\n| app |\n", "", "placeholders"},
	} {
		if rewritten, log := update(t, test.feature, test.selector); rewritten != test.feature || !strings.Contains(log, test.want) {
			t.Errorf("want no change because of %q, got:\n%s", test.want, log)
		}
	}
}

const (
	staleRow   = "| gone |\n"
	staleTable = twoProviders + "Scenario: s\nWhen I subscribe to \"first\"\nThen the installed bundles are:\n| package |\n| first |\n" + staleRow +
		"And \"first\" is installed at \"9.9.9\"\n"
)

func TestUpdateRewritesAFileOnceHoweverManyPathsLeadToIt(t *testing.T) {
	path := runtest.Write(t, staleTable)
	dir := filepath.Dir(path)
	if err := errors.Join(os.Symlink(path, filepath.Join(dir, "link.feature")), os.Symlink(dir, dir+"-link")); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	var log strings.Builder
	err := runner.Update(t.Context(), runner.Options{Paths: []string{dir, dir + "-link", path}}, &log)
	if text, _ := os.ReadFile(path); err != nil || string(text) != strings.Replace(staleTable, staleRow, "", 1) {
		t.Errorf("error %v, and the file is now:\n%s", err, text)
	}
	if strings.Count(log.String(), "+++ ") != 1 || strings.Contains(log.String(), "not updated") {
		t.Error(log.String())
	}
}

func TestUpdateLeavesAFileThatChangedMeanwhile(t *testing.T) {
	path, edited := runtest.Write(t, staleTable), "# A new first line.\n"+staleTable
	var log strings.Builder
	err := runner.Update(t.Context(), runner.Options{Paths: []string{path}, Progress: func(_, _, _ int) {
		if err := os.WriteFile(path, []byte(edited), 0o600); err != nil {
			t.Error(err)
		}
	}}, &log)
	if text, _ := os.ReadFile(path); err != nil || string(text) != edited || !strings.Contains(log.String(), "changed since it was read") {
		t.Errorf("error %v, log %q, and the file is now:\n%s", err, log.String(), text)
	}
}

func TestUpdateKeepsTheAuthorsWording(t *testing.T) {
	const start = twoProviders + "Scenario: s\nWhen the user subscribes to 'first'\nThen the installed operators should be:\n| package |\n"
	if rewritten, _ := update(t, start+"| gone    |\n", ""); rewritten != start+"| first   |\n" {
		t.Errorf("the file is now:\n%s", rewritten)
	}
}
