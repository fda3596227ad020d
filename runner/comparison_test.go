package runner_test

import (
	"context"
	"fmt"
	"slices"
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

// release is a simulator that claims another version of OLM, and edits the catalogs that it is given.
type release struct {
	cluster.Backend
	version string
	edit    func(*cluster.Source)
}

func (r release) OLMVersion(context.Context, cluster.API) (string, error) { return r.version, nil }

func (r release) Open(ctx context.Context, options cluster.Options) (cluster.Cluster, error) {
	c, err := r.Backend.Open(ctx, options)
	return editing{c, r.edit}, err
}

type editing struct {
	cluster.Cluster
	edit func(*cluster.Source)
}

func (e editing) Publish(ctx context.Context, sources ...cluster.Source) error {
	sources = slices.Clone(sources)
	for i := range sources {
		e.edit(&sources[i])
	}
	return e.Cluster.Publish(ctx, sources...)
}

func runOnV1(t *testing.T, csvPatch, version string, edit func(*cluster.Source)) reports.Scenario {
	t.Helper()
	return runtest.Run(t, `Feature: f
@olm:v1
Scenario: s
  Given a catalog "main" with bundles:
    | package | version |
    | app     | 1.0.0   |
  And "app" at "1.0.0" in catalog "main" has its CSV patched with:
    """
    `+csvPatch+`
    """
  When I install extension "app"
  Then ClusterExtension "app" exists`,
		runner.Options{Backends: []runner.Backend{runner.Simulator(), {Name: "other", Backend: release{runner.Simulator(), version, edit}}}}).Scenarios[0]
}

func patchingCSV(t *testing.T, patch string) func(*cluster.Source) {
	return func(source *cluster.Source) {
		var err error
		if source.Content, err = source.Content.WithCSVPatch("app", "1.0.0", []byte(patch)); err != nil {
			t.Error(err)
		}
	}
}

func TestCatalogsAndRenderedObjectsAreCompared(t *testing.T) {
	for want, edit := range map[string]func(*cluster.Source){
		"ClusterCatalog main: priority 7": func(source *cluster.Source) { source.Priority = 7 },
		"pod annotation color: red":       patchingCSV(t, "metadata: {annotations: {color: red}}"),
		"allows [get]":                    patchingCSV(t, "spec: {install: {spec: {clusterPermissions: [{serviceAccountName: a, rules: [{verbs: [get], apiGroups: [a], resources: [b]}]}]}}}"),
	} {
		failure := runOnV1(t, "spec: {displayName: App}", "1.11.0", edit).Failure
		if failure == nil || failure.Cause != reports.Difference || !strings.Contains(fmt.Sprint(failure.Found), want) {
			t.Errorf("want a difference with %q, found %+v", want, failure)
		}
	}
}

func TestABundleThatTheReleaseTreatsDifferentlyIsASkip(t *testing.T) {
	const supporting = "spec: {installModes: [{type: %s, supported: true}]}"
	for version, want := range map[string]reports.Status{"1.5.1": reports.Skipped, "1.6.0": reports.Failed, "": reports.Failed} {
		result := runOnV1(t, fmt.Sprintf(supporting, "OwnNamespace"), version, patchingCSV(t, fmt.Sprintf(supporting, "AllNamespaces")))
		if result.Status != want || (want == reports.Skipped) != strings.HasSuffix(result.SkipReason, "requires since 1.6.0, and other runs 1.5.1") {
			t.Errorf("%q: %s with reason %q, want %s", version, result.Status, result.SkipReason, want)
		}
	}
}
