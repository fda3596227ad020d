package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"

	"github.com/olmspec/olmspec/internal/image"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheImageRunsTheProgramWithOrWithoutABase(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	base := server.Listener.Addr().String() + "/base:v1"
	must(0, remote.Write(must(name.ParseReference(base)), must(random.Image(8, 2))))
	var layer bytes.Buffer
	writer, file := tar.NewWriter(&layer), filepath.Join(t.TempDir(), "layer.tar")
	must(0, errors.Join(writer.WriteHeader(&tar.Header{Name: "usr/local/bin/olmspec", Mode: 0o755}), writer.Close()))
	must(0, os.WriteFile(file, layer.Bytes(), 0o600))

	for base, layers := range map[string]int{"": 1, base: 3} {
		dir := t.TempDir()
		must(0, write(t.Context(), dir, base, "v1.2.3", []string{"arm64=" + file, "amd64=" + file}))
		built := must(image.InLayout(dir))[0]
		must(0, validate.Image(built))
		if config := must(built.ConfigFile()).Config; built.Name != "olmspec:v1.2.3" || len(must(built.Layers())) != layers || config.Entrypoint[0] != "/usr/local/bin/olmspec" {
			t.Errorf("on %q: %s has %d layers and %+v", base, built.Name, len(must(built.Layers())), config)
		}
	}
}
