package catalogs_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/catalogs"
)

// listing has all that a catalog lists, in its order.
func listing(c *catalogs.Catalog) []string {
	var lines []string
	for _, p := range c.Packages() {
		lines = append(lines, p.Name, graph(p), fmt.Sprint(p.Deprecations))
		for _, bundle := range p.Bundles {
			lines = append(lines, bundle.Name+" "+bundle.Version)
		}
	}
	return lines
}

func TestTheOrderOfFilesAndDocumentsChangesNothing(t *testing.T) {
	var blobs []string
	for _, pkg := range []string{"clay", "kiln"} {
		for _, blob := range []string{
			`{"schema": "olm.package", "name": "P", "defaultChannel": "stable"}`,
			`{"schema": "olm.channel", "package": "P", "name": "stable", "entries": [{"name": "P.v1"}]}`,
			`{"schema": "olm.channel", "package": "P", "name": "fast", "entries": [{"name": "P.v1"}, {"name": "P.v2", "replaces": "P.v1"}]}`,
			`{"schema": "olm.bundle", "package": "P", "name": "P.v1", "properties": [{"type": "olm.package", "value": {"version": "1.0.0"}}]}`,
			`{"schema": "olm.bundle", "package": "P", "name": "P.v2", "properties": [{"type": "olm.package", "value": {"version": "2.0.0"}}]}`,
			`{"schema": "olm.deprecations", "package": "P", "entries": [{"reference": {"schema": "olm.package"}, "message": "old"}]}`,
		} {
			blobs = append(blobs, strings.ReplaceAll(blob, "P", pkg))
		}
	}
	want := listing(must(catalogs.FromContent([]byte(strings.Join(blobs, "\n")))))
	rapid.Check(t, func(t *rapid.T) {
		folder := fstest.MapFS{"a.json": {}, "b.json": {}, "c/a.json": {}}
		for _, blob := range rapid.Permutation(blobs).Draw(t, "order") {
			file := folder[rapid.SampledFrom([]string{"a.json", "b.json", "c/a.json"}).Draw(t, "file")]
			file.Data = append(file.Data, blob...)
		}
		if diff := cmp.Diff(want, listing(must(catalogs.ReadFS(folder, "c")))); diff != "" {
			t.Fatal(diff)
		}
	})
}
