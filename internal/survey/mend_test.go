package survey

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/catalogs"
)

// table reads rows such as "kiln 1.1.0 replaces=1.0.0 skipRange=>=0.1.0_<1.1.0", where _ stands for a space.
func table(t *testing.T, lines ...string) *catalogs.Catalog {
	t.Helper()
	var rows []catalogs.Row
	for _, line := range lines {
		words := strings.Fields(line)
		row := catalogs.Row{Package: words[0], Version: words[1]}
		cells := map[string]*string{"channel": &row.Channel, "replaces": &row.Replaces, "skips": &row.Skips, "skipRange": &row.SkipRange, "requires": &row.Requires}
		for _, word := range words[2:] {
			column, cell, _ := strings.Cut(word, "=")
			*cells[column] = strings.ReplaceAll(cell, "_", " ")
		}
		rows = append(rows, row)
	}
	catalog, err := catalogs.FromRows(rows)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func fixes(t *testing.T, content, previous *catalogs.Catalog) (lines []string) {
	t.Helper()
	r := deep(t, bothAPIs[:1], &World{Mend: true, Catalogs: []Catalog{{Name: "main", Content: content, Previous: previous}}})[0]
	for _, cause := range Causes(r.Findings) {
		lines = append(lines, cause.Headline())
		for _, edit := range cause.Fix() {
			lines = append(lines, strings.Replace(edit.String(), ` in channel "stable"`, "", 1))
		}
	}
	return lines
}

func TestFixes(t *testing.T) {
	type rows = []string
	for name, c := range map[string]struct{ previous, now, want rows }{
		"one version and no replaces": {
			previous: rows{"kiln 1.0.0"}, now: rows{"kiln 1.1.0"},
			want: rows{"upgrades stop at 1.0.0, and the head is 1.1.0", `set the replaces of kiln.v1.1.0 to "kiln.v1.0.0"`},
		},
		"a forgotten hotfix": {
			previous: rows{"kiln 1.0.0", "kiln 1.0.1 replaces=1.0.0"}, now: rows{"kiln 1.0.0", "kiln 1.1.0 replaces=1.0.0"},
			want: rows{"upgrades stop at 1.0.1, and the head is 1.1.0", `set the skips of kiln.v1.1.0 to "kiln.v1.0.1"`},
		},
		"many versions are one cause, in order": {
			previous: rows{"kiln 1.0.8", "kiln 1.0.9 replaces=1.0.8", "kiln 1.0.10 replaces=1.0.9"}, now: rows{"kiln 1.1.0"},
			want: rows{"upgrades stop at 1.0.8, 1.0.9 and 1.0.10, and the head is 1.1.0", `set the skipRange of kiln.v1.1.0 to ">=1.0.8 <1.1.0"`},
		},
		"a range is widened": {
			previous: rows{"kiln 1.0.0"}, now: rows{"kiln 1.2.0 replaces=1.1.0 skipRange=>=1.0.5_<1.2.0"},
			want: rows{"upgrades stop at 1.0.0, and the head is 1.2.0", `set the skipRange of kiln.v1.2.0 to ">=1.0.0 <1.2.0"`},
		},
		"no edge leads down": {previous: rows{"kiln 2.0.0"}, now: rows{"kiln 1.0.0"}, want: rows{"upgrades stop at 2.0.0, and the head is 1.0.0"}},
		"two heads in two channels": {
			now: rows{"kiln 1.0.0 channel=stable,fast", "kiln 1.1.0 channel=stable,fast"},
			want: rows{
				"opm would not serve the catalog",
				`set the replaces of kiln.v1.1.0 in channel "fast" to "kiln.v1.0.0"`, `set the replaces of kiln.v1.1.0 to "kiln.v1.0.0"`,
			},
		},
		"an entry is both replaced and skipped": {
			now:  rows{"kiln 1.0.0", "kiln 1.1.0 replaces=1.0.0", "kiln 1.2.0 replaces=1.1.0 skips=1.1.0"},
			want: rows{"opm would not serve the catalog", "remove the skips of kiln.v1.2.0"},
		},
		"a range covers a later version": {
			now:  rows{"kiln 1.0.0 skipRange=>=0.1.0_<2.0.0", "kiln 1.1.0 replaces=1.0.0"},
			want: rows{"kiln goes round 1.0.0 and 1.1.0 for ever", `set the skipRange of kiln.v1.0.0 to ">=0.1.0 <1.0.0"`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var previous *catalogs.Catalog
			if c.previous != nil {
				previous = table(t, c.previous...)
			}
			if diff := cmp.Diff(c.want, fixes(t, table(t, c.now...), previous)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// 2.0.0 has no Deployment named as that of 1.0.0 and 3.0.0, whose selectors differ, so only the way through it works.
func TestAnEdgeWhoseUpgradeFailsIsNotOffered(t *testing.T) {
	all, err := loom(t, release{selector: "old"}, release{}, release{}).WithCSVPatch("loom", "2.0.0", []byte("spec: {install: {spec: {deployments: []}}}"))
	if err != nil {
		t.Fatal(err)
	}
	bundles := all.Package("loom").Bundles
	now := all.WithEntry("loom", "stable", catalogs.Entry{Name: bundles[1].Name}).WithEntry("loom", "stable", catalogs.Entry{Name: bundles[2].Name, Replaces: bundles[1].Name})
	now.Package("loom").Channels[0].Entries = slices.DeleteFunc(now.Package("loom").Channels[0].Entries, func(e catalogs.Entry) bool { return e.Name == bundles[0].Name })
	now.Package("loom").Bundles = bundles[1:]
	want := []string{"upgrades stop at 1.0.0, and the head is 3.0.0", `set the replaces of loom.v2.0.0 to "loom.v1.0.0"`}
	if diff := cmp.Diff(want, fixes(t, now, all)); diff != "" {
		t.Error(diff)
	}
}
