// Package snapshot gives the files of a work tree, or of a git revision, as one list and as an fs.FS. A revision reads
// from disk what it has in common with the work tree.
package snapshot

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/repository/internal/git"
)

// File is a name and its content's place. Equal files of one clone have equal content.
type File struct {
	Name string
	// Only one is set. The path on disk differs from the name behind a link.
	disk, blob string
}

// Omission is a path that a snapshot leaves out, and why.
type Omission struct{ Path, Reason string }

// Snapshot is a tree of files, with its links followed.
type Snapshot struct {
	// Files are in order of name.
	Files     []File
	Omissions []Omission

	clone *git.Clone
	// written has the files and links as they were before the links were followed.
	written listing
}

func (s *Snapshot) position(name string) (int, bool) {
	return slices.BinarySearchFunc(s.Files, name, func(f File, name string) int { return strings.Compare(f.Name, name) })
}

// File finds a file by its name.
func (s *Snapshot) File(name string) (File, bool) {
	if i, found := s.position(name); found {
		return s.Files[i], true
	}
	return File{}, false
}

// Has reports whether there is a file of that name.
func (s *Snapshot) Has(name string) bool {
	_, found := s.position(name)
	return found
}

// Below lists the files in a folder, at any depth.
func (s *Snapshot) Below(dir string) []File {
	if dir == "." {
		return s.Files
	}
	from, _ := s.position(dir + "/")
	to, _ := s.position(dir + string('/'+1))
	return s.Files[from:to:to]
}

// Only returns a snapshot of some of the files.
func (s *Snapshot) Only(files []File) *Snapshot {
	return &Snapshot{Files: slices.Compact(slices.SortedFunc(slices.Values(files), byName)), clone: s.clone}
}

func byName(a, b File) int { return strings.Compare(a.Name, b.Name) }

// Key is the same for two lists that have the same files.
func Key(files []File) string {
	var key strings.Builder
	for _, f := range files {
		key.WriteString(f.Name + "\x00" + f.disk + "\x00" + f.blob + "\x00")
	}
	return key.String()
}

func (s *Snapshot) onDisk(name string) string {
	return filepath.Join(s.clone.Dir, filepath.FromSlash(name))
}

// ReadFile implements fs.ReadFileFS.
func (s *Snapshot) ReadFile(name string) ([]byte, error) {
	var text bytes.Buffer
	err := s.ReadInto(&text, name)
	return text.Bytes(), err
}

// ReadInto puts a file's content in place of a buffer's, for a caller that looks through many.
func (s *Snapshot) ReadInto(text *bytes.Buffer, name string) error {
	text.Reset()
	file, err := s.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	} else if info.Size() > documents.MostBytes {
		return documents.ErrTooLarge
	}
	text.Grow(int(info.Size()) + bytes.MinRead)
	_, err = text.ReadFrom(file)
	return err
}

// Open implements fs.FS, for files alone.
func (s *Snapshot) Open(name string) (fs.File, error) {
	switch f, found := s.File(name); {
	case !found:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	case f.blob == "":
		return os.Open(s.onDisk(f.disk))
	default:
		content, err := s.clone.Blob(f.blob)
		return blob{bytes.NewReader(content), info{name: path.Base(name), size: int64(len(content))}}, err
	}
}

// Stat implements fs.StatFS. A file that only git has shows no size.
func (s *Snapshot) Stat(name string) (fs.FileInfo, error) {
	switch f, found := s.File(name); {
	case found && f.blob == "":
		return os.Stat(s.onDisk(f.disk))
	case found || len(s.Below(name)) > 0:
		return info{name: path.Base(name), dir: !found}, nil
	}
	return nil, &fs.PathError{Op: "stat", Path: name, Err: fs.ErrNotExist}
}

// ReadDir implements fs.ReadDirFS.
func (s *Snapshot) ReadDir(dir string) (entries []fs.DirEntry, err error) {
	for _, f := range s.Below(dir) {
		name, _, isDir := strings.Cut(strings.TrimPrefix(f.Name, dir+"/"), "/")
		if len(entries) == 0 || entries[len(entries)-1].Name() != name {
			entries = append(entries, fs.FileInfoToDirEntry(info{name: name, dir: isDir}))
		}
	}
	if entries == nil {
		return nil, &fs.PathError{Op: "open", Path: dir, Err: fs.ErrNotExist}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, nil
}

type blob struct {
	io.Reader
	info info
}

func (b blob) Stat() (fs.FileInfo, error) { return b.info, nil }
func (blob) Close() error                 { return nil }

type info struct {
	name string
	size int64
	dir  bool
}

func (i info) Name() string     { return i.name }
func (i info) Size() int64      { return i.size }
func (i info) IsDir() bool      { return i.dir }
func (info) ModTime() time.Time { return time.Time{} }
func (info) Sys() any           { return nil }

func (i info) Mode() fs.FileMode {
	if i.dir {
		return fs.ModeDir
	}
	return 0
}
