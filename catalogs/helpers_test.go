package catalogs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/catalogs"
)

func requireError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// graph shows a package's channels, one entry a line, with "<" for replaces, "~" for skips and "@" for a skipRange.
func graph(p *catalogs.Package) string {
	lines := []string{"default " + p.DefaultChannel}
	for _, channel := range p.Channels {
		for _, entry := range channel.Entries {
			line := channel.Name + ": " + entry.Name
			for i, edge := range []string{entry.Replaces, strings.Join(entry.Skips, ","), entry.SkipRange} {
				if edge != "" {
					line += " " + "<~@"[i:i+1] + edge
				}
			}
			lines = append(lines, strings.ReplaceAll(line, p.Name+".v", ""))
		}
	}
	return strings.Join(lines, "\n")
}

// requireGraph checks the package "kiln", and that the catalog is valid.
func requireGraph(t *testing.T, c *catalogs.Catalog, want ...string) {
	t.Helper()
	if diff := cmp.Diff(strings.Join(want, "\n"), graph(c.Package("kiln"))); diff != "" {
		t.Errorf("the graph (-want +got):\n%s", diff)
	}
	if err := c.Validate(); err != nil {
		t.Error(err)
	}
}

// files are texts by their paths.
type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range f {
		path := filepath.Join(dir, filepath.FromSlash(name))
		must(0, os.MkdirAll(filepath.Dir(path), 0o755))
		must(0, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}
