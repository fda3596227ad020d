package importer_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cucumber/godog"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/importer"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/runner"
)

// crowdedDump has 50 healthy Subscriptions on the community catalog, and one that cannot adopt its own CSV.
func crowdedDump(tb testing.TB) (options importer.Options) {
	tb.Helper()
	path := must(filepath.Abs(testenv.Shared(tb, "catalogs/community-slim.json.gz")))
	var story scenariotext.Scenario
	story.Given(phrase.CatalogFrom.With("community", filepath.ToSlash(path), ""))
	story.And(phrase.Subscribe.With("cert-manager", "", "", "", false))
	for _, name := range independentPackages(must(new(catalogs.Library).Load(path, "")), "cert-manager")[:50] {
		story.And(phrase.Subscribe.With(name, "", "", "", false))
	}
	story.Then(phrase.ResolutionSucceeds)
	story.When(phrase.DeleteSubscription.With("cert-manager"))
	story.And(phrase.Subscribe.With("cert-manager", "", "", "", false))
	story.Then("I take a dump")
	runtest.MustPass(tb, scenariotext.Feature("A crowd", &story), runner.Options{
		Backends: []runner.Backend{{Name: "sim", Backend: recording{runner.Simulator(), map[string]cluster.Source{}}}},
		Steps: func(sc *godog.ScenarioContext) {
			sc.Step(`^I take a dump$`, func(ctx context.Context) { options = inspect(ctx, tb, cluster.V0) })
		},
	})
	options.Catalogs["community"] = path
	return options
}

// independentPackages lists those with one channel and no requirement, and whose APIs are their own.
func independentPackages(catalog *catalogs.Catalog, except string) []string {
	providers := map[string]map[string]bool{}
	var names []string
	for _, p := range catalog.Packages() {
		for _, bundle := range p.Bundles {
			provides, _ := scenariotext.Cells(bundle.Properties)
			for api := range strings.SplitSeq(provides, ", ") {
				if providers[api] == nil {
					providers[api] = map[string]bool{}
				}
				providers[api][p.Name] = true
			}
		}
	}
	for _, p := range catalog.Packages() {
		independent := len(p.Channels) == 1 && p.Name != except
		for _, bundle := range p.Bundles {
			provides, requires := scenariotext.Cells(bundle.Properties)
			for api := range strings.SplitSeq(provides, ", ") {
				independent = independent && requires == "" && len(providers[api]) == 1
			}
		}
		if independent {
			names = append(names, p.Name)
		}
	}
	return names
}

func TestOneCulpritAmongFifty(t *testing.T) {
	options := crowdedDump(t)
	d := mustImport(t, options)
	if found := fmt.Sprintln(d.Verdict, len(d.Problems), d.Problems[0].Culprit().Kind, d.Problems[0].Package); found != "reproduced 1 orphaned-csv cert-manager\n" {
		t.Error(found)
	}
	mustMinimize(t, options, "cert-manager", "community")
}

// BenchmarkOneCulpritAmongFifty times the whole command beside what any command has to do: load the catalog.
func BenchmarkOneCulpritAmongFifty(b *testing.B) {
	options := crowdedDump(b)
	b.Run("load the catalog", func(b *testing.B) {
		for b.Loop() {
			must(new(catalogs.Library).Load(options.Catalogs["community"], ""))
		}
	})
	b.Run("import and minimize", func(b *testing.B) {
		for b.Loop() {
			options.Out, options.Minimize = b.TempDir(), true
			must(importer.Import(b.Context(), options))
		}
	})
}
