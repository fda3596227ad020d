// Package fbc writes file-based catalogs.
package fbc

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
)

// blob has the fields of all schemas, in the order in which people write them.
type blob struct {
	Schema         catalogs.Schema     `json:"schema"`
	Package        string              `json:"package,omitempty"`
	Name           string              `json:"name,omitempty"`
	DefaultChannel string              `json:"defaultChannel,omitempty"`
	Image          string              `json:"image,omitempty"`
	Entries        []entry             `json:"entries,omitempty"`
	Properties     []catalogs.Property `json:"properties,omitempty"`
}

// entry is a channel's or a deprecation's.
type entry struct {
	Name      string   `json:"name,omitempty"`
	Replaces  string   `json:"replaces,omitempty"`
	Skips     []string `json:"skips,omitempty"`
	SkipRange string   `json:"skipRange,omitempty"`
	Reference *blob    `json:"reference,omitempty"`
	Message   string   `json:"message,omitempty"`
}

// Locate says where a bundle's manifests are: in an image, or in properties that are written after its own.
type Locate func(*catalogs.Bundle) (image string, properties []catalogs.Property, err error)

// Write writes packages as JSON, a blob a line. The same packages give the same bytes.
func Write(w io.Writer, packages []*catalogs.Package, locate Locate) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, p := range packages {
		blobs, err := blobsOf(p, locate)
		if err != nil {
			return err
		}
		for _, blob := range blobs {
			if err := encoder.Encode(blob); err != nil {
				return fmt.Errorf("writing %s %q: %w", blob.Schema, blob.Name, err)
			}
		}
	}
	return nil
}

func blobsOf(p *catalogs.Package, locate Locate) ([]blob, error) {
	blobs := []blob{{Schema: catalogs.SchemaPackage, Name: p.Name, DefaultChannel: p.DefaultChannel}}
	for _, channel := range p.Channels {
		entries := make([]entry, len(channel.Entries))
		for i, e := range channel.Entries {
			entries[i] = entry{Name: e.Name, Replaces: e.Replaces, Skips: e.Skips, SkipRange: e.SkipRange}
		}
		blobs = append(blobs, blob{Schema: catalogs.SchemaChannel, Package: p.Name, Name: channel.Name, Entries: entries})
	}
	for _, bundle := range p.Bundles {
		image, further, err := locate(bundle)
		if err != nil {
			return nil, err
		}
		blobs = append(blobs, blob{
			Schema: catalogs.SchemaBundle, Package: p.Name, Name: bundle.Name, Image: image, Properties: slices.Concat(bundle.Properties, further),
		})
	}
	if len(p.Deprecations) == 0 {
		return blobs, nil
	}
	deprecations := blob{Schema: "olm.deprecations", Package: p.Name}
	for _, d := range p.Deprecations {
		deprecations.Entries = append(deprecations.Entries, entry{Reference: &blob{Schema: d.Schema, Name: d.Name}, Message: d.Message})
	}
	return append(blobs, deprecations), nil
}
