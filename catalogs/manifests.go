package catalogs

import (
	"fmt"
	"sync"
)

// content makes a bundle's manifests when they are first asked for. Copies of a bundle share it.
type content struct {
	read      func() (*Manifests, error)
	once      sync.Once
	manifests *Manifests
	err       error
	// inline says that the catalog holds the manifests as olm.bundle.object properties.
	inline bool
}

// Manifests returns the bundle's content, which is made or parsed once. It is safe for concurrent use.
func (b *Bundle) Manifests() (*Manifests, error) {
	c := b.content
	if c == nil {
		return b.synthesize(nil)
	}
	c.once.Do(func() {
		if c.manifests, c.err = c.read(); c.err != nil {
			c.err = fmt.Errorf("the manifests of bundle %q: %w", b.Name, c.err)
		}
	})
	return c.manifests, c.err
}
