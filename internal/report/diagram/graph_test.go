package diagram

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/edge"
)

// sketch is a drawing in words: its nodes, and then the tips of the edges of one class.
func sketch(d Drawing, class string) []string {
	var words []string
	for _, node := range d.Nodes {
		words = append(words, strings.TrimSpace(node.Label+" "+node.Class))
	}
	for _, edge := range d.Edges {
		if edge.Class == class {
			words = append(words, edge.Tip)
		}
	}
	return words
}

func TestGraphHasEachKindOfEdge(t *testing.T) {
	pkg := &catalogs.Package{Name: "ant", Channels: []*catalogs.Channel{{Name: "stable", Entries: []catalogs.Entry{
		{Name: ant(10), Replaces: ant(9), Skips: []string{ant(2)}, SkipRange: "<1.10.0"},
		{Name: ant(9), Replaces: "gone", SkipRange: "<1.0.0 || || >2.0.0"},
		{Name: ant(2)},
	}}}}
	graph := NewGraph(pkg, "stable", []string{ant(1)}, ant(1), "")
	want := []upgrade{{2, 3, edge.Replaces}, {1, 3, edge.Skips}, {0, 3, edge.SkipRange}, {1, 3, edge.SkipRange}, {2, 3, edge.SkipRange}}
	if got := graph.edges(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if diff := cmp.Diff([]string{"1.1.0 visited installed outside", "1.2.0", "1.9.0", "1.10.0 head"}, sketch(Draw(graph), "blocked")); diff != "" {
		t.Error(diff)
	}
}

func legend(d Drawing) string {
	var meanings []string
	for _, sample := range d.Legend {
		meanings = append(meanings, sample.Tip)
	}
	return strings.Join(meanings, "; ")
}

func TestNoKindOfEdgeHidesAnother(t *testing.T) {
	pkg := chain(3)
	entries := pkg.Channels[0].Entries
	entries[1].Skips, entries[1].SkipRange = []string{ant(0)}, "<1.1.0"
	entries[2].Replaces, entries[2].Skips = "pruned", []string{ant(1)}
	shapes := map[string]string{}
	var got []string
	for _, e := range Draw(NewGraph(pkg, "stable", ants(1, 2), ant(2), "")).Edges {
		got = append(got, strings.TrimSpace(fmt.Sprint(e.Tip, " ", e.Kind)))
		if other, hidden := shapes[e.Shape]; hidden && other != string(e.Kind) {
			t.Errorf("%q lies over a %s", e.Tip, other)
		}
		shapes[e.Shape] = e.Class
	}
	want := []string{
		"ant.v1.1.0 replaces ant.v1.0.0", "ant.v1.1.0 skips ant.v1.0.0", "ant.v1.1.0 has skipRange <1.1.0", "ant.v1.2.0 skips ant.v1.1.0",
		"ant.v1.0.0 replaces ant.v1.-1.0: no such entry is drawn", "ant.v1.2.0 replaces pruned: no such entry is drawn",
		"ant.v1.1.0 was upgraded to ant.v1.2.0 skips",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestADowngradeIsMarked(t *testing.T) {
	pkg := chain(3)
	pkg.Channels[0].Entries[0].Replaces = ant(2)
	d := Draw(NewGraph(pkg, "stable", []string{ant(1), ant(2), ant(0)}, ant(0), ""))
	var down []string
	for _, e := range d.Edges {
		if e.Down {
			down = append(down, e.Tip)
		}
	}
	if want := []string{"ant.v1.0.0 replaces ant.v1.2.0", "ant.v1.2.0 was downgraded to ant.v1.0.0"}; !slices.Equal(down, want) || !slices.Contains(d.Nodes[0].Notes, "downgrade") {
		t.Errorf("got %q and the notes %q, want %q and a downgrade", down, d.Nodes[0].Notes, want)
	}
	respin := Draw(NewGraph(chain(0), "stable", []string{"ant.v1.0.0+b", "ant.v1.0.0+a"}, "", ""))
	if got := legend(respin); got != "path taken, outside this channel's edges" {
		t.Errorf("a move within one version has the legend %q", got)
	}
}

func TestTheBlockedEdgeIsTheFirstOnTheWay(t *testing.T) {
	broken := chain(4)
	broken.Channels[0].Entries[2].Replaces = ""
	for label, test := range map[string]struct {
		pkg        *catalogs.Package
		class, tip string
	}{
		"blocked": {chain(4), "blocked", "ant.v1.1.0 was not upgraded to ant.v1.2.0"},
		"no edge": {broken, "gap", "No edges lead from ant.v1.1.0 to ant.v1.3.0"},
	} {
		d := Draw(NewGraph(test.pkg, "stable", ants(0, 1), ant(1), ant(3)))
		if got := sketch(d, test.class)[4:]; !slices.Equal(got, []string{test.tip}) {
			t.Errorf("got %q, want %q", got, test.tip)
		}
		if got := legend(d); d.Cross.Label != label || got != "replaces; path taken; "+label {
			t.Errorf("%s is labelled %q, with the legend %q", label, d.Cross.Label, got)
		}
	}
	if overshot := Draw(NewGraph(chain(4), "stable", ants(0, 3), ant(3), ant(1))); overshot.Cross != nil {
		t.Error("a bundle that the path went through is drawn as blocked")
	}
}

func TestALongChannelIsAbridged(t *testing.T) {
	got := sketch(Draw(NewGraph(chain(200), "stable", ants(40, 120), ant(120), ant(199)).Abridged()), "")
	want := []string{
		"1.0.0", "39 more folded", "1.40.0 visited", "78 more visited folded", "1.119.0 visited", "1.120.0 visited installed",
		"1.121.0", "76 more folded", "1.198.0", "1.199.0 unreached head",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAbridgingCountsEveryEntryAndKeepsThePathInView(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		length := rapid.IntRange(1, 40).Draw(t, "length")
		minor := rapid.IntRange(0, length)
		var path []string
		for range rapid.IntRange(1, 3).Draw(t, "stretches") {
			first := minor.Draw(t, "first")
			path = append(path, ants(first, max(first, minor.Draw(t, "last")))...)
		}
		whole := NewGraph(chain(length), "stable", path, path[len(path)-1], ant(minor.Draw(t, "blocked")))
		abridged := whole.Abridged()
		count := 0
		for _, entry := range abridged.Entries {
			count += max(len(entry.FoldedVersions), 1)
		}
		if count != len(whole.Entries) || count != abridged.Length() {
			t.Fatalf("%d entries became %d", len(whole.Entries), count)
		}
		for _, name := range append(abridged.Path, path[0], whole.Installed, whole.Blocked) {
			if abridged.index(name) < 0 {
				t.Fatalf("%s is not in view", name)
			}
		}
	})
}

// chain is the package "ant", whose channel "stable" has the versions 1.0.0, 1.1.0 and so on, each replacing the last.
func chain(length int) *catalogs.Package {
	channel := &catalogs.Channel{Name: "stable"}
	for i := range length {
		channel.Entries = append(channel.Entries, catalogs.Entry{Name: ant(i), Replaces: ant(i - 1)})
	}
	return &catalogs.Package{Name: "ant", Channels: []*catalogs.Channel{channel}}
}

func ant(minor int) string { return fmt.Sprintf("ant.v1.%d.0", minor) }

func ants(first, last int) []string {
	var names []string
	for minor := first; minor <= last; minor++ {
		names = append(names, ant(minor))
	}
	return names
}
