// Package atomicfile writes users' files so that a failure leaves the old text or the new, whole.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// newFileMode is for files that are meant to be committed.
const newFileMode = 0o644

// Write creates or replaces a file. It keeps the file's mode, and a link to it a link.
func Write(path string, text []byte) error {
	mode := fs.FileMode(newFileMode)
	info, err := os.Stat(path)
	if err == nil {
		mode = info.Mode()
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), ".olmspec-*")
	if err != nil {
		return err
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(text)
	if err := errors.Join(err, temporary.Chmod(mode), temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}
