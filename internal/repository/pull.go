package repository

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/archive"
	"github.com/olmspec/olmspec/internal/atomicfile"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/image"
	"github.com/olmspec/olmspec/internal/repository/internal/template"
)

const (
	pullsAtOnce = 6
	// largestBundle bounds an image's manifests and metadata together.
	largestBundle = 128 << 20
)

// pull returns an image's bundle, or nil if it may not or cannot be pulled.
func (l *loader) pull(reference string) *catalogs.Bundle {
	if !l.Pull || reference == "" {
		return nil
	}
	bundle, err := l.pullOnce(reference)
	if err != nil {
		l.unpulled[reference] = err
	}
	return bundle
}

func (l *loader) pullOnce(reference string) (*catalogs.Bundle, error) {
	return l.shelf.pulled.Get(reference, func() (*catalogs.Bundle, error) {
		packed, err := cachedBundle(l.ctx, reference)
		if err != nil {
			return nil, err
		}
		return archive.Unpack(archive.Tar(bytes.NewReader(packed)), "/", func(files fs.FS) (*catalogs.Bundle, error) {
			l.shelf.mu.Lock()
			defer l.shelf.mu.Unlock()
			f, _, err := l.shelf.reader.Read(files, reference, ".")
			if err != nil {
				return nil, err
			} else if f.Bundle.Package != l.Name {
				return nil, fmt.Errorf("%s is a bundle of package %q", reference, f.Bundle.Package)
			}
			return f.Bundle, nil
		})
	})
}

// prefetch pulls side by side the images of the bundles that have no manifests here.
func (l *loader) prefetch(bundles []*catalogs.Bundle) {
	images := make([]template.Image, len(bundles))
	for i, b := range bundles {
		images[i] = template.Image{Reference: b.Image, Bundle: b}
	}
	l.prefetchImages(images)
}

func (l *loader) prefetchImages(images []template.Image) {
	if !l.Pull {
		return
	}
	var pulls errgroup.Group
	pulls.SetLimit(pullsAtOnce)
	for _, wanted := range images {
		if b := wanted.Bundle; b != nil {
			if donor, _ := l.localManifests(b); donor != nil || b.HasManifests() || l.folderOf(b) != nil {
				continue
			}
		}
		pulls.Go(func() error {
			_, err := l.pullOnce(wanted.Reference)
			return err
		})
	}
	_ = pulls.Wait() // pull notes each error.
}

func (l *loader) noteUnpulled() {
	if references := slices.Sorted(maps.Keys(l.unpulled)); len(references) > 0 {
		l.Notes.AddOncef("%s could not be pulled, such as: %v", english.Count(len(references), "image"), l.unpulled[references[0]])
	}
}

// cachedBundle returns an image's two folders as a tar archive. The cache is by digest, so a tag is looked up each time.
func cachedBundle(ctx context.Context, reference string) ([]byte, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	fileOf := func(digest string) string {
		return filepath.Join(cache, "olmspec", "bundles", fmt.Sprintf("%x.tar", sha256.Sum256([]byte(digest))))
	}
	_, digest, pinned := strings.Cut(reference, "@")
	if packed, err := os.ReadFile(fileOf(digest)); pinned && err == nil {
		return packed, nil
	}
	pulled, err := image.Pull(ctx, reference)
	if err != nil {
		return nil, err
	}
	if !pinned {
		hash, err := pulled.Digest()
		if err != nil {
			return nil, image.Pulling(reference, err)
		}
		digest = hash.String()
		if packed, err := os.ReadFile(fileOf(digest)); err == nil {
			return packed, nil
		}
	}
	packed, err := packBundle(image.Files(pulled))
	if err != nil {
		return nil, image.Pulling(reference, err)
	}
	if err := os.MkdirAll(filepath.Dir(fileOf(digest)), 0o700); err != nil {
		return nil, err
	}
	return packed, atomicfile.Write(fileOf(digest), packed)
}

func packBundle(files archive.Entries) ([]byte, error) {
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	err := files(func(header *tar.Header, content io.Reader) error {
		if dir := path.Dir(path.Join("/", header.Name)); header.Typeflag != tar.TypeReg || dir != "/manifests" && dir != "/metadata" {
			return nil
		} else if header.Size > int64(largestBundle-packed.Len()) {
			return errors.New("the bundle is larger than the limit of 128 MiB")
		} else if err := writer.WriteHeader(&tar.Header{Name: header.Name, Size: header.Size, Mode: 0o600}); err != nil {
			return err
		}
		_, err := io.Copy(writer, content)
		return err
	})
	if err == nil {
		err = writer.Close()
	}
	return packed.Bytes(), err
}
