package catalogs

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
)

// Digest identifies the content, whatever form it came in: packages, channels, deprecations, and bundles with their
// manifests. What olmspec does not keep, such as icons, plays no part.
func (c *Catalog) Digest() string {
	hash := sha256.New()
	// Every command pays for this, so the text is built without fmt, and its buffer is used again.
	var text []byte
	for _, p := range c.packages {
		text = appendFields(text[:0], p.Name, p.DefaultChannel, fmt.Sprintf("%q", p.Deprecations))
		for _, channel := range p.Channels {
			text = appendFields(text, channel.Name)
			for _, entry := range channel.Entries {
				text = appendFields(appendFields(text, entry.Name, entry.Replaces, entry.SkipRange), entry.Skips...)
			}
		}
		for _, bundle := range p.Bundles {
			text = appendFields(text, bundle.Name, bundle.Image)
			for _, property := range bundle.Properties {
				text = appendFields(appendFields(text, property.Type), property.Value)
			}
			if made := bundle.content; made != nil && (made.madeOf.Metadata != nil || made.madeOf.Files != nil || made.madeOf.Edited != nil) {
				parts := made.madeOf
				parts.Described = nil
				encoded, _ := json.Marshal(parts) // These always encode.
				text = appendFields(text, encoded)
			}
		}
		hash.Write(text)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// appendFields writes the count and each length, so that text cannot move from one field to another unnoticed.
func appendFields[T ~string | ~[]byte](to []byte, fields ...T) []byte {
	to = binary.AppendUvarint(to, uint64(len(fields)))
	for _, field := range fields {
		to = append(binary.AppendUvarint(to, uint64(len(field))), field...)
	}
	return to
}
