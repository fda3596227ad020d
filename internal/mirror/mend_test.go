package mirror_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/mirror"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

func TestTheSearchIsShortAndHasALimit(t *testing.T) {
	rows := []catalogs.Row{{Package: "press", Version: "1.0.0", Requires: "motor >=1.0.0"}, {Package: "motor", Version: "1.0.0", Channel: "stable", Default: "yes"}}
	for i := range 30 {
		rows = append(rows, catalogs.Row{Package: "motor", Version: "1.0.0", Channel: fmt.Sprint("other-", i)})
	}
	full, err := catalogs.FromRows(rows)
	if err != nil {
		t.Fatal(err)
	}
	given := mirror.Given{Config: filepath.Join(t.TempDir(), "imageset.yaml"), Full: []string{filepath.Join(t.TempDir(), "full.json")}}
	for file, text := range map[string]string{
		given.Config:  "{kind: ImageSetConfiguration, mirror: {operators: [{catalog: example.com/shop, packages: [{name: press}]}]}}",
		given.Full[0]: scenariotext.Content(full),
	} {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	q, err := given.Read(t.Context(), new(catalogs.Library))
	if err != nil {
		t.Fatal(err)
	}
	// With no plays, the channel of press stays widened for nothing.
	for plays, want := range map[int]int{0: 2, 10: 1} {
		additions, left, gaveUp, err := q.AdditionsWithin(t.Context(), plays)
		if err != nil || gaveUp != (plays == 0) || len(left) > 0 || len(additions) != want || additions[want-1].Channel != "stable" {
			t.Errorf("with %d plays: added %+v, left %+v, gave up: %t, %v", plays, additions, left, gaveUp, err)
		}
	}
}
