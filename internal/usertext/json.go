package usertext

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Stored describes a kind of JSON file that olmspec writes, and that later releases have to read.
type Stored struct {
	Kind string `json:"kind"`
	// Version is the newest that this release reads.
	Version int `json:"version"`
}

// Decode checks the kind and version of a text before it has decode read the rest, since a newer file may have any
// shape. Errors call the file by its noun, and the hint says how to get one.
func (s Stored) Decode(text []byte, noun, hint string, decode func() error) error {
	var header Stored
	switch err := json.Unmarshal(text, &header); {
	case errors.As(err, new(*json.SyntaxError)):
		return fmt.Errorf("not a whole %s (%w); %s", noun, err, hint)
	case header.Kind != s.Kind || header.Version < 1:
		return fmt.Errorf("not a %s; %s", noun, hint)
	case header.Version > s.Version:
		return fmt.Errorf("the %s is in version %d of the format, and this olmspec reads up to version %d; use a newer olmspec", noun, header.Version, s.Version)
	}
	err := decode()
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("the field %q cannot be a JSON %s", mistyped.Field, mistyped.Value)
	}
	return err
}

// LineOfJSON is the line of the text at which a JSON syntax error is, and 0 for any other error.
func LineOfJSON(err error, text []byte) int {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return 0
	}
	return 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
}
