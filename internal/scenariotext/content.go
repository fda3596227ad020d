package scenariotext

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
)

// blob has the fields of the schemas of a file-based catalog, in the order in which people write them.
type blob[Entry any] struct {
	Schema         catalogs.Schema     `json:"schema"`
	Package        string              `json:"package,omitempty"`
	Name           string              `json:"name,omitempty"`
	DefaultChannel string              `json:"defaultChannel,omitempty"`
	Image          string              `json:"image,omitempty"`
	Entries        []Entry             `json:"entries,omitempty"`
	Properties     []catalogs.Property `json:"properties,omitempty"`
}

type channelEntry struct {
	Name      string   `json:"name"`
	Replaces  string   `json:"replaces,omitempty"`
	Skips     []string `json:"skips,omitempty"`
	SkipRange string   `json:"skipRange,omitempty"`
}

type deprecationEntry struct {
	Reference blob[struct{}] `json:"reference"`
	Message   string         `json:"message"`
}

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
	out := json.NewEncoder(&text)
	out.SetEscapeHTML(false)
	for _, p := range packages {
		// Nothing here can fail to encode: the properties were read as JSON.
		_ = out.Encode(blob[struct{}]{Schema: catalogs.SchemaPackage, Name: p.Name, DefaultChannel: p.DefaultChannel})
		for _, channel := range p.Channels {
			written := blob[channelEntry]{Schema: catalogs.SchemaChannel, Package: p.Name, Name: channel.Name}
			for _, e := range channel.Entries {
				written.Entries = append(written.Entries, channelEntry(e))
			}
			_ = out.Encode(written)
		}
		for _, b := range p.Bundles {
			image := cmp.Or(b.Image, "registry.example.com/"+p.Name+":"+strings.ReplaceAll(b.Version, "+", "_"))
			_ = out.Encode(blob[struct{}]{Schema: catalogs.SchemaBundle, Package: p.Name, Name: b.Name, Image: image, Properties: b.Properties})
		}
		if len(p.Deprecations) > 0 {
			written := blob[deprecationEntry]{Schema: "olm.deprecations", Package: p.Name}
			for _, d := range p.Deprecations {
				written.Entries = append(written.Entries, deprecationEntry{Reference: blob[struct{}]{Schema: d.Schema, Name: d.Name}, Message: d.Message})
			}
			_ = out.Encode(written)
		}
	}
	return text.String()
}
