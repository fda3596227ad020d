package catalogs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/catalog/indexignore"
	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/image"
	"github.com/olmspec/olmspec/internal/usertext"
)

// tree is a folder of a user's files, and the name by which the user knows it.
type tree struct {
	files fs.FS
	name  string
}

func (t tree) nameOf(file string) string { return filepath.Join(t.name, filepath.FromSlash(file)) }

// read takes the bundle folders, if there are any, and else every file that is not ignored, as opm does.
func (t tree) read() (*source, error) {
	if _, err := fs.Stat(t.files, image.LayoutFile); err == nil {
		return nil, usertext.InFile(t.name, errors.New("this is an OCI layout, which is read only as a folder of its own: unpack it, and name that"))
	}
	blobs := newCollector()
	files, bundleDirs, err := t.list(&blobs.notebook)
	if err != nil {
		return nil, err
	}
	if bundleDirs != nil {
		return t.readFolders(bundleDirs, files)
	}
	if err := t.checkSize(files); err != nil {
		return nil, err
	}
	for _, file := range files {
		err := t.open(file, func(r io.Reader) error { return blobs.read(r, t.nameOf(file)) })
		if fault, ok := errors.AsType[*usertext.Error](err); ok && !isDataFile(file) {
			fault.Err = fmt.Errorf("%w; opm reads every file, so list this one in %s if it is no part of the catalog", fault.Err, indexignore.File)
		}
		if err != nil {
			return nil, err
		}
	}
	catalog, err := blobs.catalog(t.name)
	return &source{name: t.name, catalog: catalog}, err
}

func (t tree) readFolders(dirs, otherFiles []string) (*source, error) {
	s, r := &source{name: t.name}, new(reading)
	for _, dir := range dirs {
		f, err := t.readFolder(dir, r)
		if err != nil {
			return nil, err
		}
		s.folders = append(s.folders, f)
	}
	r.noteStrays(t, dirs, otherFiles)
	s.warnings = r.warnings(t.name)
	return s, nil
}

// list returns the bundle folders, and the files that are neither ignored nor a part of one.
// Upstream: operator-registry/alpha/declcfg/load.go, walkFiles.
func (t tree) list(notes *notebook) (files, bundleDirs []string, err error) {
	var ignore indexignore.Rules
	err = fs.WalkDir(t.files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return usertext.InFile(t.nameOf(file), err)
		}
		var last string
		if len(bundleDirs) > 0 {
			last = bundleDirs[len(bundleDirs)-1]
		}
		switch inLast := last == "." || last != "" && strings.HasPrefix(file, last+"/"); {
		case inLast && (file == path.Join(last, manifestsDir) || file == path.Join(last, metadataDir)):
			return skip(entry)
		case entry.IsDir():
			err = usertext.InFile(t.nameOf(path.Join(file, indexignore.File)), ignore.Read(t.files, file))
			if !inLast && t.isBundleFolder(file) && !ignore.Match(path.Join(file, metadataDir, annotationsFile)) {
				bundleDirs = append(bundleDirs, file)
			}
		case entry.Name() == indexignore.File:
		case !ignore.Match(file):
			files = append(files, file)
		case !ignore.MatchAsOPM(file):
			notes.refuse(origin{file: t.nameOf(file)}, fmt.Errorf("opm reads this file, since a byte order mark hides its pattern: save %s as plain UTF-8", indexignore.File))
		}
		return err
	})
	return files, bundleDirs, err
}

// skip passes over one entry of a walk. For a link, fs.SkipDir would pass over the rest of its folder too.
func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// open hands a file to read, and puts the file's name on any error.
func (t tree) open(file string, read func(io.Reader) error) error {
	return usertext.InFile(t.nameOf(file), documents.Open(t.files, file, read))
}

func isDataFile(file string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".gz"}, strings.ToLower(path.Ext(file)))
}
