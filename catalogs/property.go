package catalogs

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/versions"
)

// The fields of these values are in order of name, as opm serves them.

type packageValue struct {
	PackageName string `json:"packageName"`
	Release     string `json:"release,omitempty"`
	Version     string `json:"version"`
}

type packageRequiredValue struct {
	PackageName  string `json:"packageName"`
	VersionRange string `json:"versionRange"`
}

type gvkValue struct {
	Group   string `json:"group"`
	Kind    string `json:"kind"`
	Version string `json:"version"`
}

// newProperty encodes one of the values above, which cannot fail.
func newProperty[T packageValue | packageRequiredValue | gvkValue](propertyType string, value T) Property {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return Property{Type: propertyType, Value: bytes.TrimSpace(text.Bytes())}
}

// valuesOf decodes the properties of one type.
func valuesOf[T any](properties []Property, propertyType string) ([]T, error) {
	var values []T
	for i, property := range properties {
		if property.Type != propertyType {
			continue
		}
		var value T
		if err := documents.Unmarshal(property.Value, &value); err != nil {
			return nil, fmt.Errorf("parse property[%d] of type %q: %w", i, propertyType, err)
		}
		values = append(values, value)
	}
	return values, nil
}

// canonicalProperty writes valid JSON as opm serves it.
func canonicalProperty(propertyType string, text []byte) Property {
	return Property{Type: propertyType, Value: documents.Canonical(text)}
}

// SkippedVersions is the entry's skipRange. One that is absent or malformed holds no version.
func (e Entry) SkippedVersions() semver.Range {
	if versions.CheckV0Range(e.SkipRange) != nil {
		return func(semver.Version) bool { return false }
	}
	return semver.MustParseRange(e.SkipRange)
}
