package conformance

import (
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/conformance/internal/world"
)

// This is the example in docs/conformance.md. If it fails, upstream has mended its search, and ours should follow.
func TestUpstreamLosesItsPlaceWhenItBacktracks(t *testing.T) {
	p, err := world.World{
		Catalogs: []world.Catalog{{Name: "main", Rows: []catalogs.Row{
			{Package: "app", Version: "1.0.0"},
			{Package: "app", Version: "2.0.0", Replaces: "1.0.0", Requires: "db <3.0.0; db >=3.0.0"},
			{Package: "db", Version: "1.0.0"},
			{Package: "db", Version: "2.0.0", Replaces: "1.0.0"},
			{Package: "db", Version: "3.0.0", Replaces: "2.0.0"},
			{Package: "db", Version: "4.0.0", Replaces: "3.0.0"},
			{Package: "bystander", Version: "1.0.0"},
			{Package: "bystander", Version: "2.0.0", Replaces: "1.0.0"},
		}}},
		Subscriptions: []world.Subscription{
			{Name: "app", Package: "app", Catalog: "main", Channel: "stable"},
			{Name: "bystander", Package: "bystander", Catalog: "main", Channel: "stable"},
		},
	}.Problem()
	if err != nil {
		t.Fatal(err)
	}
	upstream, seen := oracle.New(), tally{}
	upstream.Publish(p.Catalogs, nil)
	for range 200 {
		plan := ""
		for _, install := range upstream.Resolve(p).Installs {
			plan += install.Name + " "
		}
		seen.note(plan, true)
	}
	if t.Log(seen); seen["app.v1.0.0 bystander.v1.0.0 "] == 0 {
		t.Error("the bystander never fell back to its older version")
	}
}
