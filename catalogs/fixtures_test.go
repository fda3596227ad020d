package catalogs_test

import (
	"path/filepath"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
)

func TestOpmReadsTheFixturesAsTheyAreReadHere(t *testing.T) {
	const pottery = "../fixtures/catalogs/pottery"
	requireSame(t, outlineOfConfig(loadUpstream(t, pottery)), outlineOf(load(t, pottery, "")))

	const bundles = "../fixtures/bundles"
	var dirs []string
	for _, pattern := range []string{"*", "*/*", "*/*/*"} {
		for _, metadata := range must(filepath.Glob(filepath.Join(bundles, pattern, "metadata"))) {
			// "opm render" turns a required label into a provided one. "opm registry add", the model here, does not.
			if dir := filepath.Dir(metadata); filepath.Base(dir) != "tailor" {
				dirs = append(dirs, dir)
			}
		}
	}
	if len(dirs) == 0 {
		t.Fatal("found no bundle folders")
	}
	requireRenderedProperties(t, load(t, bundles, catalogs.ModeSemver), dirs)
}
