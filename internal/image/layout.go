package image

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
)

const (
	// LayoutFile marks a folder as an OCI layout.
	LayoutFile = "oci-layout"
	// NameAnnotation is how an OCI layout names its images.
	NameAnnotation = "org.opencontainers.image.ref.name"
)

// IsLayout reports whether a path is a folder with an OCI layout.
func IsLayout(path string) bool {
	_, err := os.Stat(filepath.Join(path, LayoutFile))
	return err == nil
}

// Named is an image of a layout. One that the layout does not name goes by its digest.
type Named struct {
	v1.Image
	Name string
}

// InLayout lists a layout's images. One that is there for several platforms is listed once.
func InLayout(dir string) ([]Named, error) {
	index, err := layout.ImageIndexFromPath(dir)
	if err != nil {
		return nil, err
	}
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	// Some tools make the layout's own index that of a single image, with an entry for each platform.
	isPart := func(entry v1.Descriptor) bool {
		return entry.Platform != nil && entry.Annotations[NameAnnotation] == ""
	}
	var images []Named
	for _, entry := range manifest.Manifests {
		if isPart(entry) {
			continue
		}
		image, err := child(index, entry)
		if err != nil {
			return nil, err
		}
		images = append(images, Named{image, cmp.Or(entry.Annotations[NameAnnotation], entry.Digest.String())})
	}
	if len(images) == 0 && slices.ContainsFunc(manifest.Manifests, isPart) {
		image, err := anyPlatform(index)
		return []Named{{Image: image}}, err
	}
	return images, nil
}
