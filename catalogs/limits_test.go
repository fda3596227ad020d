package catalogs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
)

func TestTheLimitOnARangeHoldsWhereverItIsWritten(t *testing.T) {
	folder := func(f files) error {
		_, err := new(catalogs.Library).Load(f.write(t), "")
		return err
	}
	second := func(_ *catalogs.Catalog, err error) error { return err }
	for place, read := range map[string]func(versions string) error{
		"a channel entry": func(versions string) error {
			return second(catalogs.FromContent(fmt.Appendf(nil, `{schema: olm.channel, package: kiln, name: a, entries: [{skipRange: %q}]}`, versions)))
		},
		"a bundle": func(versions string) error {
			return second(catalogs.FromContent(fmt.Appendf(nil,
				`{schema: olm.bundle, package: kiln, name: a, properties: [{type: olm.package.required, value: {versionRange: %q}}]}`, versions)))
		},
		"a table": func(versions string) error {
			return second(catalogs.FromRows(rows{{Package: "kiln", Version: "1.0.0", SkipRange: versions}}))
		},
		"an added property": func(versions string) error {
			c := must(catalogs.FromRows(rows{{Package: "kiln", Version: "1.0.0"}}))
			return second(c.WithProperty("kiln", "1.0.0", "olm.package.required", fmt.Appendf(nil, "versionRange: %q", versions)))
		},
		"a bundle folder": func(versions string) error {
			return folder(join(bundleFolder("1.0.0", "stable", ""), files{
				"1.0.0/metadata/dependencies.yaml": fmt.Sprintf("dependencies: [{type: olm.package, value: {packageName: clay, version: %q}}]", versions),
			}))
		},
	} {
		for length, want := range map[int]string{4096: "<nil>", 4097: "limit of 4,096 bytes"} {
			if err := read(">0.0.1-" + strings.Repeat("a", length-len(">0.0.1-"))); !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%d bytes in %s: got %.200v, want %s", length, place, err, want)
			}
		}
	}
}

func TestAFolderPastTheLimitIsRefusedBeforeItIsParsed(t *testing.T) {
	dir := files{"a.yaml": "[", "b.yaml": "", "c.yaml": ""}.write(t)
	for _, name := range []string{"b.yaml", "c.yaml"} {
		must(0, os.Truncate(filepath.Join(dir, name), 512<<20))
	}
	_, err := new(catalogs.Library).Load(dir, "")
	requireError(t, err, "c.yaml", "limit of 1 GiB")
}
