package catalogs

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"slices"

	"github.com/olmspec/olmspec/internal/memo"
)

// unpackedSizes is by a manifest's sum.
var unpackedSizes = memo.Memo[[sha256.Size]byte, int]{Limit: 8192}

// UnpacksToMoreThan reports whether the bundle's manifests, as JSON, take more than so many bytes in the ConfigMap
// into which OLM v0 unpacks them. Each is gzipped there, and then written in base64.
func (b *Bundle) UnpacksToMoreThan(limit int) bool {
	if b.content == nil {
		return false
	}
	files, strays := slices.Clip(b.content.madeOf.Files), b.content.madeOf.Strays
	if edited := b.content.madeOf.Edited; edited != nil {
		files, strays = edited.asFiles(), edited.Strays
	}
	for _, stray := range strays {
		files = append(files, new(manifestStore).keep(stray.Text, origin{}))
	}
	// gzip is slow, and but for its framing does at least as well as the compression that the files are kept in.
	const framing = 64
	atMost, size := 0, 0
	for _, file := range files {
		atMost += base64.StdEncoding.EncodedLen(len(file.packed) + framing)
	}
	if atMost <= limit {
		return false
	}
	for _, file := range files {
		size += unpackedSizes.Value(file.Sum, file.unpackedSize)
	}
	return size > limit
}

// checkInlineSize warns of a bundle that has no image, and so goes to OLM v0 whole, in one message with its CSV twice.
// Upstream: operator-registry/pkg/cache/cache.go, SendBundles.
func (n *notebook) checkInlineSize(bundle string, objects []manifest, at origin) {
	const halfAMessage = 2 << 20
	size := 0
	for _, object := range objects {
		size += object.size()
	}
	if size > halfAMessage {
		n.passOver(at, "bundle %q has no image and over 2 MiB of manifests; past gRPC's limit of 4 MiB, which is not modelled, OLM v0 cannot list the catalog at all", bundle)
	}
}

func (m manifest) unpackedSize() int {
	text, _ := m.text() // It was packed here.
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, _ = zipper.Write(text) // A buffer takes everything.
	_ = zipper.Close()
	return base64.StdEncoding.EncodedLen(zipped.Len())
}

func (m *Manifests) asFiles() (files []manifest) {
	var kept manifestStore
	add := func(obj any) {
		text, _ := json.Marshal(obj) // It was decoded from JSON.
		files = append(files, kept.keep(text, origin{}))
	}
	add(m.CSV)
	for _, crd := range m.CRDs {
		add(crd)
	}
	for _, other := range m.Others {
		add(other)
	}
	return files
}
