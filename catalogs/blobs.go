package catalogs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs/internal/documents"
)

const schemaDeprecations = "olm.deprecations"

// mostItems bounds the channel entries, skips, properties and related images of one catalog, and so its memory.
const mostItems = 2_000_000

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

// collector gathers the blobs of a file-based catalog. Of two blobs with one name the last wins, as on OLM v1,
// and the package is flawed.
type collector struct {
	budget   documents.Budget
	items    int
	packages map[string]*Package
	seen     map[blobKey]bool
	flaw     error
	// template is the refusal to give if the files turn out to hold only templates.
	template error
	any      bool
}

type blobKey struct{ schema, pkg, name string }

func newCollector() *collector {
	return &collector{packages: map[string]*Package{}, seen: map[blobKey]bool{}}
}

func (c *collector) read(r io.Reader, file string) error {
	err := documents.Each(r, &c.budget, func(d documents.Document) error { return c.add(d, origin{file, d.Line}) })
	if errors.Is(err, documents.ErrSQLite) {
		return origin{file: file}.fault(fmt.Errorf("this is an SQLite index: render it first, with `opm render %s -o json`", file))
	}
	return inFile(file, err)
}

func (c *collector) add(d documents.Document, at origin) error {
	c.any = true
	b, err := decodeBlob(d)
	if err != nil {
		return err
	}
	c.items += len(b.Entries) + len(b.Properties) + len(b.RelatedImages)
	for _, entry := range b.Entries {
		c.items += len(entry.Skips)
	}
	if c.items > mostItems {
		return at.fault(errors.New("the catalog has more than the limit of 2,000,000 entries and properties"))
	}
	switch b.Schema {
	case "":
		return at.fault(errors.New(`this document has no "schema", so it is no part of a file-based catalog`))
	case string(SchemaPackage):
		p := c.packageFor(b.Name, b, at)
		p.DefaultChannel, p.origin, p.undeclared = b.DefaultChannel, at, false
	case string(SchemaChannel):
		p := c.packageFor(b.Package, b, at)
		p.Channels = append(p.Channels, b.channel(at))
	case string(SchemaBundle):
		if b.Name == "" && b.Image != "" && b.Properties == nil {
			return at.fault(templateError("basic", at.file))
		}
		p := c.packageFor(b.Package, b, at)
		p.Bundles = append(p.Bundles, b.bundle(at))
	case schemaDeprecations:
		b.Name = ""
		c.packageFor(b.Package, b, at).Deprecations = b.deprecations()
	default:
		if kind, ok := templateKind(b.Schema); ok && c.template == nil {
			c.template = at.fault(templateError(kind, at.file))
		}
	}
	return nil
}

// decodeBlob lets a schema that OLM does not know use the fields of the known ones in any way.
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

func templateKind(schema string) (string, bool) {
	if schema == "olm.semver" {
		return "semver", true
	}
	return strings.CutPrefix(schema, "olm.template.")
}

func templateError(kind, file string) error {
	return fmt.Errorf("this is a catalog template: render it first, with `opm alpha render-template %s %s -o yaml`", kind, cmp.Or(file, "FILE"))
}

// packageFor returns the package to which a blob belongs, and notes a blob that comes twice.
func (c *collector) packageFor(name string, b *blob, at origin) *Package {
	p := c.packages[name]
	if p == nil {
		p = &Package{Name: name, origin: at, undeclared: true, verdict: new(verdict)}
	}
	if name == "" {
		c.flaw = cmp.Or(c.flaw, at.blame(fmt.Errorf("package name must be set for %s %q", b.Schema, b.Name)))
		return p
	}
	c.packages[name] = p
	key := blobKey{b.Schema, name, b.Name}
	if c.seen[key] && p.flaw == nil {
		p.flaw = at.blame(fmt.Errorf("invalid package %q: duplicate %s %q", name, strings.TrimPrefix(b.Schema, "olm."), cmp.Or(b.Name, name)))
	}
	c.seen[key] = true
	return p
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

// bundle keeps only what an install needs of the bulky properties.
func (b *blob) bundle(at origin) *Bundle {
	bundle := &Bundle{Name: b.Name, Package: b.Package, Image: b.Image, origin: at, content: new(content)}
	var objects []manifest
	var metadata *csvMetadata
	for i, property := range b.Properties {
		var err error
		switch property.Type {
		case typeBundleObject:
			var object struct{ Data []byte }
			err = documents.Unmarshal(property.Value, &object)
			objects = append(objects, manifest{Text: object.Data, origin: at})
		case typeCSVMetadata:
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
	if selves, _ := valuesOf[packageValue](bundle.Properties, typePackage); len(selves) > 0 {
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

// catalog ends the collection. The name is that of the file or folder read.
func (c *collector) catalog(name string) (*Catalog, error) {
	if c.template != nil && len(c.packages) == 0 {
		return nil, c.template
	}
	if !c.any {
		return nil, origin{file: name}.fault(errors.New("there is no catalog here: it is empty"))
	}
	catalog := &Catalog{flaw: c.flaw}
	for _, name := range slices.Sorted(maps.Keys(c.packages)) {
		p := c.packages[name]
		p.Channels, p.Bundles = sortKeepingLast(p.Channels, channelName), sortKeepingLast(p.Bundles, bundleName)
		catalog.packages = append(catalog.packages, p)
	}
	return catalog, nil
}
