// Package atomicfile writes users' files so that a failure leaves the old text or the new, whole.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// newFileMode is narrowed by the umask.
const newFileMode = 0o666

// mostLinks ends a loop of symbolic links, where Linux does.
const mostLinks = 40

// Write creates or replaces a file. It keeps the file's mode, and a link to it a link. A device or a pipe is
// written to, not replaced.
func Write(path string, text []byte) error {
	info, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, text, newFileMode)
	}
	target := Target(path)
	temporary, err := os.OpenFile(filepath.Join(filepath.Dir(target), ".olmspec-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, newFileMode)
	if err != nil {
		return about(path, err)
	}
	defer os.Remove(temporary.Name())
	if info != nil {
		err = temporary.Chmod(info.Mode())
	}
	_, writeErr := temporary.Write(text)
	if err := cmp.Or(err, writeErr, temporary.Sync(), temporary.Close()); err != nil {
		return about(path, err)
	}
	return about(path, os.Rename(temporary.Name(), target))
}

// about makes an error name the user's file, in place of the temporary one.
func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "write", Path: path, Err: cmp.Or(errors.Unwrap(err), err)}
}

// Target is the absolute path that a write to path reaches, through links. The file need not exist.
func Target(path string) string {
	for range mostLinks {
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(cmp.Or(dir, ".")); err == nil {
			dir = resolved
		}
		link, err := os.Readlink(filepath.Join(dir, name))
		if err != nil {
			path = filepath.Join(dir, name)
			break
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link // Not Join, which would take "link/.." for ".".
		}
	}
	if wd, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		wd, _ = filepath.EvalSymlinks(wd) // Getwd has just found it.
		path = filepath.Join(wd, path)
	}
	return path
}
