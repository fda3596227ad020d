package dump

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/usertext"
)

// The limits, which docs/limits.md states.
const (
	// MaxFileSize is for one file, uncompressed.
	MaxFileSize   = 256 << 20
	mostReadBytes = 4 << 30
	// mostPassedBytes bounds what is decompressed to get at the entries of an archive.
	mostPassedBytes = 64 << 30
	mostEntries     = 2_000_000

	// A YAML document is parsed whole, at some hundred bytes a value. Of a JSON List only the items are told apart.
	mostYAMLValues = 3_000_000
	mostJSONItems  = 1_000_000
	mostJSONDepth  = 10

	mostObjects   = 200_000
	mostKeptBytes = 512 << 20
)

var (
	errFileTooLarge  = fmt.Errorf("the file is larger than the limit of %d MiB", MaxFileSize>>20)
	errTooManyValues = errors.New("a YAML document has more than the limit of 3,000,000 values; collect it as JSON, or a namespace at a time")
	errTooManyItems  = errors.New("a List has more than the limit of 1,000,000 items")
	errTooDeep       = errors.New("there are Lists within Lists past the limit of 10 levels")
	errTooMuchKept   = errors.New("OLM's objects are past the limit of 200,000 or 512 MiB together; import fewer namespaces' files")
)

// checkYAMLValues runs before parsing.
func checkYAMLValues(text []byte, file string) error {
	line := 1
	for part := range bytes.SplitSeq(text, []byte("\n---")) {
		if documents.Values(part) > mostYAMLValues {
			return &usertext.Error{File: file, Line: line, Err: errTooManyValues}
		}
		line += lineBreaks(part) + 1
	}
	return nil
}

// checkJSONItems counts a List's items without keeping them.
func checkJSONItems(value json.RawMessage) error {
	if bytes.Count(value, []byte(",")) < mostJSONItems {
		return nil
	}
	var list struct{ Items []struct{} }
	if _ = json.Unmarshal(value, &list); len(list.Items) > mostJSONItems { // An item of another shape counts too.
		return errTooManyItems
	}
	return nil
}
