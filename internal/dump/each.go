package dump

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// Document is an object of any kind, of which only the type has been decoded.
type Document struct {
	APIVersion, Kind string
	File             string
	Line             int
	JSON             func() ([]byte, error)
}

// Each calls visit with the documents that Read would choose from. Its warnings are those of a Dump.
func Each(ctx context.Context, path string, visit func(Document) error) (warnings []string, err error) {
	r := &reader{ctx: ctx, visit: visit}
	err = r.readPath(path)
	return r.warnings, err
}

// EachIn is Each for the text of one file.
func EachIn(text []byte, file string, visit func(Document) error) error {
	return (&reader{visit: visit}).readDocuments(text, file)
}

// IsLayout reports whether "oc adm inspect" or must-gather wrote into a folder.
func IsLayout(folder string) bool {
	if _, err := os.Stat(filepath.Join(folder, "cluster-scoped-resources")); err == nil {
		return true
	}
	namespaced, _ := fs.Glob(os.DirFS(folder), "namespaces/*/"+groupV0) // The pattern is well formed.
	return len(namespaced) > 0
}
