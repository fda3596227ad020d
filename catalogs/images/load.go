package images

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/documents"
)

const (
	databaseLabel = "operators.operatorframework.io.index.database.v1"
	// mostImageBytes leaves room for opm and its cache beside the largest catalog.
	mostImageBytes = 4 << 30
)

// Load reads the file-based catalog in an image, with the user's Docker credentials. It pulls no bundle images.
func Load(ctx context.Context, reference string) (*catalogs.Catalog, error) {
	image, err := Pull(ctx, reference)
	if err != nil {
		return nil, err
	}
	configs, err := configsOf(image, reference)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "olmspec-catalog-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if err := extract(image, configs, root, documents.MostDocuments); err != nil {
		return nil, fmt.Errorf("unpacking %s: %w", reference, err)
	}
	return catalogs.ReadFS(root.FS(), reference+configs)
}

// configsOf returns the absolute path of the catalog in the image.
func configsOf(image v1.Image, reference string) (string, error) {
	file, err := image.ConfigFile()
	if err != nil {
		return "", fmt.Errorf("pulling %s: %w", reference, err)
	}
	switch labels := file.Config.Labels; {
	case labels[configsLabel] != "":
		return path.Join("/", labels[configsLabel]), nil
	case labels[databaseLabel] != "":
		return "", fmt.Errorf("%s holds an SQLite index: render it first, with `opm render %[1]s -o json`", reference)
	}
	return "", fmt.Errorf("%s is not a catalog image: it lacks the label %s", reference, configsLabel)
}

func extract(image v1.Image, configs string, root *os.Root, mostFiles int64) error {
	stream := mutate.Extract(image)
	defer stream.Close()
	archive := tar.NewReader(stream)
	below := func(name string) (string, bool) {
		return strings.CutPrefix(path.Join("/", name), strings.TrimSuffix(configs, "/")+"/")
	}
	var imageBytes, catalogBytes, files int64
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			// A layer that fails still ends the archive properly, and its error follows.
			_, err = io.Copy(io.Discard, stream)
			return err
		} else if err != nil {
			return err
		}
		if imageBytes += min(header.Size, mostImageBytes) + 512; imageBytes > mostImageBytes {
			return errors.New("the image is larger than the limit of 4 GiB, uncompressed")
		}
		name, wanted := below(header.Name)
		if !wanted || header.Typeflag == tar.TypeDir {
			continue
		}
		if catalogBytes += header.Size; catalogBytes > documents.MostBytes {
			return documents.ErrTooLarge
		}
		if files++; files > mostFiles {
			return fmt.Errorf("the catalog has more than the limit of %d files", mostFiles)
		}
		if err := root.MkdirAll(path.Dir(name), 0o700); err != nil {
			return err
		}
		switch target, _ := below(header.Linkname); header.Typeflag {
		case tar.TypeSymlink:
			err = root.Symlink(header.Linkname, name)
		case tar.TypeLink:
			err = root.Link(target, name)
		default:
			err = create(root, name, archive)
		}
		if err != nil {
			return err
		}
	}
}

func create(root *os.Root, name string, content io.Reader) error {
	file, err := root.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
