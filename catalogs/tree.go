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

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/usertext"
)

const (
	ignoreFile        = ".indexignore"
	largestIgnoreFile = 1 << 20
)

// tree is a folder of a user's files, and the name by which the user knows it.
type tree struct {
	files fs.FS
	name  string
}

func (t tree) nameOf(file string) string { return filepath.Join(t.name, filepath.FromSlash(file)) }

// read takes the bundle folders, if there are any, and else every file that is not ignored, as opm does.
func (t tree) read() (*source, error) {
	files, bundleDirs, err := t.list()
	if err != nil {
		return nil, err
	}
	s := &source{name: t.name}
	var budget documents.Budget
	for _, dir := range bundleDirs {
		f, err := t.readFolder(dir, &budget)
		if err != nil {
			return nil, err
		}
		s.folders = append(s.folders, f)
	}
	if s.folders != nil {
		return s, nil
	}
	if err := t.checkSize(files); err != nil {
		return nil, err
	}
	blobs := newCollector()
	for _, file := range files {
		err := t.open(file, func(r io.Reader) error { return blobs.read(r, t.nameOf(file)) })
		if fault, ok := errors.AsType[*usertext.Error](err); ok && !isDataFile(file) {
			fault.Err = fmt.Errorf("%w; opm reads every file, so list this one in %s if it is no part of the catalog", fault.Err, ignoreFile)
		}
		if err != nil {
			return nil, err
		}
	}
	s.catalog, err = blobs.catalog(t.name)
	return s, err
}

// Upstream: operator-registry/alpha/declcfg/load.go, walkFiles.
func (t tree) list() (files, bundleDirs []string, err error) {
	var patterns []gitignore.Pattern
	ignored := func(file string) bool { return gitignore.NewMatcher(patterns).Match(strings.Split(file, "/"), false) }
	err = fs.WalkDir(t.files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return usertext.InFile(t.nameOf(file), err)
		}
		if !entry.IsDir() {
			if entry.Name() != ignoreFile && !ignored(file) {
				files = append(files, file)
			}
			return nil
		}
		local, err := t.ignorePatterns(file)
		patterns = append(patterns, local...)
		if err == nil && t.isBundleFolder(file) && !ignored(path.Join(file, metadataDir, annotationsFile)) {
			bundleDirs = append(bundleDirs, file)
			return fs.SkipDir
		}
		return err
	})
	return files, bundleDirs, err
}

func (t tree) ignorePatterns(dir string) ([]gitignore.Pattern, error) {
	var domain []string
	if dir != "." {
		domain = strings.Split(dir, "/")
	}
	var patterns []gitignore.Pattern
	err := t.open(path.Join(dir, ignoreFile), func(r io.Reader) error {
		text, err := io.ReadAll(io.LimitReader(usertext.Decode(r), largestIgnoreFile+1))
		if len(text) > largestIgnoreFile {
			return errors.New("the file is larger than the limit of 1 MiB")
		}
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
				patterns = append(patterns, gitignore.ParsePattern(line, domain))
			}
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return patterns, err
}

// open hands a file to read, and puts the file's name on any error. It refuses what could block, such as a pipe.
func (t tree) open(file string, read func(io.Reader) error) error {
	info, err := fs.Stat(t.files, file)
	switch {
	case err != nil:
		return usertext.InFile(t.nameOf(file), err)
	case !info.Mode().IsRegular():
		return usertext.InFile(t.nameOf(file), errors.New("this is not a regular file"))
	case info.Size() > documents.MostBytes:
		return usertext.InFile(t.nameOf(file), documents.ErrTooLarge)
	}
	opened, err := t.files.Open(file)
	if err != nil {
		return usertext.InFile(t.nameOf(file), err)
	}
	defer opened.Close()
	return usertext.InFile(t.nameOf(file), read(opened))
}

func isDataFile(file string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json", ".gz"}, strings.ToLower(path.Ext(file)))
}
