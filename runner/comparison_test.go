package runner_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// altered is a simulator with a rule changed, or with chance fixed.
type altered struct {
	cluster.Backend
	variants variant.Set
	script   chance.Script
}

func (a altered) Open(ctx context.Context, options cluster.Options) (cluster.Cluster, error) {
	options.Variants = a.variants
	if a.script != nil {
		options.Chooser = chance.Replay(a.script)
	}
	return a.Backend.Open(ctx, options)
}

func pair(sim, other altered) runner.Options {
	sim.Backend, other.Backend = runner.Simulator(), runner.Simulator()
	return runner.Options{Backends: []runner.Backend{{Name: "sim", Backend: sim}, {Name: "other", Backend: other}}}
}

const blindToTheProvider = twoProviders + `
Scenario: s
  When I subscribe to "app"
  Then "app" is installed at "1.0.0"
`

var anyCatalogFirst = variant.Set{variant.ArbitraryCatalogOrder}

func TestADifferenceFailsAScenarioThatDoesNotAssertOnIt(t *testing.T) {
	runtest.MustPass(t, blindToTheProvider, pair(altered{}, altered{}))
	failure := runtest.Run(t, blindToTheProvider, pair(altered{}, altered{variants: anyCatalogFirst, script: chance.Script{1}})).Scenarios[0].Failure
	if failure == nil || failure.Cause != reports.Difference || failure.Step != `When I subscribe to "app"` ||
		!strings.Contains(fmt.Sprint(failure.Expected), "installed: first.v1.0.0") || !strings.Contains(fmt.Sprint(failure.Found), "installed: second.v1.0.0") {
		t.Errorf("failure = %+v", failure)
	}
}

func TestRealOLMMayTakeAnyAlternative(t *testing.T) {
	runtest.MustPass(t, blindToTheProvider, pair(altered{variants: anyCatalogFirst}, altered{variants: anyCatalogFirst, script: chance.Script{1}}))
}

func TestWhatARealBackEndCannotRunIsSkippedWithTheReason(t *testing.T) {
	for tag, want := range map[string]string{
		"@olm:2023-04":                    "@olm:2023-04 runs on the simulator only",
		"@variant:infer-csv-apiversion":   "@variant:infer-csv-apiversion runs on the simulator only",
		"@olm:v1 @since:1.99":             "@since:1.99.0, and other runs 1.11.0",
		"@olm:v0 @olm:v1 @since:v1.99.0 ": "",
		"@since:0.46.0":                   "",
	} {
		result := runtest.Run(t, "Feature: f\n"+tag+"\nScenario: s\nThen nothing is installed", pair(altered{}, altered{})).Scenarios[0]
		if result.SkipReason != want || (result.Status == reports.Passed) != (want == "") {
			t.Errorf("%s: %s with reason %q, want %q", tag, result.Status, result.SkipReason, want)
		}
	}
}
