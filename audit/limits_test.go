package audit

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestABaselinePastTheLimitIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "baseline.json")
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Truncate(path, largestBaseline+1); err != nil {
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
		rewritten, err := formatBaseline("v0", read.Accepted)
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
