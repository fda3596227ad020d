package catalogs

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/olmspec/olmspec/internal/archive"
	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/memo"
	"github.com/olmspec/olmspec/internal/usertext"
)

// FromContent reads a file-based catalog, YAML or JSON. An error is a *usertext.Error with a line and no file.
func FromContent(text []byte) (*Catalog, error) {
	return Read(bytes.NewReader(text), "")
}

// Read reads a file-based catalog from a stream, which may be compressed with gzip or be an archive. Errors give name as their file.
func Read(r io.Reader, name string) (*Catalog, error) {
	s, err := readStream(r, name)
	if err != nil {
		return nil, err
	}
	return s.in("")
}

// ReadFS reads a tree of files as Library.Load does. Errors give their files below name.
func ReadFS(files fs.FS, name string) (*Catalog, error) {
	s, err := tree{files, name}.read()
	if err != nil {
		return nil, err
	}
	return s.in("")
}

// Library loads each path once, however many scenarios ask for it. Only bundle folders that have not been asked for in
// a while are let go, and read again if need be. The zero value is ready, and safe for concurrent use.
type Library struct {
	// Stdin is what the path "-" holds. The default is the process's standard input.
	Stdin io.Reader

	prepare sync.Once
	sources memo.Memo[string, *source]
}

// folderMemory is how many bytes of manifests a Library keeps from bundle folders. Decoded, they take several times that.
const folderMemory = 24 << 20

// Load reads a file-based catalog (a file, which may be compressed with gzip, or a tree) or bundle folders (one, or
// a tree of them). A tree may be a tar or zip archive. A mode is only for bundle folders, and is ModeReplaces when empty.
func (l *Library) Load(path string, mode Mode) (*Catalog, error) {
	s, err := l.source(path, func() (*source, error) { return l.read(path) })
	if err != nil {
		return nil, err
	}
	if s.catalog == nil {
		mode = cmp.Or(mode, ModeReplaces)
	}
	return s.catalogs.Get(mode, func() (*Catalog, error) { return s.in(mode) })
}

// LoadOver lays what a path holds over a catalog: some blobs of a file-based catalog, or bundle
// folders, whose edges may lead to the catalog's bundles. They join a package in the mode that it was read in.
func (l *Library) LoadOver(base *Catalog, path string) (*Catalog, error) {
	s, err := l.source(path, func() (*source, error) { return l.read(path) })
	if err != nil {
		return nil, err
	}
	if s.catalog != nil {
		return base.overlay(s.catalog)
	}
	return base.withFolders(s, "")
}

// Fetch calls load once for each key, for a catalog that has no path, such as an image's. From then on, Load and
// LoadOver take the key as its path.
func (l *Library) Fetch(key string, load func() (*Catalog, error)) (*Catalog, error) {
	if _, err := l.source(key, func() (*source, error) {
		catalog, err := load()
		return &source{name: key, catalog: catalog}, err
	}); err != nil {
		return nil, err
	}
	return l.Load(key, "")
}

func (l *Library) source(path string, read func() (*source, error)) (*source, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, usertext.InFile(path, err)
	}
	l.prepare.Do(func() { l.sources.Limit, l.sources.Weigh = folderMemory, func(s *source) int { return s.weight } })
	return l.sources.Get(absolute, read)
}

// ErrOwnEdges is the fault of asking for a file-based catalog in a Mode.
var ErrOwnEdges = errors.New("this is a file-based catalog, which states its own edges")

// source is what a path holds: a file-based catalog, or else bundle folders.
type source struct {
	name    string
	catalog *Catalog
	folders []*Folder
	// warnings are about the folders.
	warnings []Warning
	catalogs memo.Memo[Mode, *Catalog]
	// weight is 0 for a source that is never let go.
	weight int
}

// weigh marks bundle folders that are small enough to read again.
func (s *source) weigh() {
	for _, f := range s.folders {
		for _, m := range f.Bundle.content.madeOf.Files {
			s.weight += m.size()
		}
	}
	if s.weight > folderMemory/2 {
		s.weight = 0
	}
}

func (s *source) in(mode Mode) (*Catalog, error) {
	switch parsed, err := ParseMode(string(mode)); {
	case err != nil:
		return nil, err
	case s.catalog == nil:
		return new(Catalog).withFolders(s, parsed)
	case mode != "":
		return nil, usertext.InFile(s.name, fmt.Errorf("mode %q is for bundle folders, but %w", mode, ErrOwnEdges))
	}
	return s.catalog, nil
}

func (l *Library) read(path string) (*source, error) {
	if path == "-" {
		return readStream(cmp.Or[io.Reader](l.Stdin, os.Stdin), "standard input")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, usertext.InFile(path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, usertext.InFile(path, err)
	case info.IsDir():
		s, err := tree{os.DirFS(path), path}.read()
		if err == nil {
			s.weigh()
		}
		return s, err
	case info.Size() > documents.MostBytes:
		return nil, usertext.InFile(path, documents.ErrTooLarge)
	}
	return readStream(file, path)
}

func readStream(r io.Reader, name string) (*source, error) {
	entries, text, err := archive.Open(r)
	if err != nil {
		return nil, usertext.InFile(name, err)
	} else if entries != nil {
		s, err := archive.Unpack(entries.WithoutMacFiles(), "/", func(files fs.FS) (*source, error) { return tree{files, name}.read() })
		return s, usertext.InFile(name, err)
	}
	blobs := newCollector()
	if err := blobs.read(text, name); err != nil {
		return nil, err
	}
	catalog, err := blobs.catalog(name)
	return &source{name: name, catalog: catalog}, err
}
