package usertext

import (
	"bytes"
	"encoding/json"
	"errors"
)

// LineOfJSON is the line of the text at which a JSON syntax error is, and 0 for any other error.
func LineOfJSON(err error, text []byte) int {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return 0
	}
	return 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
}
