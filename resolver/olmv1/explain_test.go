package olmv1_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/resolver/olmv1"
)

func offering(t *testing.T, name string, priority int32, versions ...string) olmv1.Catalog {
	var rows []catalogs.Row
	for _, version := range versions {
		rows = append(rows, catalogs.Row{Package: "app", Version: version, SkipRange: "<" + version})
	}
	return olmv1.Catalog{Name: name, Priority: priority, Content: build(t, rows)}
}

func TestExplainNamesTheRuleThatPutEachBundleOut(t *testing.T) {
	off := offering(t, "off", 9, "1.9.0")
	off.Unavailable = true
	verdicts, err := olmv1.Explain(olmv1.Problem{
		Request:   ocv1.CatalogFilter{PackageName: "app", Version: "1.x", Channels: []string{"stable"}},
		Installed: &ocv1.BundleMetadata{Name: "app.v1.0.0", Version: "1.0.0"},
		Catalogs: []olmv1.Catalog{off, offering(t, "spare", -1, "1.8.0"), {Name: "main", Content: build(t, []catalogs.Row{
			{Package: "app", Version: "1.0.0"},
			{Package: "app", Version: "1.1.0", Replaces: "1.0.0"},
			{Package: "app", Version: "1.2.0", Replaces: "1.0.0"},
			{Package: "app", Version: "1.3.0", Replaces: "1.1.0"},
			{Package: "app", Version: "1.4.0", Replaces: "1.0.0", Channel: "fast"},
			{Package: "app", Version: "2.0.0", Replaces: "1.0.0"},
		}, "1.2.0")}},
	})
	var got []string
	for _, verdict := range verdicts {
		got = append(got, verdict.String())
	}
	want := []string{
		`app.v1.0.0 in catalog "main" has a lower version than app.v1.1.0`,
		`app.v1.1.0 in catalog "main" is chosen`,
		`app.v1.2.0 in catalog "main" is deprecated, and app.v1.1.0 in catalog "main" is not`,
		`app.v1.3.0 in catalog "main" has no upgrade edge from the installed bundle`,
		`app.v1.4.0 in catalog "main" is in none of the requested channels`,
		`app.v2.0.0 in catalog "main" is outside the requested version range`,
		`app.v1.9.0 in catalog "off" is not seen: that catalog is set to Unavailable`,
		`app.v1.8.0 in catalog "spare" loses to app.v1.1.0 in catalog "main", which has a higher priority`,
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("error %v; verdicts (-want +got):\n%s", err, diff)
	}
}

func TestChanceIsAskedOnlyWhereOutcomesDiffer(t *testing.T) {
	deprecating := func(catalog olmv1.Catalog, d catalogs.Deprecation) olmv1.Catalog {
		var err error
		if catalog.Content, err = catalog.Content.WithDeprecation("app", d); err != nil {
			t.Fatal(err)
		}
		return catalog
	}
	main, spare := offering(t, "main", 1, "1.0.0", "2.0.0"), offering(t, "spare", 0, "1.0.0", "2.0.0")
	for name, test := range map[string]struct {
		catalogs []olmv1.Catalog
		outcomes int
	}{
		"two sound catalogs":           {[]olmv1.Catalog{main, spare}, 1},
		"one catalog down":             {[]olmv1.Catalog{main, {Name: "down"}}, 1},
		"two catalogs down":            {[]olmv1.Catalog{{Name: "down"}, {Name: "out"}}, 2},
		"build metadata is no release": {[]olmv1.Catalog{offering(t, "main", 0, "1.0.0", "1.0.0+01")}, 2},
		"the loser deprecates the package": {
			[]olmv1.Catalog{main, deprecating(spare, catalogs.Deprecation{Schema: catalogs.SchemaPackage, Message: "old"})}, 2,
		},
		"the loser deprecates a bystander": {
			[]olmv1.Catalog{main, deprecating(spare, catalogs.Deprecation{Schema: catalogs.SchemaBundle, Name: "app.v1.0.0", Message: "old"})}, 1,
		},
	} {
		var outcomes []string
		for scripts := []chance.Script{nil}; len(scripts) > 0; scripts = scripts[1:] {
			chooser := chance.Replay(scripts[0])
			outcome := transcript(olmv1.Problem{Request: ocv1.CatalogFilter{PackageName: "app"}, Catalogs: test.catalogs, Chooser: chooser})
			if slices.Contains(outcomes, outcome) {
				t.Errorf("%s: two alternatives give %s", name, outcome)
			}
			outcomes, scripts = append(outcomes, outcome), append(scripts, chooser.Untried()...)
		}
		if len(outcomes) != test.outcomes {
			t.Errorf("%s: want %d outcomes, got %q", name, test.outcomes, outcomes)
		}
	}
}

func TestASkipRangeThatCrashesUpstreamIsNoOrdinaryFailure(t *testing.T) {
	catalog := offering(t, "main", 0, "4.0.0")
	catalog.Content.Package("app").Channels[0].Entries[0].SkipRange = "<1.0.0 || || >2.0.0"
	_, err := olmv1.Resolve(olmv1.Problem{
		Request:   ocv1.CatalogFilter{PackageName: "app"},
		Installed: &ocv1.BundleMetadata{Name: "app.v3.0.0", Version: "3.0.0"},
		Catalogs:  []olmv1.Catalog{catalog},
	})
	if _, ok := errors.AsType[*olmv1.CrashError](err); !ok {
		t.Errorf("got %v", err)
	}
}
