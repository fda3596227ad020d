package command

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// Stdout is standard output. It keeps the first error of a write, so that no command can overlook one.
type Stdout struct {
	io.Writer
	err error
}

// Write always succeeds, so that the command goes on to write its files. After an error it drops the text.
func (s *Stdout) Write(text []byte) (int, error) {
	if s.err == nil {
		_, s.err = s.Writer.Write(text)
	}
	return len(text), nil
}

// After returns a command's error, together with that of its output. A closed pipe alone is a bare syscall.EPIPE.
func (s *Stdout) After(err error) error {
	switch {
	case s.err == nil:
		return err
	case err != nil && !errors.Is(err, ErrFailed):
		return errors.Join(err, s.err)
	case errors.Is(s.err, syscall.EPIPE):
		return syscall.EPIPE
	}
	return fmt.Errorf("standard output is incomplete: %w", s.err)
}

// Fd lets a terminal be recognised. It is invalid unless the stream is a file.
func (s *Stdout) Fd() uintptr {
	file, _ := s.Writer.(*os.File)
	return file.Fd()
}

// Stat fails unless the stream is a file.
func (s *Stdout) Stat() (fs.FileInfo, error) {
	file, _ := s.Writer.(*os.File)
	return file.Stat()
}
