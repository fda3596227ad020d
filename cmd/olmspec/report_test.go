package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// shardedSuite makes a new folder current, with two feature files of four cases each. Two cases fail if so asked.
func shardedSuite(t *testing.T, failing bool) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, version := range map[string]string{"a": "1.0.0", "b": map[bool]string{false: "1.0.0", true: "2.0.0"}[failing]} {
		feature := fmt.Sprintf(`@olm:v0 @olm:v1
Feature: %s
  Scenario Outline: Installs
    Given a catalog "main" with bundles:
      | package | version |
      | ant     | 1.0.0   |
    When I follow "ant"
    Then "ant" is installed at "<version>"
    Examples:
      | version |
      | 1.0.0   |
      | %s   |
`, name, version)
		if err := os.WriteFile(name+".feature", []byte(feature), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// exitsWith runs olmspec, and returns its output without durations.
func exitsWith(ctx context.Context, t *testing.T, code int, args ...string) string {
	t.Helper()
	var output strings.Builder
	if got := execute(ctx, args, nil, &output, &output); got != code {
		t.Fatalf("olmspec %q exits with %d, want %d:\n%s", args, got, code, &output)
	}
	return regexp.MustCompile(` \([0-9.]+m?s\)`).ReplaceAllString(output.String(), "")
}

// runShard runs a shard that passes, and returns its results file.
func runShard(t *testing.T, shard string, args ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "results.json")
	exitsWith(t.Context(), t, 0, append([]string{"run", "--shard", shard, "--format", "json:" + file}, args...)...)
	return file
}

func TestMergedShardsReadAsTheWholeRun(t *testing.T) {
	shardedSuite(t, true)
	whole := exitsWith(t.Context(), t, exitFailed, "run", ".", "--trace")
	for i, shard := range []struct {
		code   int
		counts string
	}{{exitFailed, "3 scenarios"}, {exitFailed, "3 scenarios"}, {0, "2 scenarios"}} {
		got := exitsWith(t.Context(), t, shard.code, "run", ".", "--trace", "--shard", fmt.Sprint(i+1, "/3"), "--format", fmt.Sprint("json:", i+1, ".json"))
		if !strings.Contains(got, shard.counts) {
			t.Errorf("shard %d has not %s:\n%s", i+1, shard.counts, got)
		}
	}
	if merged := exitsWith(t.Context(), t, exitFailed, "report", "3.json", "1.json", "2.json", "--trace"); merged != whole {
		t.Errorf("merged:\n%s\nwhole:\n%s", merged, whole)
	}
}

func TestShardsDependOnNeitherCheckoutNorPathOrder(t *testing.T) {
	shardedSuite(t, false)
	first := runShard(t, "1/3", "a.feature", "b.feature")
	shardedSuite(t, false)
	second, third := runShard(t, "2/3", "b.feature", "./a.feature"), runShard(t, "3/3", ".")
	got := exitsWith(t.Context(), t, 0, "report", first, second, third, "--trace")
	cases := map[string]bool{}
	for _, heading := range regexp.MustCompile(`[ab]\.feature:\d+: .*`).FindAllString(got, -1) {
		cases[heading] = true
	}
	if len(cases) != 8 {
		t.Errorf("%d different cases ran, want 8:\n%s", len(cases), got)
	}
}

func TestAnEmptyShardRanNothingAndStillMerges(t *testing.T) {
	shardedSuite(t, false)
	exitsWith(t.Context(), t, exitUnusable, "run", "a.feature:11", "--shard", "3/3", "--format", "json:empty.json")
	exitsWith(t.Context(), t, 0, "report", runShard(t, "1/3", "a.feature:11"), runShard(t, "2/3", "a.feature:11"), "empty.json")
	exitsWith(t.Context(), t, exitUnusable, "run", ".", "--shard", "1/3", "--name", "matches nothing")
}

func TestReportRefusesShardsThatAreNotOneWholeRun(t *testing.T) {
	shardedSuite(t, false)
	first := runShard(t, "1/2", ".")
	refuses := func(want string, others ...string) {
		t.Helper()
		if got := exitsWith(t.Context(), t, exitUnusable, append([]string{"report", first}, others...)...); !strings.Contains(got, want) {
			t.Errorf("%q is not in:\n%s", want, got)
		}
	}
	refuses("shard 2/2 is missing")
	refuses("shard 1/2 is repeated", first, runShard(t, "2/2", "."))
	refuses("from another run", runShard(t, "2/2", "a.feature"))
	refuses("from another run", runShard(t, "2/2", ".", "--prove"))

	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	exitsWith(interrupted, t, exitUnusable, "run", ".", "--shard", "2/2", "--format", "json:interrupted.json")
	refuses("ended with an error: shard 2/2", "interrupted.json")

	t.Setenv("OLMSPEC_RUN_ID", "another pipeline")
	refuses("from another run", runShard(t, "2/2", "."))
}
