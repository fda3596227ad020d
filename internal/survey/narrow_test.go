package survey

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"
)

// A narrowed survey may name fewer starts, but has to find each failure that a release brings.
func TestNarrowingLosesNoNewFailure(t *testing.T) {
	failures := 0
	rapid.Check(t, func(rt *rapid.T) {
		releases := rapid.SliceOfN(rapid.Custom(drawRelease), 4, 4).Draw(rt, "releases")
		for i := range releases {
			releases[i].channels, releases[i].skipRange = "", ""
		}
		before, now := loom(rt, releases[:3]...), loom(rt, releases...)
		news := func(narrowed bool) []string {
			base, changed := worldOf(rt, "openshift:4.18", before), worldOf(rt, "openshift:4.18", now)
			if narrowed {
				changed.Base = base
			}
			results, err := Run(t.Context(), Options{Worlds: []*World{changed, base}, APIs: bothAPIs, Deep: true})
			if err != nil {
				rt.Fatal(err)
			}
			old, found := sets.Set[Identity]{}, sets.Set[string]{}
			for _, f := range results[1].Findings {
				old.Insert(f.Identity)
			}
			for _, f := range results[0].Findings {
				if !old.Has(f.Identity) && !f.NeverRan {
					found.Insert(fmt.Sprint(f.OLM, " ", f.Kind, " ", f.Fault))
				}
			}
			return sets.List(found)
		}
		whole := news(false)
		if diff := cmp.Diff(whole, news(true)); diff != "" {
			rt.Fatalf("(-whole +narrowed):\n%s", diff)
		}
		failures += len(whole)
	})
	if failures == 0 {
		t.Error("the releases broke nothing")
	}
}
