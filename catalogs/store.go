package catalogs

import (
	"bytes"
	"crypto/sha256"

	"github.com/klauspost/compress/s2"
)

// manifest is one object of a bundle, as JSON or YAML. Few of a catalog's are ever installed, so it is kept compressed.
type manifest struct {
	Sum    [sha256.Size]byte
	packed []byte
	origin origin
}

func (m manifest) text() ([]byte, error) { return s2.Decode(nil, m.packed) }

func (m manifest) size() int {
	size, _ := s2.DecodedLen(m.packed) // It was packed here.
	return size
}

// manifestStore keeps each distinct manifest once: most CRDs are the same from one version to the next.
type manifestStore struct {
	packed  map[[sha256.Size]byte][]byte
	scratch []byte
	// bytes counts what is kept.
	bytes int
}

func (s *manifestStore) keep(text []byte, at origin) manifest {
	sum := sha256.Sum256(text)
	if s.packed == nil {
		s.packed = map[[sha256.Size]byte][]byte{}
	}
	if s.packed[sum] == nil {
		s.scratch = s2.Encode(s.scratch[:cap(s.scratch)], text)
		s.packed[sum], s.bytes = bytes.Clone(s.scratch), s.bytes+len(s.scratch)
	}
	return manifest{Sum: sum, packed: s.packed[sum], origin: at}
}
