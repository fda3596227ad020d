package catalogs

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/usertext"
)

// These limits bound the memory that one catalog keeps.
const (
	// mostItems counts channel entries, skips, properties and related images.
	mostItems = 2_000_000
	// mostKeptBytes counts all text but olm.csv.metadata.
	mostKeptBytes = 512 << 20
)

// collector gathers the blobs of a file-based catalog. Of two blobs with one name the last wins, as on OLM v1,
// and the package is flawed.
type collector struct {
	budget           documents.Budget
	items, keptBytes int
	packages         map[string]*Package
	seen             map[blobKey]bool
	flaw             error
	// template is the refusal to give if the files turn out to hold only templates.
	template error
	sawBlob  bool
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
	return usertext.InFile(file, err)
}

// Upstream: operator-registry/alpha/declcfg/load.go, fbcBuilder.addMeta.
func (c *collector) add(d documents.Document, at origin) error {
	c.sawBlob = true
	b, err := decodeBlob(d)
	if err != nil {
		return err
	}
	if err := c.count(b, len(d.JSON)); err != nil {
		return at.fault(err)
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

func (c *collector) count(b *blob, size int) error {
	c.items += len(b.Entries) + len(b.Properties) + len(b.RelatedImages)
	for _, entry := range b.Entries {
		c.items += len(entry.Skips)
		if err := checkRangeLengths(entry.SkipRange); err != nil {
			return err
		}
	}
	c.keptBytes += size
	for _, property := range b.Properties {
		if property.Type == opm.TypeCSVMetadata {
			c.keptBytes -= len(property.Value)
		} else if err := checkRangeLengths("", Property{Type: property.Type, Value: []byte(property.Value)}); err != nil {
			return err
		}
	}
	switch {
	case c.items > mostItems:
		return errors.New("the catalog has more than the limit of 2,000,000 entries and properties")
	case c.keptBytes > mostKeptBytes:
		return errors.New("apart from olm.csv.metadata, the catalog is larger than the limit of 512 MiB")
	}
	return nil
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
// Upstream: operator-registry/alpha/declcfg/declcfg_to_model.go, ConvertToModel.
func (c *collector) packageFor(name string, b *blob, at origin) *Package {
	p := c.packages[name]
	if p == nil {
		p = &Package{Name: name, origin: at, undeclared: true, checked: new(firstFault)}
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

// catalog ends the collection. The name is that of the file or folder read.
func (c *collector) catalog(name string) (*Catalog, error) {
	if c.template != nil && len(c.packages) == 0 {
		return nil, c.template
	}
	if !c.sawBlob {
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
