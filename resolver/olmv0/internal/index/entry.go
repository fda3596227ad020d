package index

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/catalogs"
)

// Operator is a bundle or an installed CSV, apart from any channel.
type Operator struct {
	*Facts
	Name string
	// Package is empty for a CSV whose package is unknown.
	Package string
	// Version is nil if it does not parse.
	Version *semver.Version
	// Bundle is nil for a CSV.
	Bundle *catalogs.Bundle

	encode        sync.Once
	annotation    string
	annotationErr error
}

type annotationValue struct {
	Properties []catalogs.Property `json:"properties,omitempty"`
}

// Annotation returns the properties annotation that OLM writes on the bundle's CSV.
// Upstream: pkg/controller/registry/resolver/projection/properties.go, PropertiesAnnotationFromPropertyList.
func (o *Operator) Annotation() (string, error) {
	o.encode.Do(func() {
		properties := o.listed
		if o.Bundle.Image != "" {
			properties = o.properties()
		}
		encoded, err := json.Marshal(annotationValue{Properties: properties})
		if err != nil {
			o.annotationErr = fmt.Errorf("failed to serialize operator properties for %q: %w", o.Name, err)
		}
		o.annotation = string(encoded)
	})
	return o.annotation, o.annotationErr
}

// Entry is an operator in one channel. An installed CSV is an entry with no channel and no edges.
type Entry struct {
	*Operator
	Channel   string
	Default   bool
	Replaces  string
	Skips     []string
	SkipRange string

	parseRange sync.Once
	inRange    semver.Range
}

// Upgrades reports whether an edge leads to the entry from an installed CSV.
// Upstream: pkg/controller/registry/resolver/cache/predicates.go, replacesPredicate.Test.
// Upstream: pkg/controller/registry/resolver/cache/predicates.go, skipRangeIncludesPredication.Test.
func (e *Entry) Upgrades(installed *Operator) bool {
	if e.Replaces == installed.Name || slices.Contains(e.Skips, installed.Name) {
		return true
	}
	if e.SkipRange == "" {
		return false
	}
	// Upstream drops a skipRange that does not parse.
	e.parseRange.Do(func() { e.inRange, _ = parseRange(e.SkipRange) })
	return e.inRange != nil && e.inRange(*installed.Version)
}

// parseRange makes a range safe to use: the library accepts one with an empty alternative, and panics on reaching it.
func parseRange(text string) (semver.Range, error) {
	contains, err := semver.ParseRange(text)
	if err != nil {
		return nil, err
	}
	return func(v semver.Version) bool {
		defer func() { _ = recover() }()
		return contains(v)
	}, nil
}
