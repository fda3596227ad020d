package runner_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

const soundScenario = `Scenario: s
Given a catalog "main" with bundles:
| package | version |
| app     | 1.0.0   |
When I follow "app"
Then "app" is installed at "1.0.0"
`

func TestOnlyAStrictRunFailsOnAWarning(t *testing.T) {
	const feature = "Feature: f\n@olm-v1\n" + soundScenario + "@olm-v1 @lenient\n" + soundScenario
	for strict, want := range map[bool]reports.Status{false: reports.Passed, true: reports.Failed} {
		results := runtest.Run(t, feature, runner.Options{Strict: strict}).Scenarios
		if warned := results[0]; warned.Status != want || len(warned.Warnings) != 1 || warned.Warnings[0].Line != 2 {
			t.Errorf("strict = %v gave %+v", strict, warned)
		}
		if lenient := results[1]; lenient.Status != reports.Passed || len(lenient.Warnings) > 0 {
			t.Errorf("strict = %v gave %+v", strict, lenient)
		}
	}
}

func TestATagThatIsASlipFromOursIsAWarning(t *testing.T) {
	for tags, meant := range map[string]string{
		"@olm-v1": "@olm:v1", "@OLM_V1": "@olm:v1", "@olmv1": "@olm:v1", "@olm1": "@olm:v1", "@oml:v1": "@olm:v1", "@olm.2023-10": "@olm:2023-10",
		"@catches-arbitrary-catalog-order": "@catches:arbitrary-catalog-order", "@since-0.30.0": "@since:0.30.0",
		"@smoke @v1 @helm-v1 @olmspec": "", "@olm:v1 @olm-v1": "",
	} {
		warnings := runtest.Run(t, "Feature: f\n"+tags+"\n"+soundScenario, runner.Options{}).Scenarios[0].Warnings
		if (len(warnings) == 0) != (meant == "") || meant != "" && !strings.Contains(warnings[0].Message, meant) {
			t.Errorf("%s gave %+v, want %q", tags, warnings, meant)
		}
	}
}

func TestWhatAFolderHoldsInVainIsAWarning(t *testing.T) {
	dir := filepath.Dir(runtest.Write(t, "Feature: f\n"+soundScenario+"Rule: empty\n"))
	write := func(name, text string) error { return os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600) }
	if err := errors.Join(write("empty.feature", ""), write("title.feature", "Feature: f\n"), write("b.feature.txt", ""), write("c.feature~", "")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("nowhere", filepath.Join(dir, "team")); err != nil {
		t.Skip("links cannot be made here:", err)
	}
	const want = 5
	options := runner.Options{Paths: []string{dir}}
	if results, err := runner.Run(t.Context(), options); err != nil || len(results.Warnings) != want || results.Count(reports.Failed) > 0 {
		t.Errorf("the run gave %+v, error %v", results, err)
	}
	if checked, err := runner.Check(t.Context(), options); err != nil || len(checked.Warnings) != want || len(checked.Faults) > 0 {
		t.Errorf("linting gave %+v, error %v", checked, err)
	}
	options.Strict = true
	for shard, failed := range map[string]int{"1/2": want, "2/2": 0} {
		options.Shard = shard
		if results, err := runner.Run(t.Context(), options); err != nil || results.Count(reports.Failed) != failed || results.Shard.Total != want+1 {
			t.Errorf("strict shard %s gave %+v, error %v", shard, results, err)
		}
	}
}

// doubting is a back end that warns whenever it settles.
type doubting struct{ cluster.Backend }

type doubtingCluster struct {
	cluster.Cluster
	warn func(string)
}

func (b doubting) Open(ctx context.Context, options cluster.Options) (cluster.Cluster, error) {
	c, err := b.Backend.Open(ctx, options)
	return doubtingCluster{c, options.Warn}, err
}

func (c doubtingCluster) Settle(ctx context.Context) ([]cluster.Change, error) {
	c.warn("this is not modelled")
	return c.Cluster.Settle(ctx)
}

func TestABackEndsWarningStandsOnceAtItsFirstStep(t *testing.T) {
	const feature = "Feature: f\n" + soundScenario + "When I delete the operator group\nAnd I work in namespace \"b\"\n"
	results := runtest.Run(t, feature, runner.Options{Backends: []runner.Backend{{Name: "sim", Backend: doubting{runner.Simulator()}}}})
	if warnings := results.Scenarios[0].Warnings; len(warnings) != 1 || warnings[0].Line != 3 {
		t.Errorf("warnings = %+v", warnings)
	}
}

func TestProseThatHasBecomeAClaimStillPasses(t *testing.T) {
	results := runtest.Run(t, `Feature: f
It is done when
- "app" is installed
- nothing has failed
Scenario: s
Given a catalog "main" with bundles:
| package | version |
| app     | 1.0.0   |
When I subscribe to "app"
Then resolution succeeds`, runner.Options{})
	if report := runtest.Text(t, results); results.Count(reports.Passed) != 1 || !strings.Contains(report, "reads it as description") {
		t.Errorf("want a pass with a warning:\n%s", report)
	}
}
