package snapshot

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/repository/internal/git"
)

// mostFiles also bounds what links to folders can multiply.
const mostFiles = 1_000_000

var errTooManyFiles = errors.New("the folder has more than the limit of 1,000,000 files")

// listing has files, and the targets of links by their names.
type listing struct {
	files []File
	links map[string]string
}

// Pruner says that a folder is not to be entered. With a reason, that is noted as an Omission.
type Pruner func(dir string) (pruned bool, reason string)

// WorkTree lists what is on disk, whether git tracks it, ignores it or is not there at all.
func WorkTree(ctx context.Context, clone *git.Clone, prune Pruner) (*Snapshot, error) {
	s := &Snapshot{clone: clone, written: listing{links: map[string]string{}}}
	if err := s.walk(ctx, "", prune); err != nil {
		return nil, err
	}
	return s, s.followLinks()
}

func (s *Snapshot) walk(ctx context.Context, prefix string, prune Pruner) error {
	entries, err := os.ReadDir(s.onDisk(prefix))
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case len(s.written.files) > mostFiles:
		return errTooManyFiles
	case err != nil && prefix == "":
		return err
	case err != nil:
		s.Omissions = append(s.Omissions, Omission{path.Clean(prefix), "it cannot be read"})
	case prefix != "" && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }):
		s.Omissions = append(s.Omissions, Omission{path.Clean(prefix), "it is a git repository of its own: check it by its path"})
		return nil
	}
	for _, entry := range entries {
		switch name := prefix + entry.Name(); {
		case entry.Type().IsRegular():
			s.written.files = append(s.written.files, File{Name: name, disk: name})
		case entry.Type() == fs.ModeSymlink:
			target, _ := os.Readlink(s.onDisk(name)) // Without a target, it is noted as leading nowhere.
			s.written.links[name] = filepath.ToSlash(target)
		case entry.IsDir():
			if pruned, reason := prune(name); reason != "" {
				s.Omissions = append(s.Omissions, Omission{name, reason})
			} else if !pruned {
				if err := s.walk(ctx, name+"/", prune); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// followLinks makes Files. Each round follows the links whose targets the rounds before it have made.
func (s *Snapshot) followLinks() error {
	slices.SortFunc(s.written.files, byName)
	s.Files = s.written.files
	pending := slices.Sorted(maps.Keys(s.written.links))
	for len(pending) > 0 {
		var added []File
		waiting := slices.DeleteFunc(slices.Clone(pending), func(link string) bool {
			files := s.behind(link, pending)
			added = append(added, files[:min(len(files), max(0, mostFiles-len(added)))]...)
			return len(files) > 0
		})
		if len(added) == 0 {
			break
		} else if len(s.Files)+len(added) > mostFiles {
			return errTooManyFiles
		}
		s.Files, pending = slices.SortedFunc(slices.Values(slices.Concat(s.Files, added)), byName), waiting
	}
	for _, link := range pending {
		s.Omissions = append(s.Omissions, Omission{link, "the link leads nowhere, in a circle, or out of the folder"})
	}
	return nil
}

// behind lists what a link leads to, by names through the link. A folder must wait for the links within it.
func (s *Snapshot) behind(link string, pending []string) []File {
	target := path.Join(path.Dir(link), s.written.links[link])
	if path.IsAbs(s.written.links[link]) || target == "." {
		return nil
	} else if f, found := s.File(target); found {
		f.Name = link
		return []File{f}
	} else if slices.ContainsFunc(pending, func(other string) bool { return strings.HasPrefix(other, target+"/") }) {
		return nil
	}
	files := slices.Clone(s.Below(target))
	for i := range files {
		files[i].Name = link + strings.TrimPrefix(files[i].Name, target)
	}
	return files
}

// Revision lists some folders of a revision, and reads them from git alone.
func (s *Snapshot) Revision(ctx context.Context, revision string, dirs ...string) (*Snapshot, error) {
	entries, err := s.clone.Tree(ctx, revision, dirs...)
	if err != nil {
		return nil, err
	}
	return s.of(entries, func(entry git.Entry) (File, bool) { return File{Name: entry.Name, blob: entry.Blob}, true })
}

// Base lists the commit from which a work tree was changed.
func (s *Snapshot) Base(ctx context.Context, commit string, prune Pruner) (*Snapshot, error) {
	entries, err := s.clone.Tree(ctx, commit)
	if err != nil {
		return nil, err
	}
	touched, err := s.clone.Touched(ctx, commit)
	if err != nil {
		return nil, err
	}
	slices.Sort(touched)
	var text bytes.Buffer
	return s.of(entries, func(entry git.Entry) (File, bool) {
		onDisk, found := s.File(entry.Name)
		_, isLink := s.written.links[entry.Name]
		if _, isTouched := slices.BinarySearch(touched, entry.Name); !isTouched {
			return onDisk, found // A sparse checkout lacks it on both sides.
		} else if found && !isLink && onDisk.disk == entry.Name && !entry.Link && s.ReadInto(&text, entry.Name) == nil && isBlob(text.Bytes(), entry.Blob) {
			return onDisk, true
		}
		return File{Name: entry.Name, blob: entry.Blob}, !within(entry.Name, prune)
	})
}

func within(file string, prune Pruner) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if pruned, _ := prune(dir); pruned {
			return true
		}
	}
	return false
}

func (s *Snapshot) of(entries []git.Entry, place func(git.Entry) (File, bool)) (*Snapshot, error) {
	made := &Snapshot{clone: s.clone, written: listing{files: make([]File, 0, len(entries)), links: map[string]string{}}}
	for _, entry := range entries {
		if entry.Link {
			target, err := s.clone.Blob(entry.Blob)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", entry.Name, err)
			}
			made.written.links[entry.Name] = string(target)
		} else if f, kept := place(entry); kept {
			made.written.files = append(made.written.files, f)
		}
	}
	return made, made.followLinks()
}

// isBlob reports whether git gives a text that id.
func isBlob(text []byte, id string) bool {
	hash := sha1.New()
	if len(id) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(text))
	hash.Write(text)
	return hex.EncodeToString(hash.Sum(nil)) == id
}

// Changes names the files that only one of two snapshots has, or whose content differs.
func Changes(a, b *Snapshot) (names []string) {
	for i, j := 0, 0; i < len(a.Files) || j < len(b.Files); {
		switch {
		case j == len(b.Files) || i < len(a.Files) && a.Files[i].Name < b.Files[j].Name:
			names, i = append(names, a.Files[i].Name), i+1
		case i == len(a.Files) || a.Files[i].Name > b.Files[j].Name:
			names, j = append(names, b.Files[j].Name), j+1
		default:
			if a.Files[i] != b.Files[j] {
				names = append(names, a.Files[i].Name)
			}
			i, j = i+1, j+1
		}
	}
	return names
}
