package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/olmspec/olmspec/internal/baselinefile"
)

func TestABaselinePastTheLimitIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, baselinefile.MostBytes+1); err != nil {
		t.Fatal(err)
	}
	expectText(t, fmt.Sprint(new(Report).Accept(path)), "limit of 256 MiB")
}

func FuzzBaseline(f *testing.F) {
	f.Add(`{"kind": "olmspec-baseline", "version": 1, "olm": "v0", "accepted": [{"kind": "stranded", "package": "kiln", "note": "<\n"}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		read, err := parseBaseline([]byte(text))
		if err != nil {
			return
		}
		rewritten, err := read.format()
		if err != nil {
			t.Fatal(err)
		}
		again, err := parseBaseline(rewritten)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(read.Accepted, again.Accepted, cmpopts.EquateComparable(acceptance{}), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("rewriting changes the entries:\n%s", diff)
		}
	})
}

func TestAnUnpredictableStartIsAFindingAndTheAuditGoesOn(t *testing.T) {
	rows := []string{"site 1.0.0 requires=app;lib;tool", "app 1.0.0 requires=lib", "tool 1.0.0 requires=db_<3.0.0", "db 1.0.0", "lib 1.0.0"}
	for v := 2; v <= 4; v++ {
		edge := fmt.Sprintf("%d.0.0 replaces=%d.0.0", v, v-1)
		rows = append(rows, "db "+edge, "lib "+edge, "app "+edge+" requires=db_<3.0.0;db_>=3.0.0")
	}
	report := run(t, Options{Catalogs: only(catalogOf(t, rows...), nil)})
	expectText(t, written(t, report, "text"), "unpredictable: ", "backtracks from app.v2.0.0", "uninstallable: ")
}
