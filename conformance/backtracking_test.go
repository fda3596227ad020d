package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/conformance/internal/world"
)

// These are the examples in docs/conformance.md and features/resolution/backtracking.feature. If upstream fails here,
// it has mended its search, and ours should follow.
func TestUpstreamLosesItsPlaceWhenItBacktracks(t *testing.T) {
	rows := []catalogs.Row{
		{Package: "app", Version: "1.0.0"},
		{Package: "app", Version: "2.0.0", Replaces: "1.0.0", Requires: "db <3.0.0; db >=3.0.0"},
		{Package: "db", Version: "1.0.0"},
		{Package: "db", Version: "2.0.0", Replaces: "1.0.0"},
		{Package: "db", Version: "3.0.0", Replaces: "2.0.0"},
		{Package: "db", Version: "4.0.0", Replaces: "3.0.0"},
		{Package: "theme", Version: "1.0.0"},
		{Package: "theme", Version: "2.0.0", Replaces: "1.0.0"},
		{Package: "before", Version: "1.0.0", Requires: "theme; app"},
		{Package: "after", Version: "1.0.0", Requires: "app; theme"},
		{Package: "only", Version: "1.0.0", Requires: "app; theme >=2.0.0"},
	}
	upstream := oracle.New()
	for packages, want := range map[string]string{
		"app theme": "[app.v1.0.0 theme.v1.0.0 app.v1.0.0 theme.v2.0.0]",
		"before":    "[app.v1.0.0 before.v1.0.0 theme.v2.0.0]",
		"after":     "[after.v1.0.0 app.v1.0.0 theme.v1.0.0]",
		"only":      "[app.v1.0.0 only.v1.0.0 theme.v2.0.0]",
	} {
		w := world.World{Catalogs: []world.Catalog{{Name: "main", Rows: rows}}}
		for pkg := range strings.FieldsSeq(packages) {
			w.Subscriptions = append(w.Subscriptions, world.Subscription{Name: pkg, Package: pkg, Catalog: "main", Channel: "stable"})
		}
		c, err := compareWorld(upstream, w, 100)
		if err != nil {
			t.Errorf("%s: %v", packages, err)
		}
		var plans []string
		for _, outcome := range c.outcomes {
			var names []string
			for _, install := range outcome.Installs {
				names = append(names, install.Name)
			}
			plans = append(plans, strings.Join(names, " "))
		}
		if slices.Sort(plans); fmt.Sprint(plans) != want {
			t.Errorf("%s: both give %q, want %s", packages, plans, want)
		}
	}
}
