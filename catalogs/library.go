package catalogs

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/olmspec/olmspec/internal/documents"
)

// FromContent reads a file-based catalog, YAML or JSON. An error is a *usertext.Error with a line and no file.
func FromContent(text []byte) (*Catalog, error) {
	return Read(bytes.NewReader(text), "")
}

// Read reads a file-based catalog from a stream, which may be compressed with gzip. Errors give name as their file.
func Read(r io.Reader, name string) (*Catalog, error) {
	blobs := newCollector()
	if err := blobs.read(r, name); err != nil {
		return nil, err
	}
	return blobs.catalog(name)
}

// ReadFS reads a tree of files as Library.Load does. Errors give their files below name.
func ReadFS(files fs.FS, name string) (*Catalog, error) {
	s, err := tree{files, name}.read()
	if err != nil {
		return nil, err
	}
	return s.in("")
}

// Library loads each path once, however many scenarios ask for it. The zero value is ready, and safe for concurrent use.
type Library struct {
	sources  memo[string, *source]
	catalogs memo[sourceInMode, *Catalog]
	fetched  memo[string, *Catalog]
}

type sourceInMode struct {
	source *source
	mode   Mode
}

// Load reads a file-based catalog (a file, which may be compressed with gzip, or a tree) or bundle folders (one, or
// a tree of them). A mode is only for bundle folders, and is ModeReplaces when empty.
func (l *Library) Load(path string, mode Mode) (*Catalog, error) {
	s, err := l.source(path)
	if err != nil {
		return nil, err
	}
	if s.catalog == nil {
		mode = cmp.Or(mode, ModeReplaces)
	}
	return l.catalogs.get(sourceInMode{s, mode}, func() (*Catalog, error) { return s.in(mode) })
}

// LoadOver lays what a path holds over a catalog: some blobs of a file-based catalog, or bundle
// folders, whose edges may lead to the catalog's bundles.
func (l *Library) LoadOver(base *Catalog, path string) (*Catalog, error) {
	s, err := l.source(path)
	if err != nil {
		return nil, err
	}
	if s.catalog != nil {
		return base.overlay(s.catalog)
	}
	return base.withFolders(s.folders, ModeReplaces)
}

// Fetch calls load once for each key, for a catalog that has no path, such as an image's.
func (l *Library) Fetch(key string, load func() (*Catalog, error)) (*Catalog, error) {
	return l.fetched.get(key, load)
}

func (l *Library) source(path string) (*source, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	return l.sources.get(absolute, func() (*source, error) { return readPath(path) })
}

// source is what a path holds: a file-based catalog, or else bundle folders.
type source struct {
	name    string
	catalog *Catalog
	folders []*folder
}

func (s *source) in(mode Mode) (*Catalog, error) {
	if s.catalog == nil {
		mode, err := ParseMode(string(mode))
		if err != nil {
			return nil, err
		}
		return new(Catalog).withFolders(s.folders, mode)
	}
	if mode != "" {
		return nil, inFile(s.name, fmt.Errorf("mode %q is for bundle folders, but this is a file-based catalog, which states its own edges", mode))
	}
	return s.catalog, nil
}

func readPath(path string) (*source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, inFile(path, err)
	case info.IsDir():
		return tree{os.DirFS(path), path}.read()
	case info.Size() > documents.MostBytes:
		return nil, inFile(path, documents.ErrTooLarge)
	}
	catalog, err := Read(file, path)
	return &source{name: path, catalog: catalog}, err
}

// memo computes each key's value once, without making other keys wait.
type memo[K comparable, V any] struct {
	calls sync.Map
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	call, _ := m.calls.LoadOrStore(key, sync.OnceValues(compute))
	return call.(func() (V, error))()
}
