package repository_test

import (
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/olmspec/olmspec/internal/repository"
)

func TestPull(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData", "DOCKER_CONFIG"} {
		t.Setenv(variable, t.TempDir())
	}
	var requests atomic.Int32
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		store.ServeHTTP(w, r)
	}))
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "http://")
	w := write(t, nil)
	built, err := crane.Image(map[string][]byte{"manifests/csv.yaml": []byte(csv("loom", "1.0.0")), "metadata/annotations.yaml": []byte(annotations("loom"))})
	w.must(err)
	w.must(crane.Push(built, host+"/loom:latest"))
	digest, _ := built.Digest()
	pinned := host + "/loom@" + digest.String()
	pulled := func() *repository.Package { return w.load(w.open(repository.Options{Pull: true}), "loom") }

	w.write(files{"c.yaml": strings.Replace(rendered("1.0.0"), imageOf("1.0.0"), pinned, 1)})
	requests.Store(0)
	same(t, worlds(w.loom()), []string{"stable: 1.0.0*"})
	same(t, requests.Load(), 0)
	same(t, worlds(pulled()), []string{"stable: 1.0.0"})
	requests.Store(0)
	same(t, worlds(pulled()), []string{"stable: 1.0.0"})
	same(t, requests.Load(), 0)

	w.write(files{"c.yaml": strings.Replace(rendered("1.0.0"), imageOf("1.0.0"), host+"/loom:gone", 1)})
	noted(t, pulled(), "1 image could not be pulled")

	w.write(files{"c.yaml": "schema: olm.semver\nstable: {bundles: [{image: '" + host + "/loom:latest'}]}\n"})
	noted(t, w.loom(), "cannot be told offline")
	same(t, worlds(pulled()), []string{"stable-v1.0: 1.0.0"})
}
