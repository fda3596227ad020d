package repository_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/repository"
)

func TestPlaces(t *testing.T) {
	const second, dir = "loom.v1.1.0", "operators/loom/1.1.0/"
	folders := write(t, two.with(files{
		dir + "manifests/crd.yaml":       crd("Loom"),
		dir + "metadata/properties.yaml": "properties:\n- {type: a, value: b}\n- {type: olm.maxOpenShiftVersion, value: '4.20'}\n",
	})).loom().Worlds[0]
	templated, plain := write(t, releasing).loom().Worlds[0], write(t, files{"c.yaml": rendered("1.0.0", "1.1.0")}).loom().Worlds[0]
	manifest, semver := write(t, manifests).loom().Worlds[0], write(t, bySemver).loom().Worlds[0]
	for i, test := range []struct {
		got  repository.Place
		want string
	}{
		{folders.Entry("stable", second, "replaces"), dir + "manifests/csv.yaml:7"},
		{folders.Entry("stable", "loom.v1.0.0", "skips"), "operators/loom/1.0.0/manifests/csv.yaml:6"},
		{folders.Channel("stable"), dir + "metadata/annotations.yaml:3"},
		{folders.DefaultChannel(), dir + "metadata/annotations.yaml:1"},
		{folders.Bundle(second), dir + "manifests/csv.yaml:4"},
		{folders.Property(second, "olm.maxOpenShiftVersion"), dir + "metadata/properties.yaml:3"},
		{folders.Manifest(second, "CustomResourceDefinition", "looms.example.com", "spec", "versions", "v1", "served"), dir + "manifests/crd.yaml:9"},
		{templated.Entry("stable", second, "replaces"), templateFile + ":12"},
		{templated.Entry("stable", second, "skipRange"), templateFile + ":11"},
		{templated.Entry("stable", "loom.v1.2.0", "replaces"), releaseFile + ":4"},
		{templated.DefaultChannel(), templateFile + ":5"},
		{templated.Channel("stable"), templateFile + ":8"},
		{templated.Manifest(second, "ClusterServiceVersion", "", "spec", "installModes"), dir + "manifests/csv.yaml:5"},
		{plain.Entry("stable", second, "replaces"), "c.yaml:11"},
		{plain.Property(second, "olm.package"), "c.yaml:26"},
		{plain.Manifest(second, "ClusterServiceVersion", ""), "c.yaml:23"},
		{manifest.Channel("alpha"), "loom/loom.package.yaml:4"},
		{manifest.Entry("alpha", second, ""), "loom/1.1.0/csv.yaml:7"},
		{semver.Entry("stable-v1", second, "replaces"), "semver.yaml:6"},
		{semver.DefaultChannel(), "semver.yaml:7"},
	} {
		same(t, fmt.Sprintf("%d %s:%d", i, test.got.File, test.got.Line), fmt.Sprintf("%d %s", i, test.want))
	}
}

// Each diff is applied by git, and must then give the wanted entry.
func TestEdits(t *testing.T) {
	t.Parallel()
	const bundles = `{"schema":"olm.package","name":"loom","defaultChannel":"stable"}` +
		`{"schema":"olm.bundle","package":"loom","name":"loom.v1.1.0","image":"r.invalid/b","properties":[{"type":"olm.package","value":{"packageName":"loom","version":"1.1.0"}}]}`
	const csvFile = "operators/loom/1.1.0/manifests/csv.yaml"
	for name, all := range map[string]files{
		"a CSV":                   two,
		"null annotations":        two.edited(csvFile, "metadata:\n", "metadata:\n  annotations:\n"),
		"flow annotations":        two.edited(csvFile, "metadata:\n", "metadata:\n  annotations: {é: 'it''s'}\n"),
		"long annotations":        two.edited(csvFile, "metadata:\n", "metadata:\n  annotations:\n    a: |\n      text\n"),
		"a template":              konflux,
		"edges that are there":    konflux.edited("v4.20/graph.yaml", "    replaces: loom.v1.0.0\n", "    replaces: 'loom.v1.0.0' # Why.\n    skips:\n    - loom.v0.1.0\n    skipRange: <0.2.0\n"),
		"CRLF, and no last break": {"c.yaml": "\ufeff" + strings.ReplaceAll(strings.TrimSpace(rendered("1.0.0", "1.1.0")), "\n", "\r\n")},
		"a release-config.yaml":   releasing,
		"JSON on one line":        {"c.json": bundles + ` {"schema":"olm.channel","package":"loom","name":"stable","entries":[{"name":"loom.v1.1.0","skips":["loom.v0.1.0"]}]}`},
		"JSON with tabs":          {"c.json": bundles + "\n{\n\t\"schema\": \"olm.channel\", \"package\": \"loom\", \"name\": \"stable\",\n\t\"entries\": [{\n\t\t\"name\": \"loom.v1.1.0\"\n\t}]\n}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			w := write(t, all)
			head := func() (*repository.World, catalogs.Entry) {
				world := w.loom().Worlds[0]
				return world, slices.MaxFunc(world.Catalog.Package("loom").Channel("stable").Entries, func(a, b catalogs.Entry) int { return strings.Compare(a.Name, b.Name) })
			}
			world, wanted := head()
			wanted.Replaces, wanted.Skips, wanted.SkipRange = "loom.v0.9.0", append(slices.Clip(wanted.Skips), "loom.v0.7.0", "loom.v0.8.0"), ">=0.1.0 <1.0.0"
			edit, err := world.Edit("stable", wanted)
			w.must(err)
			w.git(edit.Diff, "apply", "--whitespace=nowarn")
			_, got := head()
			same(t, got, wanted)
		})
	}
}

func TestEditIsOneLine(t *testing.T) {
	edit, err := write(t, konflux).loom().Worlds[0].Edit("stable", catalogs.Entry{Name: "loom.v1.1.0", Replaces: "loom.v1.0.0", SkipRange: "<1.1.0"})
	same(t, err, nil)
	same(t, strings.Split(edit.Diff, "\n")[:7], []string{
		"--- a/v4.20/graph.yaml", "+++ b/v4.20/graph.yaml", "@@ -10,6 +10,7 @@",
		"   - name: loom.v1.0.0", "   - name: loom.v1.1.0", "     replaces: loom.v1.0.0", `+    skipRange: "<1.1.0"`,
	})
}

func TestDerivedEdgesAreNotEdited(t *testing.T) {
	for channel, all := range map[string]files{"stable-v1": bySemver, "stable": two.with(files{"operators/loom/ci.yaml": "updateGraph: semver-mode\n"})} {
		if _, err := write(t, all).loom().Worlds[0].Edit(channel, catalogs.Entry{Name: "loom.v1.1.0", Replaces: "x"}); !errors.Is(err, repository.ErrDerived) {
			t.Errorf("%s: %v", channel, err)
		}
	}
}

func TestFaultsOfATemplateAreAtTheirField(t *testing.T) {
	three := files{"t.yaml": basic("1.0.0", "1.1.0", "1.2.0")}
	for _, test := range []struct {
		old, wrong string
		line       int
	}{
		{"defaultChannel: stable", "defaultChannel: fast", 5},
		{"replaces: loom.v1.0.0", "replaces: loom.v0.9.0", 12},
		{"    replaces: loom.v1.1.0\n", "", 13},
		{"replaces: loom.v1.1.0", "replaces: loom.v1.1.0\n    skipRange: <v1", 15},
	} {
		w := write(t, three.edited("t.yaml", test.old, test.wrong)).loom().Worlds[0]
		same(t, w.Fault(w.Catalog.Validate()), repository.Place{File: "t.yaml", Line: test.line})
	}
	p := write(t, three.edited("t.yaml", "replaces: loom.v1.1.0", "replaces: loom.v1.1.0\n    skip_range: <1.2.0")).loom()
	same(t, p.Warnings[0].Error(), `t.yaml:13: passed over: opm knows no field "entries/2/skip_range"`)
}
