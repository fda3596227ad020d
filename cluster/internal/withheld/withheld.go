// Package withheld makes bundles impossible to pull on real back ends. Their catalog names a tag that was never
// pushed, which works with any registry and whatever a node has cached.
package withheld

import (
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/catalogs/images"
	"github.com/olmspec/olmspec/cluster"
)

const suffix = "-withheld"

// From returns a builder that makes no images for a source's Unpullable bundles.
func From(builder images.Builder, source cluster.Source) images.Builder {
	withholding := builder
	withholding.Existing = func(bundle *catalogs.Bundle) string {
		if bundle.Image != "" && slices.Contains(source.Unpullable, bundle.Name) {
			return builder.BundleReference(source.Name, bundle) + suffix
		}
		return ""
	}
	return withholding
}

// Is reports whether a reference is one that such a builder names.
func Is(reference string) bool { return strings.HasSuffix(reference, suffix) }
