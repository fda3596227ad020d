package explain_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// crowded has operators that all hold one dependency below its head. With upgrades they make OLM's solver
// backtrack, so that the scenario has many alternatives.
func crowded(tb testing.TB, operators int, upgrades bool) (passing, failing string) {
	const header = "| package | version | replaces | requires |\n"
	early, late, subscribe := "| base | 1.0.0 | | |\n", "| base | 1.1.0 | 1.0.0 | |\n| base | 1.2.0 | 1.1.0 | |\n", ""
	for i := range operators {
		early += fmt.Sprintf("| p%d | 1.0.0 | | base <1.1.0 |\n", i)
		subscribe += fmt.Sprintf("* I subscribe to \"p%d\"\n", i)
		if upgrades {
			late += fmt.Sprintf("| p%d | 1.1.0 | 1.0.0 | base <1.1.0 |\n", i)
		}
	}
	story := "Feature: F\nScenario: S\n* a catalog \"m\" with bundles:\n" + header + early + subscribe + "* catalog \"m\" gains bundles:\n" + header + late
	return runtest.Write(tb, story+`* "p0" stays within "1.x"`), runtest.Write(tb, story+`* "base" is installed at "9.0.0"`)
}

func runOne(ctx context.Context, tb testing.TB, path string, want reports.Status) reports.Scenario {
	results, err := runner.Run(ctx, runner.Options{Paths: []string{path}, Jobs: 1})
	if err != nil {
		tb.Fatal(err)
	}
	if results.Scenarios[0].Status != want {
		tb.Fatal(runtest.Text(tb, results))
	}
	return results.Scenarios[0]
}

var crowds = []struct {
	operators int
	upgrades  bool
}{{4, true}, {30, false}}

func TestAnExplanationDoesAtMostThreeTimesTheWorkOfItsScenario(t *testing.T) {
	for _, crowd := range crowds {
		passing, failing := crowded(t, crowd.operators, crowd.upgrades)
		ctx, scenario := whatif.WithBudget(t.Context(), math.MaxInt)
		runOne(ctx, t, passing, reports.Passed)
		ctx, both := whatif.WithBudget(t.Context(), math.MaxInt)
		why := runOne(ctx, t, failing, reports.Failed).Failure.Explanation
		t.Logf("%+v: %d writes to pass, and %d to fail", crowd, scenario.Spent, both.Spent)
		if scenario.Spent == 0 || both.Spent > 4*scenario.Spent || !strings.Contains(strings.Join(why, "\n"), "base") {
			t.Errorf("%+v: too much work, or no explanation: %q", crowd, why)
		}
	}
}

// BenchmarkExplanation gives the time of a failing scenario as a multiple of that of the same scenario passing.
func BenchmarkExplanation(b *testing.B) {
	for _, crowd := range crowds {
		b.Run(fmt.Sprintf("%+v", crowd), func(b *testing.B) {
			passing, failing := crowded(b, crowd.operators, crowd.upgrades)
			var passed, failed time.Duration
			for b.Loop() {
				start := time.Now()
				runOne(b.Context(), b, passing, reports.Passed)
				between := time.Now()
				runOne(b.Context(), b, failing, reports.Failed)
				passed, failed = passed+between.Sub(start), failed+time.Since(between)
			}
			b.ReportMetric(float64(failed)/float64(passed), "failing/passing")
		})
	}
}
