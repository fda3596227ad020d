package conformance

import (
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/conformance/internal/writing"
	"github.com/olmspec/olmspec/internal/testenv"
)

const sampleWritings = 25

// The whole catalog with each value changed in turn, the ways of setting its blobs apart, and what may lie beside it.
func TestACatalogIsRefusedExactlyWhenOpmRefusesIt(t *testing.T) {
	cache, _ := os.UserCacheDir()
	opm := filepath.Join(cache, "olmspec", "tools", "olmv0", "opm")
	if _, err := os.Stat(opm); err != nil {
		testenv.Missing(t, `needs opm, which "make local-tools" builds`)
	}
	for name, writings := range map[string][]writing.Writing{"values": writing.Values(), "framings": writing.Framings(), "trees": writing.Trees()} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if !*all {
				rand.New(rand.NewPCG(uint64(*firstSeed), 0)).Shuffle(len(writings), func(i, j int) { writings[i], writings[j] = writings[j], writings[i] })
				writings = writings[:min(len(writings), sampleWritings)]
			}
			counts := tally{}
			for _, w := range writings {
				served := compareWithOpm(t, opm, w)
				counts.note("served", served)
				counts.note("refused", !served)
			}
			if t.Log(counts); counts["served"] == 0 || counts["refused"] == 0 {
				t.Error("only one direction was tried")
			}
		})
	}
}

func compareWithOpm(t *testing.T, opm string, w writing.Writing) (served bool) {
	t.Helper()
	scratch := t.TempDir()
	defer os.RemoveAll(scratch)
	dir := filepath.Join(scratch, "catalog")
	if err := os.CopyFS(dir, w.Files); err != nil {
		t.Fatal(err)
	}
	output, theirs := exec.CommandContext(t.Context(), opm, "serve", dir, "--cache-only", "--pprof-addr=", "--termination-log", filepath.Join(scratch, "log")).CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](theirs); theirs != nil && !exited {
		t.Fatal(theirs)
	}
	catalog, ours := new(catalogs.Library).Load(dir, "")
	if ours == nil {
		ours = catalog.Validate()
	}
	switch {
	case w.Harmful && (theirs != nil || ours == nil):
		t.Errorf("%s: opm should serve it, and olmspec refuse it; opm: %v, olmspec: %v", w.Name, theirs, ours)
	case !w.Harmful && !w.Malformed && theirs == nil && ours != nil:
		t.Errorf("%s: opm serves it, but: %v", w.Name, ours)
	case !w.Harmful && theirs != nil && ours == nil:
		t.Errorf("%s: it is called servable, but opm says: %s", w.Name, output[max(0, len(output)-250):])
	}
	return theirs == nil
}
