package documents

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// The limits, which docs/limits.md states.
const (
	MostBytes            = 1 << 30
	MostDocuments        = 200_000
	MostDocumentBytes    = 32 << 20
	MostValuesInDocument = 1_000_000
)

var (
	// ErrTooLarge is the fault of a catalog that is past MostBytes.
	ErrTooLarge = errors.New("the catalog is larger than the limit of 1 GiB, uncompressed")

	errTooManyDocuments = errors.New("there are more than the limit of 200,000 documents")
	errDocumentTooLarge = errors.New("a document is larger than the limit of 32 MiB")
	errTooManyValues    = errors.New("a document has more than the limit of 1,000,000 values")
)

// Budget counts what all files of one catalog have used of the limits.
type Budget struct {
	bytes, documents int
}

func (b *Budget) spend(bytes int) error {
	if b.bytes += bytes; b.bytes > MostBytes {
		return ErrTooLarge
	}
	return nil
}

// meter stops a stream at the limits. Its first error is final.
type meter struct {
	source io.Reader
	budget *Budget
	// pending counts the bytes read since the last document ended.
	pending int
	err     error
}

func (m *meter) Read(p []byte) (int, error) {
	if m.err == nil && m.pending > MostDocumentBytes+bufferSize {
		m.err = errDocumentTooLarge
	}
	if m.err != nil {
		return 0, m.err
	}
	n, err := m.source.Read(p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("the compressed data is cut short: %w", err)
	}
	m.pending, m.err = m.pending+n, err
	if err := m.budget.spend(n); err != nil {
		m.err = err
	}
	return n, m.err
}

func (m *meter) failed() bool { return m.err != nil && !errors.Is(m.err, io.EOF) }

func (m *meter) endDocument(text []byte) error {
	m.pending = 0
	if m.budget.documents++; m.budget.documents > MostDocuments {
		return errTooManyDocuments
	}
	return CheckSize(text)
}

// CheckSize runs before parsing a document, which takes a hundred times the memory of a dense text.
func CheckSize(text []byte) error {
	if len(text) > MostDocumentBytes {
		return errDocumentTooLarge
	}
	if len(text) > MostValuesInDocument && Values(text) > MostValuesInDocument {
		return errTooManyValues
	}
	return nil
}

// Values counts the marks of which each value in YAML or JSON needs one, so it errs on the high side.
func Values(text []byte) int {
	marks := 0
	for _, mark := range []byte(",:-?[{") {
		marks += bytes.Count(text, []byte{mark})
	}
	return marks
}
