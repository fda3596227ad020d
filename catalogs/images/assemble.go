package images

import (
	"archive/tar"
	"bytes"
	"io"
	"maps"
	"path"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/olmspec/olmspec/internal/image"
)

// fileSet holds the contents of files by their paths, each in some folder.
type fileSet map[string][]byte

// assemble lays files on a base image. With none, the image has the architecture of the Builder's Base, since a
// node pulls only what it could run.
func (b Builder) assemble(base v1.Image, files fileSet, configure func(*v1.Config)) (v1.Image, error) {
	if base != nil {
		// opm builds its cache in /tmp.
		return layOn(base, files, []*tar.Header{{Typeflag: tar.TypeDir, Name: "tmp/", Mode: 0o1777}}, configure)
	}
	architecture := "amd64"
	if b.Base != nil {
		config, err := b.Base.ConfigFile()
		if err != nil {
			return nil, err
		}
		architecture = config.Architecture
	}
	base, err := image.Scratch(architecture)
	if err != nil {
		return nil, err
	}
	return layOn(base, files, nil, configure)
}

func layOn(base v1.Image, files fileSet, extra []*tar.Header, configure func(*v1.Config)) (v1.Image, error) {
	archive, err := files.tar(extra)
	if err != nil {
		return nil, err
	}
	built, err := image.WithLayer(base, func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive)), nil })
	if err != nil {
		return nil, err
	}
	file, err := built.ConfigFile()
	if err != nil {
		return nil, err
	}
	config := file.Config.DeepCopy()
	if config.Labels == nil {
		config.Labels = map[string]string{}
	}
	configure(config)
	return mutate.Config(built, *config)
}

// tar has no times or owners, and lets any user read.
func (f fileSet) tar(extra []*tar.Header) ([]byte, error) {
	headers := slices.Clone(extra)
	var lastDir string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		dir, mode := path.Dir(name), int64(0o644)
		if dir != lastDir {
			headers, lastDir = append(headers, &tar.Header{Typeflag: tar.TypeDir, Name: dir + "/", Mode: 0o755}), dir
		}
		if dir == "bin" {
			mode = 0o755
		}
		headers = append(headers, &tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: mode, Size: int64(len(f[name]))})
	}
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, header := range headers {
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(f[header.Name]); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return archive.Bytes(), err
}
