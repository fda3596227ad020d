package images_test

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/catalogs/images"
	"github.com/olmspec/olmspec/internal/catalog/fromimage"
)

// layered makes a catalog image. Each layer is a list of paths: NAME.json declares that package, and with "=OTHER" that one.
func layered(layers ...string) v1.Image {
	image := must(mutate.Config(empty.Image, v1.Config{Labels: map[string]string{"operators.operatorframework.io.index.configs.v1": "/configs"}}))
	for _, layer := range layers {
		var archive bytes.Buffer
		writer := tar.NewWriter(&archive)
		for entry := range strings.FieldsSeq(layer) {
			file, pkg, renamed := strings.Cut(entry, "=")
			if !renamed {
				pkg = strings.TrimSuffix(path.Base(file), ".json")
			}
			var content string
			if !strings.Contains(file, ".wh.") {
				content = fmt.Sprintf(`{"schema": "olm.package", "name": %q}`, pkg)
			}
			must(0, writer.WriteHeader(&tar.Header{Name: file, Size: int64(len(content)), Mode: 0o644}))
			must(io.WriteString(writer, content))
		}
		must(0, writer.Close())
		image = must(mutate.AppendLayers(image, static.NewLayer(archive.Bytes(), types.DockerUncompressedLayer)))
	}
	return image
}

// namesIn returns a catalog's packages, or else the error.
func namesIn(catalog *catalogs.Catalog, err error) string {
	if err != nil {
		return err.Error()
	}
	var names []string
	for _, pkg := range catalog.Packages() {
		names = append(names, pkg.Name)
	}
	return strings.Join(names, " ")
}

func openRegistry(t *testing.T, takes *regexp.Regexp) string {
	t.Helper()
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if takes != nil && !takes.MatchString(r.URL.Path) {
			http.Error(w, "invalid repository name", http.StatusBadRequest)
			return
		}
		store.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestALayerDeletesAndReplacesWhateverTheFormOfItsPaths(t *testing.T) {
	reference := openRegistry(t, nil) + "/catalog:v1"
	const full = "configs/a/a.json configs/b/b.json"
	for title, c := range map[string]struct {
		layers []string
		want   string
	}{
		"as oc-mirror v1 filters":        {[]string{full, "/.wh.configs", "/configs/a/a.json"}, "a"},
		"absolute below, relative above": {[]string{"/configs/a/a.json ./configs/b/b.json", "configs/.wh.a"}, "b"},
		"deleted and made in one layer":  {[]string{full, ".wh.configs configs/c/c.json"}, "c"},
		"an opaque folder":               {[]string{full, "/configs/c/c.json /configs/.wh..wh..opq"}, "c"},
		"one file deleted":               {[]string{full, "./configs/b/.wh.b.json"}, "a"},
		"one file replaced":              {[]string{full, "/configs/b/b.json=c"}, "a c"},
		"a folder replaced by a file":    {[]string{full, "/configs/b=c"}, "a c"},
		"deleted before it was made":     {[]string{"/.wh.configs", full}, "a b"},
	} {
		must(0, remote.Write(must(name.ParseReference(reference)), layered(c.layers...)))
		if got := namesIn(images.Load(t.Context(), reference)); got != c.want {
			t.Errorf("%s: got %q, want %q", title, got, c.want)
		}
	}
}

// forPlatforms makes an index whose image for each platform has one package, called after the processor.
func forPlatforms(platforms ...string) v1.ImageIndex {
	var index v1.ImageIndex = empty.Index
	for _, platform := range platforms {
		index = mutate.AppendManifests(index, mutate.IndexAddendum{
			Add: layered("configs/" + path.Base(platform) + ".json"), Descriptor: v1.Descriptor{Platform: must(v1.ParsePlatform(platform))},
		})
	}
	return index
}

func TestACatalogIsReadFromAnImageForAnyProcessor(t *testing.T) {
	reference := openRegistry(t, nil) + "/catalog:v1"
	for platforms, want := range map[string]string{
		"linux/arm64 linux/amd64":                 "amd64",
		"unknown/unknown linux/s390x linux/arm64": "s390x",
		"unknown/unknown":                         "its index lists no image",
	} {
		index := forPlatforms(strings.Fields(platforms)...)
		must(0, remote.WriteIndex(must(name.ParseReference(reference)), index))
		flat, nested := t.TempDir(), t.TempDir()
		must(layout.Write(flat, index))
		must(layout.Write(nested, mutate.AppendManifests(empty.Index, mutate.IndexAddendum{Add: index})))
		for _, got := range []string{namesIn(images.Load(t.Context(), reference)), namesIn(fromimage.InLayout(flat)), namesIn(fromimage.InLayout(nested))} {
			if !strings.HasSuffix(got, want) {
				t.Errorf("%s: got %q, want %q", platforms, got, want)
			}
		}
	}
}

func TestALayoutGivesItsOneCatalog(t *testing.T) {
	b := images.Builder{Repository: "registry.test"}
	all := must(b.All("main", sample()))
	other := must(b.Catalog("other", sample()))
	for want, held := range map[string][]images.Image{
		"kiln potter":            all,
		"holds no catalog image": all[:2],
		"is not a catalog image": all[:1],
		"holds several catalogs": {other, all[len(all)-1]},
	} {
		dir := t.TempDir()
		must(0, images.WriteLayout(dir, held))
		if got := namesIn(fromimage.InLayout(dir)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEveryImageFitsARegistryThatTakesOnlyProjectAndName(t *testing.T) {
	host := openRegistry(t, regexp.MustCompile(`^/v2/($|project/[^/]+/(blobs|manifests)/)`))
	if err := images.Push(t.Context(), must(images.Builder{Repository: host + "/project"}.All("main", sample()))); err != nil {
		t.Error(err)
	}
}
