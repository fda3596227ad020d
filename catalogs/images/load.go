package images

import (
	"context"
	"fmt"
	"io/fs"
	"path"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/archive"
	"github.com/olmspec/olmspec/internal/usertext"
)

const databaseLabel = "operators.operatorframework.io.index.database.v1"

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
	layers := mutate.Extract(image)
	defer layers.Close()
	catalog, err := archive.Unpack(archive.Tar(layers), configs, func(files fs.FS) (*catalogs.Catalog, error) { return catalogs.ReadFS(files, reference+configs) })
	return catalog, usertext.InFile(reference, err)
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
