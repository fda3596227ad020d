package runner_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

const everyVersion = `Feature: f
Scenario: s
Given a catalog "main" with bundles:
| package | version | replaces | skips |
| app     | 1.10.0  | 1.0.0    | 1.1.0 |
| app     | 1.0.0   |          |       |
| app     | 1.1.0   | 1.0.0    |       |
| app     | 2.0.0   | 1.10.0   |       |
When I follow "app" starting at every version
Then "app" is installed at the head
`

func startsOf(results *reports.Results) (starts []string) {
	for _, s := range results.Scenarios {
		starts = append(starts, s.Example+" "+string(s.Status))
	}
	return starts
}

func TestEveryVersionHasItsOwnResultInOneShard(t *testing.T) {
	feature := strings.Replace(everyVersion, "Then", "Then \"app\" never went through \"1.0.0\"\nAnd", 1)
	want := []string{"starting at 1.0.0 failed", "starting at 1.1.0 passed", "starting at 1.10.0 passed", "starting at 2.0.0 passed"}
	results := runtest.Run(t, feature, runner.Options{})
	if got := startsOf(results); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if text := runtest.Text(t, results); !strings.Contains(text, "s [starting at 1.0.0]") {
		t.Errorf("the report does not name the version that fails:\n%s", text)
	}
	var files []string
	for _, shard := range []string{"1/2", "2/2"} {
		part, err := runner.Run(t.Context(), runner.Options{Paths: []string{results.Scenarios[0].File}, Shard: shard})
		var stored strings.Builder
		if err != nil || reports.Write(&stored, "json", part, reports.Style{}) != nil {
			t.Fatalf("shard %s: %v", shard, err)
		}
		files = append(files, runtest.Write(t, stored.String()))
	}
	if merged, err := reports.Merge(files...); err != nil {
		t.Error(err)
	} else if got := startsOf(merged); !slices.Equal(got, want) {
		t.Errorf("the shards have %q, want %q", got, want)
	}
}

func TestOLMv0StartsAtASkippedVersionToo(t *testing.T) {
	want := []string{"starting at 1.0.0 failed", "starting at 1.1.0 passed", "starting at 1.10.0 failed", "starting at 2.0.0 failed"}
	results := runtest.Run(t, everyVersion+`And "app" went through "1.1.0, 1.10.0, 2.0.0"`, runner.Options{})
	if got := startsOf(results); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q:\n%s", got, want, runtest.Text(t, results))
	}
}

func TestLintFindsAChannelThatHasNoVersionsToList(t *testing.T) {
	path := runtest.Write(t, strings.Replace(everyVersion, "starting", `on channel "stabel" starting`, 1))
	_, faults, err := runner.Lint(t.Context(), runner.Options{Paths: []string{path}})
	if err != nil || len(faults) != 1 || !strings.Contains(faults[0], `:9: every version: package "app" has no channel "stabel"`) {
		t.Errorf("faults = %q, error = %v", faults, err)
	}
}
