// Package images turns catalogs into the catalog and bundle images that real OLM pulls, and reads catalogs from
// images. It needs neither a container engine nor opm, and the same input gives the same digests.
package images

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/fromimage"
)

// Builder says how catalogs become images. Only Repository is required.
type Builder struct {
	// Repository starts every reference: a registry's host, and perhaps a path.
	Repository string
	// Base is an image with /bin/opm and grpc_health_probe. A catalog image without one is for OLM v1 only.
	Base v1.Image
	// CSVAnnotations gives annotations to add to a bundle's CSV.
	CSVAnnotations func(catalog string, bundle *catalogs.Bundle) map[string]string
	// Existing may give the reference of a bundle's image that is already pushed. No image is built for that bundle.
	Existing func(bundle *catalogs.Bundle) string
	// OperatorImage is what Deployments run in place of their own images. The default is that of Operator.
	OperatorImage string
	// KeepOperators lets Deployments that name a real image run it.
	KeepOperators bool
	// IgnoreWebhookFailures gives admission webhooks the failure policy Ignore, for the idle operator never answers them.
	IgnoreWebhookFailures bool
	// ProgressDeadline is how soon a Deployment that never becomes ready says so. The default is 5 seconds.
	ProgressDeadline time.Duration
	// CSVMetadata adds olm.csv.metadata to the catalog, for consoles. It makes every bundle's manifests up front.
	CSVMetadata bool
}

// Image is a reference, and the means to build what it names. Building is put off until the image is pulled,
// pushed or written.
type Image struct {
	// Reference has a tag that changes with the content.
	Reference string

	// build returns a v1.Image or a v1.ImageIndex.
	build func() (remote.Taggable, error)
	// files is set for a bundle.
	files func() (fileSet, error)
}

// Digest builds the image, and returns the digest of its manifest.
func (i Image) Digest() (v1.Hash, error) {
	built, err := i.build()
	if err != nil {
		return v1.Hash{}, err
	}
	manifest, err := built.RawManifest()
	if err != nil {
		return v1.Hash{}, err
	}
	digest, _, err := v1.SHA256(bytes.NewReader(manifest))
	return digest, err
}

// All returns every image that a cluster needs for the named catalog. The catalog's own is the last.
func (b Builder) All(name string, c *catalogs.Catalog) ([]Image, error) {
	catalog, err := b.Catalog(name, c)
	if err != nil {
		return nil, err
	}
	all := b.Bundles(name, c)
	if b.OperatorImage == "" && len(all) > 0 {
		all = append(all, b.Operator())
	}
	return append(all, catalog), nil
}

// Bundles returns the images of a catalog's bundles, except those that are inline or Existing.
func (b Builder) Bundles(name string, c *catalogs.Catalog) []Image {
	var bundles []Image
	for _, p := range c.Packages() {
		for _, bundle := range p.Bundles {
			if bundle.Image == "" || b.existing(bundle) != "" {
				continue
			}
			files := func() (fileSet, error) { return b.bundleFiles(name, p, bundle) }
			build := func() (remote.Taggable, error) {
				content, err := files()
				if err != nil {
					return nil, err
				}
				return b.assemble(nil, content, func(config *v1.Config) { config.Labels = bundleAnnotations(p, bundle) })
			}
			bundles = append(bundles, Image{Reference: b.BundleReference(name, bundle), build: build, files: files})
		}
	}
	return bundles
}

// BundleReference is REPOSITORY/CATALOG-PACKAGE:vVERSION-HASH, and empty for an inline bundle. Like the others, it adds
// one part to the path, since OpenShift's registry takes only PROJECT/NAME.
func (b Builder) BundleReference(catalog string, bundle *catalogs.Bundle) string {
	if existing := b.existing(bundle); bundle.Image == "" || existing != "" {
		return existing
	}
	// Maps print in order of key.
	identity := fmt.Appendf(nil, "%q %q %q %q %q %v %v %v", catalog, bundle.Package, bundle.ContentID(),
		b.csvAnnotations(catalog, bundle), b.operatorImage(), b.KeepOperators, b.ProgressDeadline, b.IgnoreWebhookFailures)
	return fmt.Sprintf("%s/%s-%s:v%.100s-%.6x", b.Repository, pathPart(catalog), pathPart(bundle.Package),
		keepOnly(bundle.Version, ".-"), sha256.Sum256(identity))
}

// Catalog builds the image of the named catalog, as REPOSITORY/CATALOG:HASH.
func (b Builder) Catalog(name string, c *catalogs.Catalog) (Image, error) {
	var content bytes.Buffer
	if err := b.WriteCatalog(&content, name, c); err != nil {
		return Image{}, err
	}
	built, err := b.assemble(b.Base, fileSet{configsDir + "/catalog.json": content.Bytes()}, func(config *v1.Config) {
		config.Labels[fromimage.ConfigsLabel] = "/" + configsDir
		if b.Base != nil {
			config.Entrypoint, config.Cmd = []string{"/bin/opm"}, []string{"serve", "/" + configsDir}
		}
	})
	if err != nil {
		return Image{}, fmt.Errorf("building the image of catalog %q: %w", name, err)
	}
	digest, err := built.Digest()
	return Image{
		Reference: fmt.Sprintf("%s/%s:%.12s", b.Repository, pathPart(name), digest.Hex),
		build:     func() (remote.Taggable, error) { return built, nil },
	}, err
}

const configsDir = "configs"

func (b Builder) existing(bundle *catalogs.Bundle) string {
	if b.Existing == nil {
		return ""
	}
	return b.Existing(bundle)
}

func (b Builder) csvAnnotations(catalog string, bundle *catalogs.Bundle) map[string]string {
	if b.CSVAnnotations == nil {
		return nil
	}
	return b.CSVAnnotations(catalog, bundle)
}

func (b Builder) operatorImage() string { return cmp.Or(b.OperatorImage, b.Operator().Reference) }

// pathPart makes any name fit a reference's path.
func pathPart(name string) string {
	return cmp.Or(strings.Trim(keepOnly(strings.ToLower(name), ""), "-"), "unnamed")
}

// keepOnly turns all but ASCII letters, digits and the given marks into "-".
func keepOnly(text, marks string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune(marks, r) {
			return r
		}
		return '-'
	}, text)
}
