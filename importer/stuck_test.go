package importer_test

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/cucumber/godog"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/local"
	"github.com/olmspec/olmspec/importer"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

var realCases = flag.String("real", "orphaned", `a regular expression for the scenarios of stuck.feature to run on real OLM; "." is all`)

func TestDumpsOfTheSimulator(t *testing.T) { diagnoseAndRepair(t, runner.Simulator(), "") }

func TestDumpsOfRealOLM(t *testing.T) {
	if testing.Short() {
		t.Skip("runs real OLM")
	}
	for _, api := range []cluster.API{cluster.V0, cluster.V1} {
		if err := local.Check(api); err != nil {
			testenv.Missing(t, err.Error())
		}
	}
	backend := runner.Backend{Name: "local", Backend: &local.Backend{}}
	t.Cleanup(func() {
		if err := backend.Close(context.WithoutCancel(t.Context())); err != nil {
			t.Error(err)
		}
	})
	diagnoseAndRepair(t, backend, *realCases)
}

func diagnoseAndRepair(t *testing.T, backend runner.Backend, cases string) {
	t.Helper()
	sources := map[string]cluster.Source{}
	backend.Backend = recording{backend.Backend, sources}
	step := func(ctx context.Context, kind, culprit string) error {
		defer clear(sources)
		api := cluster.V0
		if kind == "tie" {
			api = cluster.V1
		}
		options := inspect(ctx, t, api)
		d := mustImport(t, options)
		if d.Verdict != importer.Reproduced || len(d.Problems) != 1 || len(d.Problems[0].Repairs) == 0 {
			return fmt.Errorf("the verdict is %q, with these problems: %v", d.Verdict, d.Problems)
		}
		if found := d.Problems[0].Culprit(); string(found.Kind) != kind || !strings.Contains(found.String(), culprit) {
			return fmt.Errorf("the culprit is of kind %s: %s", found.Kind, found)
		}
		mustMinimize(t, options, "wiki", "bystander", "shop", "attic", "ledger", "till", "corp.test", "early")
		for _, action := range d.Problems[0].Repairs[0].Actions {
			if err := action.Apply(ctx, runner.Cluster(ctx)); err != nil {
				return fmt.Errorf("%s: %w", action.Command, err)
			}
			if _, err := runner.Cluster(ctx).Settle(ctx); err != nil {
				return err
			}
		}
		return nil
	}
	results := must(runner.Run(t.Context(), runner.Options{
		Paths: []string{"testdata/stuck.feature"}, Name: cases, Backends: []runner.Backend{backend}, Jobs: 1,
		Steps: func(sc *godog.ScenarioContext) {
			sc.Step(`^a dump shows "(.*)" in "(.*)", and I make the first repair$`, step)
		},
	}))
	if results.Count(reports.Passed) != len(results.Scenarios) {
		t.Error(runtest.Text(t, results))
	}
}
