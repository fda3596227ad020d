package catalogs

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"weak"
)

// content makes a bundle's manifests when they are first asked for. Copies of a bundle share it.
type content struct {
	read func() (*Manifests, error)
	// madeOf is all that read depends on.
	madeOf ingredients
	mutex  sync.Mutex
	// made is the manifests for as long as they are in use. Those of files can take gigabytes in all, so only others are kept.
	made weak.Pointer[Manifests]
	kept *Manifests
	err  error
	// inline says that the catalog holds the manifests as olm.bundle.object properties.
	inline bool
	// flaw is a fault in the properties that carry the manifests.
	flaw error
}

// ingredients are what manifests are made of. Only some are set.
type ingredients struct {
	Described *Bundle
	Metadata  *csvMetadata
	Files     []manifest
	Strays    []Stray `json:",omitempty"`
	Edited    *Manifests
}

// ContentID is a hash that changes with the bundle's manifests, and is cheaper than making them.
func (b *Bundle) ContentID() string {
	madeOf := ingredients{Described: b}
	if b.content != nil {
		madeOf = b.content.madeOf
	}
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(madeOf); err != nil {
		fmt.Fprint(hash, b.Name, err) // Only a property with no value cannot be encoded.
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Manifests returns the bundle's content, which is the same value for as long as anyone holds it. It is safe for concurrent use.
func (b *Bundle) Manifests() (*Manifests, error) {
	c := b.content
	if c == nil {
		return b.synthesize(nil)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	manifests := c.made.Value()
	if manifests != nil || c.err != nil {
		return manifests, c.err
	}
	err := c.flaw
	if err == nil {
		manifests, err = c.read()
	}
	if err != nil {
		c.err = fmt.Errorf("the manifests of bundle %q: %w", b.Name, err)
		return nil, c.err
	}
	if c.made = weak.Make(manifests); c.madeOf.Files == nil {
		c.kept = manifests
	}
	return manifests, nil
}

func parseManifests(manifests []manifest, strays ...Stray) (*Manifests, error) {
	parsed := &Manifests{Strays: strays}
	for _, m := range manifests {
		if err := parsed.add(m); err != nil {
			return nil, m.origin.blame(err)
		}
	}
	if parsed.CSV == nil {
		return nil, errors.New("none has kind ClusterServiceVersion")
	}
	return parsed, nil
}
