package images

import (
	"bufio"
	"encoding/json"
	"io"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/fbc"
)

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
	err := fbc.Write(buffered, c.Packages(), func(bundle *catalogs.Bundle) (string, []catalogs.Property, error) {
		properties, err := b.contentProperties(name, bundle)
		return b.BundleReference(name, bundle), properties, err
	})
	if err != nil {
		return err
	}
	return buffered.Flush()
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
