package walk

import (
	"fmt"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/whatif"
)

// drawRows makes three packages whose edges may skip, stop short or lead back, and which may need each other.
func drawRows(t *rapid.T, api cluster.API) []catalogs.Row {
	var rows []catalogs.Row
	packages := []string{"ant", "bee", "cat", "absent"}
	for at, pkg := range packages[:3] {
		for v := 1; v <= 4; v++ {
			row := catalogs.Row{Package: pkg, Version: fmt.Sprint(v, ".0.0"), Channel: "stable"}
			if v > 1 {
				row.Replaces = fmt.Sprint(v-1, ".0.0")
			}
			switch rapid.IntRange(0, 9).Draw(t, "edge") {
			case 7:
				switch v {
				case 2:
					row.Skips = row.Replaces
				case 4:
					row.Replaces, row.Skips = "2.0.0", "3.0.0"
				}
			case 8:
				row.SkipRange = "<" + row.Version
			case 9:
				row.SkipRange = ">" + row.Version
			}
			if rapid.IntRange(0, 3).Draw(t, "requires") == 3 && (api == cluster.V0 || v == 4) {
				row.Requires = rapid.SampledFrom(packages[at+1:]).Draw(t, "package") + rapid.SampledFrom([]string{"", " <3.0.0", " >=3.0.0"}).Draw(t, "range")
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// The walker asks the resolvers directly, for speed. The engine runs the whole simulator.
func TestTheWalkerEndsWhereTheEngineDoes(t *testing.T) {
	seen := sets.Set[string]{}
	rapid.Check(t, func(t *rapid.T) {
		api := rapid.SampledFrom([]cluster.API{cluster.V0, cluster.V0, cluster.V1}).Draw(t, "API")
		rows := drawRows(t, api)
		content, err := catalogs.FromRows(rows)
		if err != nil {
			t.Fatal(err)
		}
		start := content.Package("ant").BundleAt(fmt.Sprint(rapid.IntRange(1, 3).Draw(t, "start"), ".0.0"))
		walked, played := walkedEnds(t, api, content, start), playedEnds(t, api, content, start)
		if !walked.Equal(played) {
			t.Fatalf("from %s the walker finds %q, and the engine %q, in\n%+v", start.Version, sets.List(walked), sets.List(played), rows)
		}
		seen = seen.Union(walked)
	})
	if len(seen) < 4 {
		t.Errorf("the catalogs led only to %q", sets.List(seen))
	}
}

func walkedEnds(t *rapid.T, api cluster.API, content *catalogs.Catalog, start *catalogs.Bundle) sets.Set[string] {
	ends := sets.Set[string]{}
	walker := NewWalker(OLM{API: api, Catalogs: []Catalog{{Name: "main", Content: content}}}, func(state State) bool {
		var bundles []string
		for _, operator := range state {
			bundles = append(bundles, operator.Package+" "+operator.Bundle.Version)
		}
		ends.Insert(fmt.Sprint(slices.Sorted(slices.Values(bundles))))
		return true
	})
	trips, err := walker.Troubles(t.Context(), State{{Catalog: "main", Package: "ant", Channel: "stable", Start: start}})
	if err != nil {
		t.Fatal(err)
	}
	for _, trip := range trips {
		if trip.Trouble == Fails || trip.Trouble == Loops {
			ends.Insert(map[Trouble]string{Fails: "fails", Loops: "loops"}[trip.Trouble])
		}
	}
	return ends
}

func playedEnds(t *rapid.T, api cluster.API, content *catalogs.Catalog, start *catalogs.Bundle) sets.Set[string] {
	request := &whatif.Request{Name: "ant", Package: "ant", Channels: []string{"stable"}, Asked: true, Version: start.Version}
	if api == cluster.V1 {
		request.Version, request.Installed = "", &whatif.Installation{Version: start.Version}
	}
	outcomes, err := whatif.Setup{API: api, Sources: []cluster.Source{{Name: "main", Content: content}}, Requests: []*whatif.Request{request}}.Play(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	ends := sets.Set[string]{}
	for _, o := range outcomes {
		var bundles []string
		for _, p := range o.Packages {
			bundles = append(bundles, p.Name+" "+p.Version)
		}
		switch {
		case o.Loop != nil:
			ends.Insert("loops")
		case slices.ContainsFunc(o.End.Objects, func(obj object.Object) bool { _, failed := cluster.ResolutionFailure(obj); return failed }):
			ends.Insert("fails")
		default:
			ends.Insert(fmt.Sprint(slices.Sorted(slices.Values(bundles))))
		}
	}
	return ends
}
