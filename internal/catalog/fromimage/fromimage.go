// Package fromimage reads the file-based catalog in a container image.
package fromimage

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/archive"
	"github.com/olmspec/olmspec/internal/image"
	"github.com/olmspec/olmspec/internal/usertext"
)

const (
	// ConfigsLabel names the folder of an image that holds its catalog.
	ConfigsLabel  = "operators.operatorframework.io.index.configs.v1"
	databaseLabel = "operators.operatorframework.io.index.database.v1"
)

// InLayout reads the file-based catalog in an OCI layout, which may hold other images too.
func InLayout(dir string) (*catalogs.Catalog, error) {
	found, err := catalogInLayout(dir)
	if err != nil {
		return nil, usertext.InFile(dir, err)
	}
	return Read(found, dir)
}

func catalogInLayout(dir string) (v1.Image, error) {
	all, err := image.InLayout(dir)
	if err != nil {
		return nil, fmt.Errorf("this OCI layout is damaged: %w", err)
	} else if len(all) == 1 {
		return all[0].Image, nil
	}
	var names []string
	byDigest := map[v1.Hash]v1.Image{}
	var digest v1.Hash
	for _, named := range all {
		file, err := named.ConfigFile()
		if err == nil && file.Config.Labels[ConfigsLabel] != "" {
			digest, err = named.Digest()
			names, byDigest[digest] = append(names, named.Name), named.Image
		}
		if err != nil {
			return nil, fmt.Errorf("this OCI layout is damaged: %w", err)
		}
	}
	switch len(byDigest) {
	case 0:
		return nil, errors.New("this OCI layout holds no catalog image")
	case 1:
		return byDigest[digest], nil
	}
	return nil, fmt.Errorf("this OCI layout holds several catalogs, so copy one into a layout of its own: %s", strings.Join(names, ", "))
}

// Read reads the catalog in an image. Errors call the image by the name.
func Read(found v1.Image, name string) (*catalogs.Catalog, error) {
	configs, err := configsOf(found, name)
	if err != nil {
		return nil, err
	}
	catalog, err := archive.Unpack(image.Files(found), configs, func(files fs.FS) (*catalogs.Catalog, error) { return catalogs.ReadFS(files, name+configs) })
	return catalog, usertext.InFile(name, err)
}

// configsOf returns the absolute path of the catalog in the image.
func configsOf(found v1.Image, name string) (string, error) {
	file, err := found.ConfigFile()
	if err != nil {
		return "", fmt.Errorf("reading %s: %w", name, err)
	}
	switch labels := file.Config.Labels; {
	case labels[ConfigsLabel] != "":
		return path.Join("/", labels[ConfigsLabel]), nil
	case labels[databaseLabel] != "":
		return "", fmt.Errorf("%s holds an SQLite index: render it first, with `opm render %[1]s -o json`", name)
	}
	return "", fmt.Errorf("%s is not a catalog image: it lacks the label %s", name, ConfigsLabel)
}
