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
	// mostKeptBytes counts all text but olm.csv.metadata, and manifests as they are kept.
	mostKeptBytes = 512 << 20
)

// reading is what all files of one catalog share while they are read.
type reading struct {
	notebook
	budget    documents.Budget
	manifests manifestStore
	// seenFiles is only for a FolderReader.
	seenFiles *seenFiles
}

// collector gathers the blobs of a file-based catalog. Of two blobs with one name the last wins, as on OLM v1,
// and the package is flawed.
type collector struct {
	*reading
	items, keptBytes int
	packages         map[string]*Package
	seen             map[blobKey]bool
	flaws            []error
	// template is the refusal to give if the files turn out to hold only templates.
	template error
	sawBlob  bool
}

type blobKey struct{ schema, pkg, name string }

func newCollector() *collector {
	return &collector{reading: new(reading), packages: map[string]*Package{}, seen: map[blobKey]bool{}}
}

func (c *collector) read(r io.Reader, file string) error {
	err := documents.EachNoting(r, &c.budget,
		func(d documents.Document) error { return c.add(d, origin{file, d.Line}) },
		func(cause error) { c.refuse(origin{file: file}, cause) })
	if errors.Is(err, documents.ErrSQLite) {
		return origin{file: file}.fault(fmt.Errorf("this is an SQLite index: render it first, with `opm render %s -o json`", file))
	}
	return usertext.InFile(file, err)
}

func (c *collector) add(d documents.Document, at origin) (err error) {
	c.sawBlob, c.keptBytes = true, c.keptBytes+len(d.JSON)
	if bundle := decodePlainBundle(d); bundle != nil {
		err = c.addBundle(bundle, at)
	} else {
		err = c.addBySchema(d, at)
	}
	if err = cmp.Or(err, c.checkLimits()); err != nil {
		return at.place(err)
	}
	return nil
}

// Upstream: operator-registry/alpha/declcfg/load.go, fbcBuilder.addMeta.
func (c *collector) addBySchema(d documents.Document, at origin) error {
	h, refusal, err := readHeader(d)
	if err != nil {
		return err
	}
	c.refuse(at, refusal)
	switch h.Schema {
	case "":
		err = errors.New(`this document has no "schema", so it is no part of a file-based catalog`)
		if other := new(struct{ Kind string }); d.Decode(other) == nil && other.Kind == "ImageSetConfiguration" {
			err = errors.New(`this is an ImageSetConfiguration, and no catalog: "olmspec mirror" checks it against one`)
		} else if other.Kind == "ClusterServiceVersion" {
			err = fmt.Errorf(`%w; a CSV belongs in a bundle folder, or in a package manifest, which "olmspec check" reads`, err)
		}
	case string(SchemaPackage):
		err = addBlob(c, d, at, c.addPackage)
		if err == nil {
			c.refuse(at, d.Decode(new(unusedPackageFields)))
		}
	case string(SchemaChannel):
		err = addBlob(c, d, at, c.addChannel)
		if err == nil {
			c.refuse(at, d.Decode(new(struct{ Properties []rawProperty })))
			c.checkRepeatedKeys(d, at)
		}
	case string(SchemaBundle):
		err = addBlob(c, d, at, c.addBundle)
	case schemaDeprecations:
		err = addBlob(c, d, at, c.addDeprecations)
	default:
		c.addCustom(h, at)
	}
	return err
}

// addBlob decodes a document, and hands it to add.
func addBlob[T any](c *collector, d documents.Document, at origin, add func(*T, origin) error) error {
	blob := new(T)
	unknown, err := d.DecodeAll(blob)
	if err != nil {
		return err
	} else if unknown != nil {
		c.passed.add(at.place(unknown))
	}
	return add(blob, at)
}

func (c *collector) addPackage(b *packageBlob, at origin) error {
	p := c.packageFor(b.Name, b.header, at)
	p.DefaultChannel, p.origin, p.undeclared = b.DefaultChannel, at, false
	return nil
}

func (c *collector) addChannel(b *channelBlob, at origin) error {
	for _, entry := range b.Entries {
		c.items += 1 + len(entry.Skips)
		if err := checkRangeLengths(entry.SkipRange); err != nil {
			return err
		}
	}
	p := c.packageFor(b.Package, b.header, at)
	p.Channels = append(p.Channels, &Channel{Name: b.Name, Entries: b.Entries, origin: at})
	return nil
}

func (c *collector) addBundle(b *bundleBlob, at origin) error {
	if b.Name == "" && b.Image != "" && b.Properties == nil {
		return templateError("basic", at.file)
	}
	c.items += len(b.Properties) + len(b.RelatedImages)
	for _, property := range b.Properties {
		if property.Type == opm.TypeCSVMetadata || property.Type == opm.TypeBundleObject {
			c.keptBytes -= len(property.Value) + property.metadataSize
		}
	}
	p, bundle := c.packageFor(b.Package, b.header, at), c.bundle(b, at)
	p.Bundles = append(p.Bundles, bundle)
	return checkRangeLengths("", bundle.Properties...)
}

func (c *collector) addDeprecations(b *deprecationsBlob, at origin) error {
	c.items += len(b.Entries)
	c.packageFor(b.Package, header{Schema: b.Schema}, at).Deprecations = b.deprecations()
	return nil
}

// checkRepeatedKeys is for a channel, where a forgotten "-" before an entry loses the one above it.
func (c *collector) checkRepeatedKeys(d documents.Document, at origin) {
	if repeated, ok := errors.AsType[*usertext.Error](d.RefuseRepeatedKeys()); ok {
		c.passOver(origin{at.file, repeated.Line}, "passed over: opm takes only the last value of a key (%w)", repeated.Err)
	}
}

// addCustom keeps nothing, but names a blob that was hardly meant to be ignored.
func (c *collector) addCustom(h header, at origin) {
	c.refuse(at, h.checkCustom())
	if kind, ok := templateKind(h.Schema); ok {
		c.template = cmp.Or(c.template, at.fault(templateError(kind, at.file)))
		c.passOver(at, "passed over: %w", templateError(kind, at.file))
	} else if meant := slipOf(h.Schema, string(SchemaPackage), string(SchemaChannel), string(SchemaBundle), schemaDeprecations); meant != "" {
		c.passOver(at, "passed over: opm knows no schema %q; did you mean %q?", h.Schema, meant)
	}
}

func (c *collector) checkLimits() error {
	switch {
	case c.items > mostItems:
		return errors.New("the catalog has more than the limit of 2,000,000 entries and properties")
	case c.keptBytes+c.manifests.bytes > mostKeptBytes:
		return errors.New("with its manifests compressed and without olm.csv.metadata, the catalog is larger than the limit of 512 MiB")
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
func (c *collector) packageFor(name string, b header, at origin) *Package {
	p := c.packages[name]
	if p == nil {
		p = &Package{Name: name, origin: at, undeclared: true, checked: new(packageFaults)}
	}
	if name == "" {
		c.flaws = append(c.flaws, at.blame(fmt.Errorf("package name must be set for %s %q", b.Schema, b.Name)))
		return p
	}
	c.packages[name] = p
	key := blobKey{b.Schema, name, b.Name}
	if c.seen[key] {
		p.flaws = append(p.flaws, at.blame(fmt.Errorf("invalid package %q: duplicate %s %q", name, strings.TrimPrefix(b.Schema, "olm."), cmp.Or(b.Name, name))))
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
	if len(c.packages) == 0 && c.flaws == nil {
		c.passOver(origin{file: name}, "there is no package here, only blobs of schemas that OLM does not know")
	}
	catalog := &Catalog{remarks: remarks{c.flaws, c.warnings(name)}}
	for _, name := range slices.Sorted(maps.Keys(c.packages)) {
		p := c.packages[name]
		p.Channels, p.Bundles = sortKeepingLast(p.Channels, channelName), sortKeepingLast(p.Bundles, bundleName)
		catalog.packages = append(catalog.packages, p)
	}
	return catalog, nil
}
