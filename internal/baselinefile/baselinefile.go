// Package baselinefile reads and writes the files that list accepted findings. What an entry means is for audit and
// check to say.
package baselinefile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/atomicfile"
	"github.com/olmspec/olmspec/internal/usertext"
)

// MostBytes is the limit on a file.
const MostBytes = 256 << 20

// A version rises whenever an older reader would misread a file, or lose a part of it in rewriting it.
var (
	// OfAudit gained the "olm" and "fault" of entries in version 2. A file that needs neither is still written as version 1.
	OfAudit = usertext.Stored{Kind: "olmspec-baseline", Version: 2}
	// OfCheck is a kind of its own, since audit would lose the platforms in rewriting it.
	OfCheck = usertext.Stored{Kind: "olmspec-check-baseline", Version: 1}
)

// File is a baseline of either kind.
type File[Entry any] struct {
	usertext.Stored
	// OLM lists the APIs of an audit, with commas between.
	OLM      string  `json:"olm"`
	Accepted []Entry `json:"accepted"`
}

// Read hands a file's text to parse, and puts the file and line on an error of that.
func Read(path string, parse func(text []byte) error) error {
	text, err := usertext.ReadFile(path, MostBytes)
	if err != nil {
		return err
	}
	if err := parse(text); err != nil {
		return &usertext.Error{File: path, Line: usertext.LineOfJSON(err, text), Err: err}
	}
	return nil
}

// Decode reads a text in one of the formats, and refuses a field that Entry lacks. Errors call the file by its noun, and
// the hint says how to get one.
func (f *File[Entry]) Decode(text []byte, noun, hint string, formats ...usertext.Stored) error {
	_ = json.Unmarshal(text, &f.Stored) // The format says what is wrong.
	format := formats[max(0, slices.IndexFunc(formats, func(s usertext.Stored) bool { return s.Kind == f.Kind }))]
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return format.Decode(text, noun, hint, func() error { return decoder.Decode(f) })
}

// Lines gives each entry a line, so that a diff shows what was accepted.
func Lines[Entry any](entries []Entry) ([]string, error) {
	lines := make([]string, len(entries))
	for i, entry := range entries {
		var line strings.Builder
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(entry); err != nil {
			return nil, err
		}
		lines[i] = "\n    " + strings.TrimSpace(line.String())
	}
	return lines, nil
}

// Text is the file that has the Lines. It names no API if olm is empty.
func Text(format usertext.Stored, olm string, lines []string) []byte {
	text := fmt.Appendf(nil, "{\n  \"kind\": %q,\n  \"version\": %d,\n", format.Kind, format.Version)
	if olm != "" {
		text = fmt.Appendf(text, "  \"olm\": %q,\n", olm)
	}
	return fmt.Appendf(text, "  \"accepted\": [%s\n  ]\n}\n", strings.Join(lines, ","))
}

// Rewrite replaces a file by the text that revise makes. Those who rewrite one file at once take turns, so revise may read it.
func Rewrite(path string, revise func() ([]byte, error)) error {
	unlock, err := atomicfile.Lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	text, err := revise()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, text)
}
