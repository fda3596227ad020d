package steps_test

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
	"github.com/olmspec/olmspec/simulator"
	"github.com/olmspec/olmspec/steps"
)

const dialectName = "operator-controller"

func runDialect(t *testing.T, path string, options runner.Options) *reports.Results {
	t.Helper()
	options.Paths, options.Dialect = []string{filepath.FromSlash(path)}, dialectName
	results, err := runner.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

func TestDialectRunsUpstreamsOwnFeatures(t *testing.T) {
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/operator-framework/operator-controller").Output()
	if err != nil {
		t.Fatal(err)
	}
	results := runDialect(t, strings.TrimSpace(string(dir))+"/test/e2e/features", runner.Options{Strict: true})
	files := map[string]bool{}
	for _, scenario := range results.Scenarios {
		files[scenario.File] = true
		if scenario.Status == reports.Failed || (scenario.Status == reports.Skipped && !strings.HasPrefix(scenario.SkipReason, "needs ")) {
			t.Errorf("%s:%d %s: %+v", filepath.Base(scenario.File), scenario.Line, scenario.Status, scenario.Failure)
		}
	}
	if passed := results.Count(reports.Passed); len(files) != 13 || passed < 20 {
		t.Errorf("%d scenarios of %d files passed, want at least 20 of 13 files", passed, len(files))
	}
}

func TestDialectPassesTrueClaims(t *testing.T) {
	for _, scenario := range runDialect(t, "testdata/dialect/true-claims.feature", runner.Options{}).Scenarios {
		if scenario.Status != reports.Passed {
			t.Errorf("%s: %s: %+v", scenario.Name, scenario.Status, scenario.Failure)
		}
	}
}

func TestEveryAssertionOfTheDialectCanFail(t *testing.T) {
	const path = "testdata/dialect/false-claims.feature"
	vocabulary, err := steps.Dialect(dialectName)
	if err != nil {
		t.Fatal(err)
	}
	stalling := []runner.Backend{{Name: "stalling", Backend: stallingBackend{}}}
	failed := map[*steps.Step]bool{}
	for _, scenario := range slices.Concat(
		runDialect(t, path, runner.Options{Tags: "not @stalled"}).Scenarios,
		runDialect(t, path, runner.Options{Tags: "@stalled", Backends: stalling}).Scenarios,
	) {
		last := scenario.Steps[len(scenario.Steps)-1]
		if last.Status != reports.Failed || scenario.Failure.Cause != reports.FalseClaim {
			t.Errorf("%s: want the last step to be a false claim, got %+v", scenario.Name, scenario.Failure)
		}
		failed[vocabulary.Match(last.Text)] = true
	}
	for _, step := range vocabulary.Steps() {
		if step.Asserts() && !failed[step] {
			t.Errorf("no scenario shows that this can fail: %s", step.Phrase)
		}
	}
}

func TestDialectNamesFaults(t *testing.T) {
	for _, scenario := range runDialect(t, "testdata/dialect/faults.feature", runner.Options{}).Scenarios {
		if failure := scenario.Failure; failure == nil || failure.Cause == reports.FalseClaim || !strings.Contains(failure.Message, scenario.Name) {
			t.Errorf("want an error with %q, got %+v", scenario.Name, failure)
		}
	}
}

// stallingBackend is the simulator with controllers that stop at the first patch.
type stallingBackend struct{ simulator.Backend }

func (b stallingBackend) Open(ctx context.Context, options cluster.Options) (cluster.Cluster, error) {
	c, err := b.Backend.Open(ctx, options)
	return &stallingCluster{Cluster: c}, err
}

type stallingCluster struct {
	cluster.Cluster
	stalled bool
}

func (c *stallingCluster) Patch(ctx context.Context, ref object.Ref, patch []byte) ([]string, error) {
	c.stalled = true
	return c.Cluster.Patch(ctx, ref, patch)
}

func (c *stallingCluster) Settle(ctx context.Context) ([]cluster.Change, error) {
	if c.stalled {
		return nil, nil
	}
	return c.Cluster.Settle(ctx)
}
