// Command image makes olmspec's container image, as an OCI layout, with no container engine.
//
//	image [-base IMAGE] -version VERSION -out FOLDER ARCH=LAYER.tar...
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/olmspec/olmspec/internal/image"
)

func main() {
	base := flag.String("base", "", "the image to build on, if any")
	version := flag.String("version", "", "the image's tag")
	out := flag.String("out", "", "the folder for the layout")
	flag.Parse()
	if err := write(context.Background(), *out, *base, *version, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
}

func write(ctx context.Context, dir, base, version string, layers []string) error {
	var platforms v1.ImageIndex = empty.Index
	for _, layer := range layers {
		architecture, file, _ := strings.Cut(layer, "=")
		platform := v1.Platform{OS: "linux", Architecture: architecture}
		built, err := baseFor(ctx, base, platform)
		if err == nil {
			built, err = layOn(built, file, version)
		}
		if err != nil {
			return fmt.Errorf("for %s: %w", platform, err)
		}
		platforms = mutate.AppendManifests(platforms, mutate.IndexAddendum{Add: built, Descriptor: v1.Descriptor{Platform: &platform}})
	}
	named := v1.Descriptor{Annotations: map[string]string{image.NameAnnotation: "olmspec:" + version}}
	_, err := layout.Write(dir, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: platforms, Descriptor: named}))
	return err
}

func baseFor(ctx context.Context, base string, platform v1.Platform) (v1.Image, error) {
	if base == "" {
		return image.Scratch(platform.Architecture)
	}
	found, err := image.Describe(ctx, base, remote.WithPlatform(platform))
	if err != nil {
		return nil, err
	}
	return found.Image()
}

func layOn(base v1.Image, file, version string) (v1.Image, error) {
	built, err := image.WithLayer(base, func() (io.ReadCloser, error) { return os.Open(file) })
	if err != nil {
		return nil, err
	}
	return mutate.Config(built, v1.Config{
		Entrypoint: []string{"/usr/local/bin/olmspec"},
		WorkingDir: "/work",
		User:       "65532:65532",
		// git refuses a mounted repository, which is another user's, unless it is told that the folder is safe.
		Env: []string{
			"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=/tmp", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.directory", "GIT_CONFIG_VALUE_0=/work",
		},
		Labels: map[string]string{"org.opencontainers.image.title": "olmspec", "org.opencontainers.image.version": version},
	})
}
