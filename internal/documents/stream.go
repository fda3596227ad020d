// Package documents splits YAML and JSON streams as opm does, within stated limits, and knows the line of every
// fault. Its errors are *usertext.Error values with no file.
package documents

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/olmspec/olmspec/internal/archive"
	"github.com/olmspec/olmspec/internal/usertext"
)

// ErrSQLite is the fault of a stream that is an SQLite database.
var ErrSQLite = errors.New("this is an SQLite database")

const bufferSize = 4096

// Each calls visit with every document of a stream, which may be compressed with gzip. A Document is valid only
// during its call. What is read is taken from the budget.
// Upstream: operator-registry/alpha/declcfg/load.go, WalkMetasReader.
func Each(r io.Reader, budget *Budget, visit func(Document) error) error {
	entries, r, err := archive.Open(r)
	if entries != nil {
		err = errors.New("this is an archive: unpack it, and name the folder")
	}
	if err != nil {
		return at(0, err)
	}
	s := &stream{meter: meter{source: usertext.Decode(r), budget: budget}, line: 1, visit: visit}
	text := bufio.NewReaderSize(&s.meter, bufferSize)
	head, _ := text.Peek(bufferSize) // The meter repeats an error at the next read.
	switch {
	case bytes.HasPrefix(head, []byte("SQLite format 3\x00")):
		return at(0, ErrSQLite)
	case bytes.HasPrefix(bytes.TrimSpace(head), []byte("{")):
		return s.readJSON(text)
	}
	return s.readYAML(text)
}

type stream struct {
	meter meter
	// line is the one on which the unread text starts.
	line    int
	visited int
	visit   func(Document) error
}

func (s *stream) readJSON(text io.Reader) error {
	decoder := jsontext.NewDecoder(text, lenient)
	for {
		decoder.PeekKind() // Brings the white space before the value into the buffer.
		unread := decoder.UnreadBuffer()
		start := s.line + newlines(unread[:len(unread)-len(bytes.TrimLeft(unread, " \t\r\n"))])
		value, err := decoder.ReadValue()
		if err == io.EOF { //nolint:errorlint // A wrapped one is a cut in the text.
			return nil
		}
		if err != nil {
			return s.recoverAsYAML(decoder, text, err)
		}
		if err := s.meter.endDocument(value); err != nil {
			return at(start, err)
		}
		s.line = start + newlines(value)
		s.visited++
		if err := s.visit(Document{JSON: value, Line: start}); err != nil {
			return err
		}
	}
}

// recoverAsYAML gives a stream that only began like JSON, such as flow-style YAML, a second reading.
func (s *stream) recoverAsYAML(decoder *jsontext.Decoder, rest io.Reader, err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || s.meter.failed() {
		return at(s.line, s.meter.err)
	}
	unread := decoder.UnreadBuffer()
	offset := min(max(0, int(syntax.ByteOffset-decoder.InputOffset())), len(unread))
	fault := at(s.line+newlines(unread[:offset]), errors.New("invalid JSON: "+syntax.Err.Error()))
	if s.visited > 1 {
		return fault
	}
	visited := s.visited
	err = s.readYAML(bufio.NewReader(io.MultiReader(bytes.NewReader(unread), rest)))
	if err != nil && s.visited == visited {
		return fault
	}
	return err
}

func (s *stream) readYAML(text *bufio.Reader) error {
	var document []byte
	start := s.line
	for ; ; s.line++ {
		lineStart := len(document)
		var err error
		if document, err = appendLine(document, text); err != nil && !errors.Is(err, io.EOF) || s.meter.failed() {
			return at(start, s.meter.err)
		}
		last := err != nil
		rest, separator := bytes.CutPrefix(document[lineStart:], []byte("---"))
		if separator {
			if rest = bytes.TrimSpace(rest); len(rest) > 0 && rest[0] != '#' {
				return at(s.line, errors.New(`only a comment may follow "---" on its line`))
			}
			document = document[:lineStart]
		}
		if !separator && !last {
			continue
		}
		if err := s.visitYAML(document, start); err != nil || last {
			return err
		}
		document, start = document[:0], s.line+1
	}
}

func (s *stream) visitYAML(text []byte, start int) error {
	if err := s.meter.endDocument(text); err != nil {
		return at(start, err)
	}
	converted, err := FromYAML(text, start)
	if err != nil || string(converted.JSON) == "null" {
		return err
	}
	// Aliases make a document longer than its text.
	if err := s.meter.budget.spend(max(0, len(converted.JSON)-2*len(text))); err != nil {
		return at(start, err)
	}
	s.visited++
	return s.visit(converted)
}

func appendLine(to []byte, text *bufio.Reader) ([]byte, error) {
	for {
		part, err := text.ReadSlice('\n')
		if to = append(to, part...); !errors.Is(err, bufio.ErrBufferFull) {
			return to, err
		}
	}
}

func newlines(text []byte) int { return bytes.Count(text, []byte("\n")) }

func at(line int, err error) error { return &usertext.Error{Line: line, Err: err} }
