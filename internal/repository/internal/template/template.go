// Package template reads basic and semver catalog templates, and renders them from bundles that the caller finds.
// opm's own renderer is not used: it would link gRPC into the program, and it knows no lines.
package template

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/repository/internal/outline"
	"github.com/olmspec/olmspec/internal/usertext"
)

// The schemas of the templates that are rendered.
const (
	SchemaBasic  = "olm.template.basic"
	SchemaSemver = "olm.semver"
)

// Template is what a template says of one package.
type Template struct {
	Images []Image
	// Shared says that the file has other packages too, to which any of the images may belong.
	Shared bool

	file, pkg string
	// blobs are a basic template's, but for its bundles.
	blobs []blob
	// semver is nil for a basic template.
	semver *semverOptions
}

// Image is a template's mention of a bundle.
type Image struct {
	Reference string
	Line      int
	// Stream is "candidate", "fast" or "stable" in a semver template.
	Stream string
	// Bundle is for the caller to set. An image without one is left out.
	Bundle *catalogs.Bundle
	// Manifests, if set, has those that Bundle lacks.
	Manifests *catalogs.Bundle
}

type blob struct {
	outline.Header
	line   int
	fields map[string]json.RawMessage
	// entryLines are those of a channel's entries.
	entryLines []int
}

// Read parses a template. Before there was a schema for it, a basic template was a catalog whose bundles had only images.
// Upstream: operator-registry/alpha/template/basic/basic.go, parseSpec.
func Read(file, pkg string, text []byte) (*Template, error) {
	t := &Template{file: file, pkg: pkg}
	lines, _ := outline.Read(text) // Any fault comes again below.
	count := 0
	err := documents.Each(bytes.NewReader(text), new(documents.Budget), func(d documents.Document) error {
		if count++; count > len(lines.Documents) {
			return errors.New("a template cannot be compressed")
		}
		switch written := lines.Documents[count-1]; written.Schema {
		case SchemaSemver:
			return t.readSemver(d, written.Root())
		case SchemaBasic:
			return t.readEntries(d, written.Root())
		}
		return t.add(d.JSON, lines.Documents[count-1].Root())
	})
	return t, usertext.InFile(file, err)
}

// Empty returns a template with no bundles, as the community pipeline starts one.
func Empty(file, pkg, schema string) *Template {
	t := &Template{file: file, pkg: pkg}
	if schema == SchemaSemver {
		t.semver = &semverOptions{GenerateMajorChannels: true, GenerateMinorChannels: true}
	}
	return t
}

func (t *Template) readEntries(d documents.Document, root outline.Node) error {
	var basic struct{ Entries []documents.Raw }
	if err := d.Decode(&basic); err != nil {
		return err
	}
	for i, entry := range basic.Entries {
		if err := t.add(entry, root.Nearest("entries", strconv.Itoa(i))); err != nil {
			return err
		}
	}
	return nil
}

// Upstream: operator-registry/alpha/template/basic/basic.go, isBundleTemplate.
func (t *Template) add(text []byte, written outline.Node) error {
	line := written.Line()
	b := blob{line: line}
	for _, entry := range written.Get("entries").Items() {
		b.entryLines = append(b.entryLines, entry.Line())
	}
	var bundle struct{ Properties, RelatedImages []documents.Raw }
	err := documents.Unmarshal(text, &b.Header)
	switch {
	case err != nil:
	case b.Schema == string(catalogs.SchemaBundle):
		if err = documents.Unmarshal(text, &bundle); b.Image == "" || b.Package != "" || len(bundle.Properties)+len(bundle.RelatedImages) > 0 {
			err = errors.New(`unexpected fields present in basic template bundle: it has an "image", and no package, properties or related images`)
		}
		t.Images = append(t.Images, Image{Reference: b.Image, Line: line})
	case b.Schema == string(catalogs.SchemaPackage) && b.Name != t.pkg:
		t.Shared = true
	default:
		err = json.Unmarshal(text, &b.fields)
		t.blobs = append(t.blobs, b)
	}
	if err != nil {
		return &usertext.Error{Line: line, Err: err}
	}
	return nil
}

// IsSemver reports whether the template derives its channels and edges.
func (t *Template) IsSemver() bool { return t.semver != nil }

// Clone returns a template that can be changed without changing this one.
func (t *Template) Clone() *Template {
	clone := *t
	clone.Images, clone.blobs = slices.Clone(t.Images), slices.Clone(t.blobs)
	return &clone
}

// Listed names the bundles that a basic template's channels have, each once.
func (t *Template) Listed() (names []string) {
	for _, b := range t.blobs {
		var entries []struct{ Name string }
		if b.Schema == string(catalogs.SchemaChannel) && b.Package == t.pkg {
			_ = documents.Unmarshal(b.fields[b.key("entries")], &entries) // Render reports it.
		}
		for _, entry := range entries {
			if !slices.Contains(names, entry.Name) {
				names = append(names, entry.Name)
			}
		}
	}
	return names
}

// key is a field's name as the blob spells it.
func (b blob) key(name string) string {
	for key := range b.fields {
		if strings.EqualFold(key, name) {
			return key
		}
	}
	return name
}
