package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
)

// Create writes a new file, and its folders. It leaves an existing one alone, with an error that is fs.ErrExist,
// and leaves no half-written one behind.
func Create(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, newFileMode)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		os.Remove(path)
	}
	return err
}
