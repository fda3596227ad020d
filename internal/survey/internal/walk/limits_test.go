package walk

import (
	"fmt"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
)

// rivals is a state with so many pairs of operators, of each of which either can upgrade, but not both.
func rivals(t *testing.T, pairs int) (OLM, State) {
	var rows []catalogs.Row
	var start State
	for i := range 2 * pairs {
		pkg := fmt.Sprint("p", i)
		rows = append(rows, catalogs.Row{Package: pkg, Version: "1.0.0"},
			catalogs.Row{Package: pkg, Version: "2.0.0", Replaces: "1.0.0", Provides: fmt.Sprint("example.com/v1/Slot", i/2)})
		start = append(start, Operator{Catalog: "main", Package: pkg, Channel: "stable"})
	}
	content, err := catalogs.FromRows(rows)
	if err != nil {
		t.Fatal(err)
	}
	return OLM{API: cluster.V0, Catalogs: []Catalog{{Name: "main", Content: content}}}, start
}

func TestTheLimitOnTheWaysOfOneResolution(t *testing.T) {
	olm, start := rivals(t, 3)
	if hops, err := olm.Hops(start); len(hops) != 8 {
		t.Errorf("got %d ways, want 8: %v", len(hops), err)
	}
	olm, start = rivals(t, 10)
	if _, err := olm.Hops(start); !strings.Contains(fmt.Sprint(err), "limit of 1000") {
		t.Errorf("1,024 ways: %v", err)
	}
}

func TestTheLimitOnTheResolutionsOfOneChannel(t *testing.T) {
	olm, start := rivals(t, 1)
	// The start ends in two ways, and each of those rests.
	for room, want := range map[int]string{4: "<nil>", 3: "limit of 20000 resolutions"} {
		w := NewWalker(olm, func(State) bool { return true })
		w.hops = mostHops - room
		if _, err := w.Troubles(t.Context(), start); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with room for %d: got %v, want %s", room, err, want)
		}
	}
}
