// Package usertext reads the text files that users write, and points at places in them.
package usertext

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode drops a byte order mark, and converts UTF-16 that has one to UTF-8.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder()))
}

// ReadFile returns the decoded text of a file of at most limit bytes.
func ReadFile(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tooLarge := &Error{File: path, Err: fmt.Errorf("the file is larger than the limit of %d MiB", limit>>20)}
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, tooLarge
	}
	text, err := io.ReadAll(io.LimitReader(Decode(file), limit+1))
	if err != nil {
		return nil, &Error{File: path, Err: err}
	}
	if int64(len(text)) > limit { // A pipe has no size.
		return nil, tooLarge
	}
	return text, nil
}

// Overlay has texts that stand in for files, by path. Any other path is read from disk.
type Overlay map[string][]byte

// ReadFile returns the text that stands in for a file, or else the file's own.
func (o Overlay) ReadFile(path string, limit int64) ([]byte, error) {
	if text, ok := o[path]; ok {
		return text, nil
	}
	return ReadFile(path, limit)
}

// Error is a fault at a place in a user's file. Line counts from 1, and is 0 for the file as a whole.
type Error struct {
	File string
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// InFile makes sure that an error names its file, once. It leaves nil as it is.
func InFile(file string, err error) error {
	if err == nil {
		return nil
	}
	if placed, ok := errors.AsType[*Error](err); ok {
		return &Error{File: cmp.Or(placed.File, file), Line: placed.Line, Err: placed.Err}
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return &Error{File: file, Err: err}
}
