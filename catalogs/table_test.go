package catalogs_test

import (
	"errors"
	"testing"

	"github.com/blang/semver/v4"
	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/catalogs"
)

type rows = []catalogs.Row

func TestRowsBecomeChannelsWithEdgesByName(t *testing.T) {
	c := must(catalogs.FromRows(rows{
		{Package: "kiln", Version: "1.1.0+b", Channel: "fast; stable", Replaces: "1.0.0", Skips: "1.0.1, old-kiln", SkipRange: "<1.1.0"},
		{Package: "kiln", Version: "1.0.0", Name: "first-kiln", Default: "Yes"},
		{Package: "kiln", Version: "1.1.0+b", Channel: "edge"},
	}))
	requireGraph(t, c, "default stable",
		"edge: 1.1.0-b",
		"fast: 1.1.0-b <first-kiln ~1.0.1,old-kiln @<1.1.0",
		"stable: 1.1.0-b <first-kiln ~1.0.1,old-kiln @<1.1.0",
		"stable: first-kiln")
}

func TestGainedRowsLeaveTheOldCatalogAndOtherPackagesAlone(t *testing.T) {
	before := must(catalogs.FromRows(rows{{Package: "kiln", Version: "1.0.0", Name: "first"}, {Package: "wheel", Version: "1.0.0"}}))
	after := must(before.WithRows(rows{{Package: "kiln", Version: "2.0.0", Channel: "fast,stable", Replaces: "1.0.0"}, {Package: "kiln", Version: "1.0.0", Channel: "fast"}}))
	requireGraph(t, before, "default stable", "stable: first")
	requireGraph(t, after, "default stable", "fast: 2.0.0 <first", "fast: first", "stable: first", "stable: 2.0.0 <first")
	if before.Package("wheel") != after.Package("wheel") {
		t.Error("an untouched package was copied")
	}
	_, err := before.WithRows(rows{{Package: "kiln", Version: "1.0.0", Requires: "wheel"}})
	requireError(t, err, `column "requires"`, "the catalog says otherwise")
}

func TestARowIsARealBundle(t *testing.T) {
	c := must(catalogs.FromRows(rows{{
		Package: "kiln", Version: "1.0.0",
		Provides: "kiln.example.com/v2/Firing, kiln.example.com/v1/Firing", Requires: "wheel; clay >=1.0.0  <2.0.0; clay.example.com/v1/Lump",
	}}))
	var properties []string
	for _, p := range must(c.Find("kiln", "1.0.0")).Properties {
		properties = append(properties, p.Type+" "+string(p.Value))
	}
	if diff := cmp.Diff([]string{
		`olm.package {"packageName":"kiln","version":"1.0.0"}`,
		`olm.gvk {"group":"kiln.example.com","kind":"Firing","version":"v2"}`,
		`olm.gvk {"group":"kiln.example.com","kind":"Firing","version":"v1"}`,
		`olm.package.required {"packageName":"wheel","versionRange":">=0.0.0"}`,
		`olm.package.required {"packageName":"clay","versionRange":">=1.0.0 <2.0.0"}`,
		`olm.gvk.required {"group":"clay.example.com","kind":"Lump","version":"v1"}`,
	}, properties); diff != "" {
		t.Error(diff)
	}
	m := manifestsOf(t, c, "kiln", "1.0.0")
	if versions := m.CRDs[0].Spec.Versions; len(m.CRDs) != 1 || m.CRDs[0].Name != "firings.kiln.example.com" || versions[0].Storage || !versions[1].Storage {
		t.Errorf("want one CRD that stores v1: %+v", m.CRDs)
	}
	if required := m.CSV.Spec.CustomResourceDefinitions.Required; m.Synthesized || len(required) != 1 || required[0].Name != "lumps.clay.example.com" {
		t.Errorf("synthesized: %v, required CRDs: %+v", m.Synthesized, required)
	}
}

func TestABadCellNamesItsRowColumnAndCause(t *testing.T) {
	for _, test := range []struct {
		row           catalogs.Row
		column, cause string
	}{
		{catalogs.Row{Package: "Kiln"}, "package", "lower-case"},
		{catalogs.Row{Version: "1.0"}, "version", "bad version"},
		{catalogs.Row{Version: "2.0.0-RC1"}, "version", `add a "name" column`},
		{catalogs.Row{Name: "Kiln_2"}, "name", "cannot name a CSV"},
		{catalogs.Row{Name: "kiln.v1.0.0"}, "name", "already the name of version 1.0.0"},
		{catalogs.Row{Default: "maybe"}, "default", "neither"},
		{catalogs.Row{Default: "yes", Channel: "fast"}, "default", `makes "stable" the default`},
		{catalogs.Row{Replaces: "v1.0.0"}, "replaces", "bad version"},
		{catalogs.Row{Replaces: "1.0.0, 0.9.0"}, "replaces", "is a list"},
		{catalogs.Row{Skips: "<1.0.0"}, "skips", "goes under skipRange"},
		{catalogs.Row{SkipRange: "^1.0.0"}, "skipRange", "not a range"},
		{catalogs.Row{SkipRange: "<1.0.0 || || >2.0.0"}, "skipRange", "has no version"},
		{catalogs.Row{Provides: "v1/Firing"}, "provides", "group/version/Kind"},
		{catalogs.Row{Provides: "kiln/v1/Firing"}, "provides", "with a dot"},
		{catalogs.Row{Provides: "a.b/v1/C, a.b/v1/C"}, "provides", "twice"},
		{catalogs.Row{Requires: "wheel, clay"}, "requires", `separate requirements with ";"`},
		{catalogs.Row{Requires: "wheel>=1.0.0"}, "requires", "package RANGE"},
		{catalogs.Row{Requires: "wheel >=1.0"}, "requires", "not a range"},
		{catalogs.Row{Version: "1.0.0", Replaces: "0.9.0"}, "channel", "other edges"},
		{catalogs.Row{Version: "1.0.0", Channel: "fast", Requires: "wheel"}, "requires", "an earlier row says otherwise"},
	} {
		if test.row.Package == "" {
			test.row.Package = "kiln"
		}
		if test.row.Version == "" {
			test.row.Version = "2.0.0"
		}
		_, err := catalogs.FromRows(rows{{Package: "kiln", Version: "1.0.0", Default: "yes", Requires: "clay"}, test.row})
		requireError(t, err, test.cause)
		if fault, ok := errors.AsType[*catalogs.RowError](err); !ok || fault.Row != 1 || fault.Column != test.column {
			t.Errorf("%+v: got %#v, want row 1 and column %s", test.row, err, test.column)
		}
	}
}

func FuzzRows(f *testing.F) {
	f.Add("kiln", "1.0.0", "a,b", "0.9.0", "<1.0.0 || >2.0.0", "a.b/v1/C", "wheel >1.x; a.b/v1/D")
	f.Add("kiln", "1.0.0+b", "", "x", "<1.0.0 || | || >2.0.0", "", "")
	f.Fuzz(func(t *testing.T, pkg, version, channel, edge, skipRange, provides, requires string) {
		c, err := catalogs.FromRows(rows{{Package: pkg, Version: version, Channel: channel, Skips: edge, SkipRange: skipRange, Provides: provides, Requires: requires}})
		if err != nil {
			return
		}
		p := c.Packages()[0]
		if _, err := p.Bundles[0].Manifests(); err != nil {
			t.Error(err)
		}
		if text := p.Channels[0].Entries[0].SkipRange; text != "" {
			semver.MustParseRange(text)(semver.MustParse("1.5.0"))
		}
	})
}

func BenchmarkTable(b *testing.B) {
	table := rows{
		{Package: "kiln", Version: "1.0.0", Provides: "kiln.example.com/v1/Firing"},
		{Package: "kiln", Version: "1.1.0", Replaces: "1.0.0", Provides: "kiln.example.com/v1/Firing"},
		{Package: "potter", Version: "1.0.0", Requires: "kiln >=1.0.0"},
	}
	for b.Loop() {
		must(0, must(catalogs.FromRows(table)).Validate())
	}
}
