package images

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
)

// blob has the fields of all schemas of a file-based catalog.
type blob struct {
	Schema         catalogs.Schema     `json:"schema"`
	Name           string              `json:"name,omitempty"`
	Package        string              `json:"package,omitempty"`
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

type csvMetadata struct {
	DisplayName    string                             `json:"displayName,omitempty"`
	Annotations    map[string]string                  `json:"annotations,omitempty"`
	InstallModes   []v1alpha1.InstallMode             `json:"installModes,omitempty"`
	MinKubeVersion string                             `json:"minKubeVersion,omitempty"`
	CRDs           v1alpha1.CustomResourceDefinitions `json:"crdDescriptions"`
	APIServices    v1alpha1.APIServiceDefinitions     `json:"apiServiceDefinitions"`
}

// WriteCatalog writes a file-based catalog, one JSON blob a line, whose bundles are at BundleReference. An inline
// bundle stays inline.
func (b Builder) WriteCatalog(w io.Writer, name string, c *catalogs.Catalog) error {
	buffered := bufio.NewWriter(w)
	encoder := json.NewEncoder(buffered)
	encoder.SetEscapeHTML(false)
	for _, p := range c.Packages() {
		blobs, err := b.blobs(name, p)
		if err != nil {
			return err
		}
		for _, blob := range blobs {
			if err := encoder.Encode(blob); err != nil {
				return fmt.Errorf("writing %s %q: %w", blob.Schema, blob.Name, err)
			}
		}
	}
	return buffered.Flush()
}

func (b Builder) blobs(catalog string, p *catalogs.Package) ([]blob, error) {
	blobs := []blob{{Schema: catalogs.SchemaPackage, Name: p.Name, DefaultChannel: p.DefaultChannel}}
	for _, channel := range p.Channels {
		entries := make([]entry, len(channel.Entries))
		for i, e := range channel.Entries {
			entries[i] = entry{Name: e.Name, Replaces: e.Replaces, Skips: e.Skips, SkipRange: e.SkipRange}
		}
		blobs = append(blobs, blob{Schema: catalogs.SchemaChannel, Package: p.Name, Name: channel.Name, Entries: entries})
	}
	for _, bundle := range p.Bundles {
		content, err := b.contentProperties(catalog, bundle)
		if err != nil {
			return nil, err
		}
		blobs = append(blobs, blob{
			Schema: catalogs.SchemaBundle, Package: p.Name, Name: bundle.Name,
			Image: b.BundleReference(catalog, bundle), Properties: slices.Concat(bundle.Properties, content),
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

// contentProperties are those that carry or describe a bundle's manifests.
func (b Builder) contentProperties(catalog string, bundle *catalogs.Bundle) ([]catalogs.Property, error) {
	if bundle.Image == "" {
		return b.inlineObjects(catalog, bundle)
	}
	if !b.CSVMetadata {
		return nil, nil
	}
	content, err := bundle.Manifests()
	if err != nil {
		return nil, err
	}
	spec := content.CSV.Spec
	value, err := json.Marshal(csvMetadata{
		DisplayName: spec.DisplayName, Annotations: content.CSV.Annotations, InstallModes: spec.InstallModes,
		MinKubeVersion: spec.MinKubeVersion, CRDs: spec.CustomResourceDefinitions, APIServices: spec.APIServiceDefinitions,
	})
	return []catalogs.Property{{Type: "olm.csv.metadata", Value: value}}, err
}

func (b Builder) inlineObjects(catalog string, bundle *catalogs.Bundle) ([]catalogs.Property, error) {
	manifests, err := b.manifests(catalog, bundle)
	if err != nil {
		return nil, err
	}
	properties := make([]catalogs.Property, len(manifests))
	for i, m := range manifests {
		value, err := json.Marshal(map[string][]byte{"data": m.json})
		if err != nil {
			return nil, err
		}
		properties[i] = catalogs.Property{Type: "olm.bundle.object", Value: value}
	}
	return properties, nil
}
