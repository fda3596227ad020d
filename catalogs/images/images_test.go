package images_test

import (
	"archive/tar"
	"bytes"
	"crypto/tls"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/random"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/pkg/image"
	opm "github.com/operator-framework/operator-registry/pkg/registry"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/catalogs/images"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample() *catalogs.Catalog {
	c := must(catalogs.FromRows([]catalogs.Row{
		{Package: "kiln", Version: "1.0.0", Provides: "kiln.example.com/v1/Firing"},
		{Package: "kiln", Version: "1.1.0+b.1", Channel: "stable, fast", Replaces: "1.0.0", Skips: "1.0.1", SkipRange: "<1.1.0"},
		{Package: "potter", Version: "2.0.0", Requires: "kiln >=1.0.0; kiln.example.com/v1/Firing"},
	}))
	return must(c.WithDeprecation("kiln", catalogs.Deprecation{Schema: catalogs.SchemaChannel, Name: "fast", Message: "use stable"}))
}

func serve(t *testing.T, b *images.Builder, c *catalogs.Catalog) (*images.Registry, []images.Image) {
	t.Helper()
	r := new(images.Registry)
	host, stop, err := r.Listen(nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stop() })
	b.Repository = host + "/team"
	all := must(b.All("main", c))
	r.Add(all...)
	return r, all
}

func last(all []images.Image) string { return all[len(all)-1].Reference }

func unpack(t *testing.T, image v1.Image) string {
	t.Helper()
	dir, archive := t.TempDir(), tar.NewReader(mutate.Extract(image))
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return dir
		}
		if path := filepath.Join(dir, must(header, err).Name); header.Typeflag == tar.TypeDir {
			err = os.Mkdir(path, 0o755)
		} else {
			err = os.WriteFile(path, must(io.ReadAll(archive)), header.FileInfo().Mode())
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func written(b images.Builder, c *catalogs.Catalog) string {
	var text strings.Builder
	must(0, b.WriteCatalog(&text, "main", c))
	return text.String()
}

func TestOpmAcceptsTheCatalogAndEveryBundleThatItNames(t *testing.T) {
	b := images.Builder{CSVMetadata: true}
	_, all := serve(t, &b, sample())
	catalog := must(images.Pull(t.Context(), last(all)))
	configs := must(catalog.ConfigFile()).Config.Labels["operators.operatorframework.io.index.configs.v1"]
	config := must(declcfg.LoadFS(t.Context(), os.DirFS(filepath.Join(unpack(t, catalog), configs))))
	model := must(declcfg.ConvertToModel(*config))
	if len(config.Bundles) != 3 || model["kiln"].Channels["fast"].Deprecation.Message != "use stable" {
		t.Fatalf("the catalog is not the one given: %+v", config)
	}
	for _, bundle := range config.Bundles {
		pulled := must(images.Pull(t.Context(), bundle.Image))
		must(0, validate.Image(pulled))
		parsed := must(opm.NewImageInput(image.SimpleReference(bundle.Image), unpack(t, pulled))).Bundle
		if parsed.Name != bundle.Name || parsed.Package != bundle.Package {
			t.Errorf("%s holds %s of package %s", bundle.Image, parsed.Name, parsed.Package)
		}
	}
}

func TestACatalogComesBackFromItsImage(t *testing.T) {
	patched := must(sample().WithCSVPatch("kiln", "1.0.0", []byte("spec: {minKubeVersion: 1.99.0}")))
	b := images.Builder{CSVMetadata: true}
	_, all := serve(t, &b, patched)
	loaded := must(images.Load(t.Context(), last(all)))
	b.CSVMetadata = false
	asLoaded := images.Builder{Existing: func(bundle *catalogs.Bundle) string { return bundle.Image }}
	if diff := cmp.Diff(written(b, patched), written(asLoaded, loaded)); diff != "" {
		t.Error(diff)
	}
	if got := must(must(loaded.Find("kiln", "1.0.0")).Manifests()).CSV.Spec.MinKubeVersion; got != "1.99.0" {
		t.Errorf("minKubeVersion is %q", got)
	}
}

func TestEqualInputGivesEqualDigestsAndAnEditMovesOnlyItsBundle(t *testing.T) {
	identities := func(c *catalogs.Catalog) (identities []string) {
		for _, image := range must(images.Builder{Repository: "registry.test"}.All("main", c)) {
			identities = append(identities, image.Reference+"@"+must(image.Digest()).String())
		}
		return identities
	}
	first := identities(sample())
	if diff := cmp.Diff(first, identities(sample())); diff != "" {
		t.Error(diff)
	}
	var moved []bool
	for i, identity := range identities(must(sample().WithNeverReady("kiln", "1.0.0"))) {
		reference, _, _ := strings.Cut(identity, "@")
		moved = append(moved, !strings.HasPrefix(first[i], reference))
	}
	if want := []bool{true, false, false, false, true}; !slices.Equal(moved, want) {
		t.Errorf("moved references: %v, want %v", moved, want)
	}
}

func TestACatalogImageOnABaseServesWithOpm(t *testing.T) {
	b := images.Builder{Base: must(mutate.ConfigFile(must(random.Image(64, 0)), &v1.ConfigFile{OS: "linux", Architecture: "arm64", RootFS: v1.RootFS{Type: "layers"}}))}
	b.Base = must(mutate.AppendLayers(b.Base, must(must(random.Image(64, 2)).Layers())...))
	_, all := serve(t, &b, sample())
	catalog := must(images.Pull(t.Context(), last(all)))
	must(0, validate.Image(catalog))
	config := must(catalog.ConfigFile()).Config
	if command := strings.Join(append(config.Entrypoint, config.Cmd...), " "); command != "/bin/opm serve /configs" || len(must(catalog.Layers())) != 3 {
		t.Errorf("the image runs %q, and has %d layers", command, len(must(catalog.Layers())))
	}
	if got := must(must(images.Pull(t.Context(), all[0].Reference)).ConfigFile()).Architecture; got != "arm64" {
		t.Errorf("a bundle image is for %s, but the base is for arm64", got)
	}
}

func TestACSVIsAdaptedToTheCluster(t *testing.T) {
	const trueOperator = `spec: {install: {spec: {deployments: [{name: kiln, spec: {selector: {}, template: {spec: {containers: [
  {name: manager, image: example.test/kiln:v1, command: [/manager], livenessProbe: {httpGet: {port: 8081}}}]}}}}]}}}`
	c := must(must(sample().WithCSVPatch("kiln", "1.0.0", []byte(trueOperator))).WithNeverReady("kiln", "1.0.0"))
	csvWith := func(b images.Builder) (csv v1alpha1.ClusterServiceVersion) {
		r, all := serve(t, &b, c)
		must(0, json.Unmarshal(must(r.Manifests(all[0].Reference))["000-kiln.v1.0.0.clusterserviceversion.json"], &csv))
		return csv
	}
	csv := csvWith(images.Builder{OperatorImage: "example.test/idle:v1", CSVAnnotations: func(catalog string, bundle *catalogs.Bundle) map[string]string {
		return map[string]string{"from": catalog + "/" + bundle.Package}
	}})
	deployment := csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec
	container := deployment.Template.Spec.Containers[0]
	if csv.Annotations["from"] != "main/kiln" {
		t.Errorf("annotations: %v", csv.Annotations)
	}
	if container.Image != "example.test/idle:v1" || container.Command != nil || container.LivenessProbe != nil {
		t.Errorf("the container is not a stand-in: %+v", container)
	}
	if *deployment.ProgressDeadlineSeconds != 5 || container.ReadinessProbe == nil {
		t.Errorf("the Deployment could become ready, or is slow to fail: %+v", deployment)
	}
	kept := csvWith(images.Builder{KeepOperators: true}).Spec.InstallStrategy.StrategySpec.DeploymentSpecs[0].Spec.Template.Spec.Containers[0]
	if kept.Image != "example.test/kiln:v1" || kept.Command == nil {
		t.Errorf("the true operator was not kept: %+v", kept)
	}
}

func TestAnInlineBundleStaysInline(t *testing.T) {
	object := must(json.Marshal([]byte("kind: ClusterServiceVersion\nmetadata: {name: kiln.v1}")))
	c := must(catalogs.FromContent([]byte(`{"schema": "olm.bundle", "package": "kiln", "name": "kiln.v1", "properties": [{"type": "olm.bundle.object", "value": {"data": ` + string(object) + `}}]}`)))
	b := images.Builder{Repository: "registry.test"}
	bundle := must(declcfg.LoadReader(strings.NewReader(written(b, c)))).Bundles[0]
	if bundle.Image != "" || !strings.Contains(bundle.CsvJSON, `"kiln.v1"`) || strings.Contains(bundle.CsvJSON, "apiVersion") || b.Bundles("main", c) != nil {
		t.Errorf("the bundle changed: %+v", bundle)
	}
}

func TestABundleIsBuiltOnlyWhenPulled(t *testing.T) {
	broken := must(catalogs.FromContent([]byte(`{"schema": "olm.bundle", "package": "kiln", "name": "kiln.v1", "image": "example.test/kiln", "properties": [{"type": "olm.gvk", "value": 1}]}`)))
	_, all := serve(t, &images.Builder{}, broken)
	if _, err := images.Pull(t.Context(), all[0].Reference); err == nil || !strings.Contains(err.Error(), "olm.gvk") {
		t.Errorf("pulling a bundle that cannot be built: %v", err)
	}
}

func TestTheRegistryRefusesPushesAndUnknownImages(t *testing.T) {
	_, all := serve(t, &images.Builder{}, sample())
	if err := images.Push(t.Context(), []images.Image{images.Builder{Repository: strings.Split(last(all), "/")[0]}.Operator()}); err == nil {
		t.Error("a push was taken")
	}
	if _, err := images.Load(t.Context(), last(all)+"x"); err == nil || !strings.Contains(err.Error(), "MANIFEST_UNKNOWN") {
		t.Errorf("an unknown tag: %v", err)
	}
	if _, err := images.Load(t.Context(), all[0].Reference); err == nil || !strings.Contains(err.Error(), "not a catalog image") {
		t.Errorf("a bundle image as a catalog: %v", err)
	}
}

func TestTheRegistrySpeaksTLS(t *testing.T) {
	authority := httptest.NewTLSServer(nil)
	defer authority.Close()
	r := new(images.Registry)
	host, stop, err := r.Listen(&tls.Certificate{Certificate: authority.TLS.Certificates[0].Certificate, PrivateKey: authority.TLS.Certificates[0].PrivateKey})
	must(0, err)
	defer func() { _ = stop() }()
	operator := images.Builder{Repository: host}.Operator()
	r.Add(operator)
	index := must(remote.Index(must(name.ParseReference(operator.Reference)), remote.WithTransport(authority.Client().Transport)))
	if err := validate.Index(index); err != nil {
		t.Error(err)
	}
}

func TestPushAndLoadUseDockerCredentials(t *testing.T) {
	store := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "tester" || password != "clay" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		store.ServeHTTP(w, r)
	}))
	defer server.Close()
	host, config := server.Listener.Addr().String(), filepath.Join(t.TempDir(), "config.json")
	t.Setenv("DOCKER_CONFIG", filepath.Dir(config))
	all := must(images.Builder{Repository: host}.All("main", sample()))

	must(0, os.WriteFile(config, []byte(`{}`), 0o600))
	if err := images.Push(t.Context(), all); err == nil || !strings.Contains(err.Error(), "401") {
		t.Fatalf("pushing with no credentials: %v", err)
	}
	must(0, os.WriteFile(config, []byte(`{"auths": {"`+host+`": {"username": "tester", "password": "clay"}}}`), 0o600))
	must(0, images.Push(t.Context(), all))
	bundle := must(must(images.Load(t.Context(), last(all))).Find("potter", "2.0.0"))
	must(0, validate.Image(must(images.Pull(t.Context(), bundle.Image))))
}

func TestALayoutNamesEveryImageAndOverwritesNothing(t *testing.T) {
	dir, all := t.TempDir(), must(images.Builder{Repository: "registry.test"}.All("main", sample()))
	must(0, images.WriteLayout(dir, all))
	index := must(layout.ImageIndexFromPath(dir))
	must(0, validate.Index(index))
	for i, descriptor := range must(index.IndexManifest()).Manifests {
		if descriptor.Annotations["org.opencontainers.image.ref.name"] != all[i].Reference || descriptor.Digest != must(all[i].Digest()) {
			t.Errorf("entry %d is %+v, want %s", i, descriptor, all[i].Reference)
		}
	}
	before := must(os.ReadFile(filepath.Join(dir, "index.json")))
	if images.WriteLayout(dir, all[:1]) == nil || !bytes.Equal(before, must(os.ReadFile(filepath.Join(dir, "index.json")))) {
		t.Error("a second layout was written over the first")
	}
}
