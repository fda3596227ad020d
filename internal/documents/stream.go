// Package documents splits YAML and JSON streams as opm does, within stated limits, and knows the line of every
// fault. Its errors are *usertext.Error values with no file.
package documents

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/olmspec/olmspec/internal/archive"
	"github.com/olmspec/olmspec/internal/usertext"
)

// ErrSQLite is the fault of a stream that is an SQLite database.
var ErrSQLite = errors.New("this is an SQLite database")

const bufferSize = 4096

// The ways of writing a stream that are read here, but that opm cannot read.
var (
	// ErrEmptyDocument is what opm makes of a header above the first "---". It takes it for a blob with no schema.
	ErrEmptyDocument = errors.New(`this document is empty or has only comments: remove it, or the "---" that sets it apart`)

	errUTF16      = errors.New("the file is in UTF-16: save it as UTF-8")
	errMarkedJSON = errors.New("after a byte order mark, opm reads only the first of several JSON objects: save the file without the mark")
	errCompressed = errors.New("the file is compressed, and opm does not unpack files")
)

// Each calls visit with every document of a stream, which may be compressed with gzip. A Document is valid only
// during its call. What is read is taken from the budget.
func Each(r io.Reader, budget *Budget, visit func(Document) error) error {
	return EachNoting(r, budget, visit, func(error) {})
}

// EachNoting is Each, but tells unreadable of each place that opm would not get past.
// Upstream: operator-registry/alpha/declcfg/load.go, WalkMetasReader; apimachinery/pkg/util/yaml/decoder.go, YAMLOrJSONDecoder.Decode.
func EachNoting(r io.Reader, budget *Budget, visit func(Document) error, unreadable func(error)) error {
	raw := bufio.NewReader(r)
	if startsWith(raw, "\x1f\x8b") {
		unreadable(at(0, errCompressed))
	}
	entries, raw, err := archive.Open(raw)
	if entries != nil {
		err = errors.New("this is an archive: unpack it, and name the folder")
	}
	if err != nil {
		return at(0, err)
	}
	if startsWith(raw, "\xff\xfe") || startsWith(raw, "\xfe\xff") {
		unreadable(at(0, errUTF16))
	}
	s := &stream{line: 1, marked: startsWith(raw, "\ufeff"), visit: visit, unreadable: unreadable}
	s.meter = meter{source: usertext.Decode(raw), budget: budget}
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

func startsWith(r *bufio.Reader, prefix string) bool {
	head, _ := r.Peek(len(prefix))
	return string(head) == prefix
}

type stream struct {
	meter meter
	// line is the one on which the unread text starts.
	line    int
	visited int
	// marked says that it began with a byte order mark, so that opm takes it for YAML.
	marked     bool
	visit      func(Document) error
	unreadable func(error)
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
		if s.visited++; s.visited == 2 && s.marked {
			s.unreadable(at(1, errMarkedJSON))
		}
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
	if trimmed := bytes.TrimLeft(unread, " \t\r"); visited == 1 && !s.marked && bytes.HasPrefix(trimmed, []byte("\n")) {
		unread, s.line = trimmed[1:], s.line+1 // The rest of the first value's line is no document.
	}
	err = s.readYAML(bufio.NewReader(io.MultiReader(bytes.NewReader(unread), rest)))
	if err != nil && s.visited == visited {
		return fault
	}
	return err
}

// buffers spares each file the growing of its own.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (s *stream) readYAML(text *bufio.Reader) error {
	// After a mark, what follows the first JSON value is to opm the rest of that value's document.
	continued := s.marked && s.visited == 1
	// opm's splitter takes a "---" with nothing before it as the first line of the next document.
	opened := false
	document := *buffers.Get().(*[]byte)
	defer func() { buffers.Put(&document) }()
	for last := false; !last; s.line++ {
		start, visited := s.line, s.visited
		var separated bool
		var err error
		if document, separated, last, err = s.readToSeparator(document[:0], text); err == nil {
			err = s.visitYAML(document, start)
		}
		if err != nil {
			return err
		}
		written := opened || len(document) > 0
		if s.visited == visited && !continued && (written || last && (separated || s.marked && start == 1)) {
			s.unreadable(at(start, ErrEmptyDocument))
		}
		opened, continued = !written, false
	}
	return nil
}

// readToSeparator appends the lines before the next "---", or before the end of the stream.
func (s *stream) readToSeparator(document []byte, text *bufio.Reader) (_ []byte, separated, last bool, err error) {
	for start := s.line; ; s.line++ {
		lineStart := len(document)
		if document, err = appendLine(document, text); err != nil && !errors.Is(err, io.EOF) || s.meter.failed() {
			return nil, false, true, at(start, s.meter.err)
		}
		rest, separated := bytes.CutPrefix(document[lineStart:], []byte("---"))
		switch rest = bytes.TrimSpace(rest); {
		case separated && len(rest) > 0 && rest[0] != '#':
			return nil, false, true, at(s.line, errors.New(`only a comment may follow "---" on its line`))
		case separated:
			return document[:lineStart], true, errors.Is(err, io.EOF), nil
		case errors.Is(err, io.EOF):
			return document, false, true, nil
		}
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
