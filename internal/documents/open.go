package documents

import (
	"errors"
	"io"
	"io/fs"
)

// Open hands a file to read. It refuses one that is past MostBytes, and what could block, such as a pipe.
func Open(files fs.FS, file string, read func(io.Reader) error) error {
	info, err := fs.Stat(files, file)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("a link to a folder is not followed")
	case !info.Mode().IsRegular():
		return errors.New("this is not a regular file")
	case info.Size() > MostBytes:
		return ErrTooLarge
	}
	opened, err := files.Open(file)
	if err != nil {
		return err
	}
	defer opened.Close()
	return read(opened)
}
