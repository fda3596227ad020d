package runner_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
	"github.com/olmspec/olmspec/simulator"
)

func requireRefusal(t *testing.T, feature, want string) {
	t.Helper()
	results, err := runner.Run(t.Context(), runner.Options{Paths: []string{runtest.Write(t, feature)}})
	got := fmt.Sprint(err)
	if err == nil && results.Scenarios[0].Failure != nil {
		got = results.Scenarios[0].Failure.Message
	}
	if !strings.Contains(got, want) {
		t.Errorf("want a refusal with %q, got %.300q", want, got)
	}
}

// fileOfSize takes no room on most file systems.
func fileOfSize(t *testing.T, name string, size int64) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, size); err != nil {
		t.Fatal(err)
	}
	return filepath.ToSlash(path)
}

func TestLimitsOnFeatureFiles(t *testing.T) {
	const start, step, expanded = "Feature: f\n", "Then nothing is installed\n", "past the limit of 256 MiB"
	requireRefusal(t, start+strings.Repeat("\n", 2_000_000), "limit of 2,000,000 lines")
	requireRefusal(t, start+"Background:\n"+strings.Repeat(step, 2000)+strings.Repeat("Scenario: s\n"+step, 2000), expanded)
	requireRefusal(t, start+"Scenario Outline: s\n"+strings.Repeat(step, 2000)+"Examples:\n"+strings.Repeat("|a|\n", 2000), expanded)
	requireRefusal(t, start+"Scenario Outline: s\n"+strings.Repeat(`Then "`+strings.Repeat("<a>", 100)+"\" is not installed\n", 100)+
		"Examples:\n|a|\n|"+strings.Repeat("x", 50_000)+"|\n", expanded)
	_, err := runner.Run(t.Context(), runner.Options{Paths: []string{fileOfSize(t, "large.feature", 64<<20+1)}})
	if !strings.Contains(fmt.Sprint(err), "limit of 64 MiB") {
		t.Error(err)
	}
}

const withApp = `Feature: f
Scenario: s
Given a catalog "main" with bundles:
  | package | version | provides           |
  | app     | 1.0.0   | example.com/v1/App |
And I subscribe to "app"
`

func TestLimitsOnYAML(t *testing.T) {
	long := "a: &a " + strings.Repeat("x", 50_000) + "\nb:\n"
	nested := "l0: &l0 [x]\n"
	for level := 1; level < 12; level++ {
		nested += fmt.Sprintf("l%d: &l%[1]d [%s]\n", level, strings.Repeat(fmt.Sprintf("*l%d,", level-1), 9))
	}
	scenario := func(step, doc string) string {
		return withApp + "When " + step + "\n\"\"\"\n" + doc + "\"\"\"\nThen resolution succeeds\n"
	}
	for _, step := range []string{
		`I apply:`, `I patch Subscription "app" with:`, `Subscription "app" matches:`, `a catalog "other" with content:`,
		`"app" at "1.0.0" in catalog "main" has its CSV patched with:`,
		`"app" at "1.0.0" in catalog "main" has its CRD "apps.example.com" patched with:`,
		`"app" at "1.0.0" in catalog "main" has property "example":`,
	} {
		t.Run(step, func(t *testing.T) {
			requireRefusal(t, scenario(step, long+strings.Repeat("- *a\n", 1000)), "YAML aliases expand")
			requireRefusal(t, scenario(step, nested), "YAML aliases expand")
			requireRefusal(t, scenario(step, "a: [\n"+strings.Repeat(strings.Repeat("1,", 10_000)+"\n", 101)+"]\n"), "limit of 1,000,000 values")
		})
	}
	requireRefusal(t, scenario("I apply:", strings.Repeat("---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: c}\n"+long+strings.Repeat("- *a\n", 200), 8)), "2,000,000 values together")
	requireRefusal(t, withApp+`When I apply "`+fileOfSize(t, "large.yaml", 64<<20+1)+"\"\nThen resolution succeeds", "limit of 64 MiB")
}

// chancy asks so many questions, with so many answers each, of each cluster that it opens.
type chancy struct {
	simulator.Backend
	questions, answers int
	opened             *atomic.Int64
}

func (b chancy) Open(ctx context.Context, options cluster.Options) (cluster.Cluster, error) {
	answers := make([]string, b.answers)
	for i := range answers {
		answers[i] = fmt.Sprint(i)
	}
	for range b.questions {
		options.Chooser.Choose("which", answers)
	}
	b.opened.Add(1)
	return b.Backend.Open(ctx, options)
}

func TestTheLimitOnAlternatives(t *testing.T) {
	run := func(questions, answers int) (result reports.Scenario, runs int64) {
		backend := chancy{questions: questions, answers: answers, opened: new(atomic.Int64)}
		options := runner.Options{Backends: []runner.Backend{{Name: "sim", Backend: backend}}}
		result = runtest.Run(t, "Feature: f\nScenario: s\nThen nothing is installed", options).Scenarios[0]
		return result, backend.opened.Load()
	}
	if at, runs := run(3, 10); at.Status != reports.Passed || at.Alternatives != 1000 || runs != 1000 {
		t.Errorf("at the limit: %s in %d alternatives and %d runs", at.Status, at.Alternatives, runs)
	}
	for _, c := range []struct{ questions, answers, mostRuns int }{{1, 1001, 1}, {3, 30, 40}, {30, 2, 70}, {11, 2, 300}} {
		past, runs := run(c.questions, c.answers)
		if past.Failure == nil || !strings.Contains(past.Failure.Message, "limit of 1000 alternatives") || runs > int64(c.mostRuns) {
			t.Errorf("%+v: after %d runs: %+v", c, runs, past.Failure)
		}
	}
}

func TestTheLimitOnSavedResults(t *testing.T) {
	if _, err := reports.Merge(fileOfSize(t, "large.json", 512<<20+1)); !strings.Contains(fmt.Sprint(err), "limit of 512 MiB") {
		t.Error(err)
	}
}
