package scenariotext

import (
	"cmp"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/fbc"
)

// Content writes a file-based catalog as JSON, a blob a line, without the bundles' manifests.
func Content(content *catalogs.Catalog) string { return contentOf(content.Packages()) }

// CatalogOf makes a catalog of packages that were put together by hand. It is nil if there are none.
func CatalogOf(packages []*catalogs.Package) (*catalogs.Catalog, error) {
	if len(packages) == 0 {
		return nil, nil
	}
	return catalogs.FromContent([]byte(contentOf(packages)))
}

func contentOf(packages []*catalogs.Package) string {
	var text strings.Builder
	// Nothing here can fail to encode: the properties were read as JSON.
	_ = fbc.Write(&text, packages, func(b *catalogs.Bundle) (string, []catalogs.Property, error) {
		return cmp.Or(b.Image, "registry.example.com/"+b.Package+":"+strings.ReplaceAll(b.Version, "+", "_")), nil, nil
	})
	return text.String()
}
