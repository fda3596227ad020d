package steps

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/english"
)

// gain is a catalog before and after a step that added to it, or replaced it.
type gain struct {
	catalog       string
	before, after *catalogs.Catalog
	// whole says that the content was replaced, so that all its bundles are new values and only a new name is a gain.
	whole bool
}

// gainContent is editContent for a step after which "the bundle just gained" has a new meaning.
func gainContent(whole bool, edit func(*call, *catalogs.Catalog) (*catalogs.Catalog, error)) func(*call) error {
	return editContent(func(c *call, old *catalogs.Catalog) (*catalogs.Catalog, error) {
		content, err := edit(c, old)
		if err == nil && old != nil {
			c.shelf.gains = append(c.shelf.gains, gain{c.arg("C"), old, content, whole})
		}
		return content, err
	})
}

// lastGained finds the one bundle that the last step to add to a package gave it. An empty catalog stands for any.
func (s *catalogShelf) lastGained(name, catalog string) (*catalogs.Package, *catalogs.Bundle, error) {
	for _, g := range slices.Backward(s.gains) {
		before, after := g.before.Package(name), g.after.Package(name)
		if after == nil || after == before || catalog != "" && catalog != g.catalog {
			continue
		}
		gained := slices.DeleteFunc(slices.Clone(after.Bundles), func(b *catalogs.Bundle) bool {
			return before != nil && (before.Bundle(b.Name) == b || g.whole && before.Bundle(b.Name) != nil)
		})
		if len(gained) != 1 {
			return nil, nil, fmt.Errorf("the last step that added to %q gave it %s, and not one", name, english.Count(len(gained), "new bundle"))
		}
		return after, gained[0], nil
	}
	if s.unknown {
		return nil, nil, errUnknownContent
	}
	return nil, nil, fmt.Errorf("no catalog has gained a bundle of %q", name)
}
