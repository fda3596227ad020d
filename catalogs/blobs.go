package catalogs

import (
	"errors"
	"fmt"
	"slices"

	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/internal/documents"
)

const schemaDeprecations = "olm.deprecations"

// blob has the fields of all schemas of a file-based catalog, so that a document is decoded in one pass.
type blob struct {
	Schema         string `json:"schema"`
	Name           string `json:"name"`
	Package        string `json:"package"`
	DefaultChannel string `json:"defaultChannel"`
	Image          string `json:"image"`
	Entries        []struct {
		Name      string   `json:"name"`
		Replaces  string   `json:"replaces"`
		Skips     []string `json:"skips"`
		SkipRange string   `json:"skipRange"`
		Message   string   `json:"message"`
		Reference struct {
			Schema Schema `json:"schema"`
			Name   string `json:"name"`
		} `json:"reference"`
	} `json:"entries"`
	Properties    []rawProperty `json:"properties"`
	RelatedImages []struct {
		Image string `json:"image"`
	} `json:"relatedImages"`
}

type rawProperty struct {
	Type  string        `json:"type"`
	Value documents.Raw `json:"value"`
}

// decodeBlob checks the types of fields only for OLM's own schemas: a custom one may have any "entries", say.
func decodeBlob(d documents.Document) (*blob, error) {
	var b blob
	err := d.Decode(&b)
	if err == nil {
		return &b, nil
	}
	var header struct{ Schema, Name, Package string }
	known := []string{string(SchemaPackage), string(SchemaChannel), string(SchemaBundle), schemaDeprecations}
	if d.Decode(&header) != nil || slices.Contains(known, header.Schema) {
		return nil, err
	}
	return &blob{Schema: header.Schema}, nil
}

func (b *blob) channel(at origin) *Channel {
	channel := &Channel{Name: b.Name, Entries: make([]Entry, len(b.Entries)), origin: at}
	for i, entry := range b.Entries {
		channel.Entries[i] = Entry{Name: entry.Name, Replaces: entry.Replaces, Skips: entry.Skips, SkipRange: entry.SkipRange}
	}
	return channel
}

func (b *blob) deprecations() []Deprecation {
	deprecations := make([]Deprecation, len(b.Entries))
	for i, entry := range b.Entries {
		deprecations[i] = Deprecation{Schema: entry.Reference.Schema, Name: entry.Reference.Name, Message: entry.Message}
	}
	return deprecations
}

// bundle makes a Bundle. Of olm.csv.metadata, which is most of a catalog's size, it keeps only what an install needs.
// Upstream: operator-registry/alpha/declcfg/load.go, readBundleObjects; pkg/api/model_to_api.go, parseProperties.
func (b *blob) bundle(at origin) *Bundle {
	bundle := &Bundle{Name: b.Name, Package: b.Package, Image: b.Image, origin: at, content: new(content)}
	var objects []manifest
	var metadata *csvMetadata
	for i, property := range b.Properties {
		var err error
		switch property.Type {
		case opm.TypeBundleObject:
			var object struct{ Data []byte }
			err = documents.Unmarshal(property.Value, &object)
			objects = append(objects, manifest{Text: object.Data, origin: at})
		case opm.TypeCSVMetadata:
			if metadata != nil {
				err = errors.New("expected at most 1 property of this type")
				break
			}
			metadata = new(csvMetadata)
			err = documents.Unmarshal(property.Value, metadata)
		default:
			bundle.Properties = append(bundle.Properties, canonicalProperty(property.Type, property.Value))
		}
		if err != nil && bundle.content.flaw == nil {
			bundle.content.flaw = fmt.Errorf("parse property[%d] of type %q: %w", i, property.Type, err)
		}
	}
	if selves, _ := valuesOf[packageValue](bundle.Properties, opm.TypePackage); len(selves) > 0 {
		bundle.Version = selves[0].Version
	}
	for _, related := range b.RelatedImages {
		bundle.relatedImages = append(bundle.relatedImages, related.Image)
	}
	bundle.content.madeOf = ingredients{Described: bundle, Metadata: metadata, Files: objects}
	bundle.content.inline = objects != nil
	bundle.content.read = func() (*Manifests, error) {
		if objects == nil {
			return bundle.synthesize(metadata)
		}
		return parseManifests(objects)
	}
	return bundle
}
