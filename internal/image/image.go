// Package image reads the files of container images, from a registry or an OCI layout, as opm would find them. It
// also has the first steps of building one.
package image

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// Options puts the context and the user's logins before further options.
func Options(ctx context.Context, further ...remote.Option) []remote.Option {
	return append([]remote.Option{remote.WithContext(ctx), remote.WithAuthFromKeychain(logins{})}, further...)
}

// Describe asks a registry what a reference names.
func Describe(ctx context.Context, reference string, options ...remote.Option) (*remote.Descriptor, error) {
	parsed, err := name.ParseReference(reference)
	if err != nil {
		return nil, fmt.Errorf("%q is not an image reference, such as quay.io/org/catalog:v1", reference)
	}
	found, err := remote.Get(parsed, Options(ctx, options...)...)
	return found, Pulling(reference, err)
}

// Pulling says which image an error is about.
func Pulling(reference string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("pulling %s: %w", reference, err)
}

// Pull returns an image that is wanted for its files, and so may be for any processor.
func Pull(ctx context.Context, reference string) (v1.Image, error) {
	found, err := Describe(ctx, reference)
	if err != nil {
		return nil, err
	}
	if !found.MediaType.IsIndex() {
		image, err := found.Image()
		return image, Pulling(reference, err)
	}
	index, err := found.ImageIndex()
	if err != nil {
		return nil, Pulling(reference, err)
	}
	image, err := anyPlatform(index)
	return image, Pulling(reference, err)
}

// anyPlatform takes the image for amd64, since that is the one that publishers test, or else the first.
func anyPlatform(index v1.ImageIndex) (v1.Image, error) {
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	entries := slices.DeleteFunc(slices.Clone(manifest.Manifests), isAttestation)
	if len(entries) == 0 {
		return nil, errors.New("its index lists no image")
	}
	return child(index, entries[max(0, slices.IndexFunc(entries, isAMD64))])
}

func child(index v1.ImageIndex, entry v1.Descriptor) (v1.Image, error) {
	if !entry.MediaType.IsIndex() {
		return index.Image(entry.Digest)
	}
	nested, err := index.ImageIndex(entry.Digest)
	if err != nil {
		return nil, err
	}
	return anyPlatform(nested)
}

func isAMD64(entry v1.Descriptor) bool {
	return entry.Platform != nil && entry.Platform.OS == "linux" && entry.Platform.Architecture == "amd64"
}

// isAttestation knows the entries in which builders say how an image was made.
func isAttestation(entry v1.Descriptor) bool {
	return entry.Platform != nil && entry.Platform.OS == "unknown"
}
