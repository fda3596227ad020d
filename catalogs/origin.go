package catalogs

import (
	"errors"

	"github.com/olmspec/olmspec/internal/usertext"
)

// origin is where a part of a catalog was written. The file is empty for text that came from no file.
type origin struct {
	file string
	line int
}

// fault places an error at the origin.
func (o origin) fault(err error) error {
	return &usertext.Error{File: o.file, Line: o.line, Err: err}
}

// place is fault for an error that may know its own line.
func (o origin) place(err error) error {
	if _, placed := errors.AsType[*usertext.Error](err); placed {
		return usertext.InFile(o.file, err)
	}
	return o.fault(err)
}

// blame places an error at the origin, if that is in a file.
func (o origin) blame(err error) error {
	if o.file == "" {
		return err
	}
	return o.fault(err)
}
