package catalogs_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/klauspost/compress/gzip"
	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"github.com/operator-framework/operator-registry/pkg/image"
	"github.com/operator-framework/operator-registry/pkg/registry"
	"github.com/sirupsen/logrus"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/testenv"
)

// outline is all that OLM reads of a catalog, as lines by package, schema and name.
type outline map[string][]string

func (o outline) addEntry(pkg, channel string, e catalogs.Entry) {
	key := pkg + " channel " + channel
	o[key] = append(append(o[key], e.Name, e.Replaces, e.SkipRange), e.Skips...)
}

func (o outline) addProperty(pkg, bundle, propertyType string, value []byte) {
	if key := pkg + " bundle " + bundle; propertyType != "olm.csv.metadata" && propertyType != "olm.bundle.object" {
		o[key] = append(o[key], propertyType+" "+string(value))
	}
}

func outlineOf(c *catalogs.Catalog) outline {
	o := outline{}
	for _, p := range c.Packages() {
		o[p.Name] = []string{p.DefaultChannel}
		for _, channel := range p.Channels {
			for _, entry := range channel.Entries {
				o.addEntry(p.Name, channel.Name, entry)
			}
		}
		for _, bundle := range p.Bundles {
			o[p.Name+" image "+bundle.Name] = []string{bundle.Image}
			for _, property := range bundle.Properties {
				o.addProperty(p.Name, bundle.Name, property.Type, property.Value)
			}
		}
		for _, d := range p.Deprecations {
			o[p.Name+" deprecates "+string(d.Schema)+" "+d.Name] = []string{d.Message}
		}
	}
	return o
}

func outlineOfConfig(config *declcfg.DeclarativeConfig) outline {
	o := outline{}
	for _, p := range config.Packages {
		o[p.Name] = []string{p.DefaultChannel}
	}
	for _, channel := range config.Channels {
		for _, entry := range channel.Entries {
			o.addEntry(channel.Package, channel.Name, catalogs.Entry(entry))
		}
	}
	for _, bundle := range config.Bundles {
		o[bundle.Package+" image "+bundle.Name] = []string{bundle.Image}
		for _, property := range bundle.Properties {
			o.addProperty(bundle.Package, bundle.Name, property.Type, property.Value)
		}
	}
	for _, deprecation := range config.Deprecations {
		for _, d := range deprecation.Entries {
			o[deprecation.Package+" deprecates "+d.Reference.Schema+" "+d.Reference.Name] = []string{d.Message}
		}
	}
	return o
}

func requireSame(t *testing.T, want, got outline) {
	t.Helper()
	if !maps.EqualFunc(want, got, slices.Equal) {
		t.Fatalf("catalogs differ (-want +got):\n%s", cmp.Diff(want, got))
	}
}

func load(tb testing.TB, path string, mode catalogs.Mode) *catalogs.Catalog {
	tb.Helper()
	c, err := new(catalogs.Library).Load(path, mode)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

// loadUpstream reads and checks a catalog as `opm validate` does.
func loadUpstream(tb testing.TB, path string) *declcfg.DeclarativeConfig {
	tb.Helper()
	read := func() (*declcfg.DeclarativeConfig, error) {
		if filepath.Ext(path) != ".gz" {
			return declcfg.LoadFS(tb.Context(), os.DirFS(path))
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		text, err := gzip.NewReader(file)
		if err != nil {
			return nil, err
		}
		return declcfg.LoadReader(text)
	}
	config, err := read()
	if err == nil {
		_, err = declcfg.ConvertToModel(*config)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return config
}

func TestRealCatalogsReadAsUpstreamReadsThem(t *testing.T) {
	for name, path := range map[string]func(testing.TB, string) string{
		"community-slim.json.gz": testenv.Shared,
		"community-v4.22.tar.gz": testenv.SharedTree,
	} {
		t.Run(name, func(t *testing.T) {
			path := path(t, "catalogs/"+name)
			c := load(t, path, "")
			if err := c.Validate(); err != nil {
				t.Fatal(err)
			}
			requireSame(t, outlineOfConfig(loadUpstream(t, path)), outlineOf(c))
			requireManifests(t, c)
		})
	}
}

func requireManifests(t *testing.T, c *catalogs.Catalog) {
	t.Helper()
	for _, p := range c.Packages() {
		for _, bundle := range p.Bundles {
			if m, err := bundle.Manifests(); err != nil || m.CSV.Name != bundle.Name {
				t.Fatalf("%s has no CSV of its name: %v", bundle.Name, err)
			}
		}
	}
}

func TestTheFullCatalogIsTheSlimOneWithInstallModes(t *testing.T) {
	full := load(t, testenv.Shared(t, "catalogs/community-full.json.gz"), "")
	if err := full.Validate(); err != nil {
		t.Fatal(err)
	}
	requireSame(t, outlineOf(load(t, testenv.Shared(t, "catalogs/community-slim.json.gz"), "")), outlineOf(full))
	m := manifestsOf(t, full, "eclipse-che", "7.41.2")
	for _, mode := range m.CSV.Spec.InstallModes {
		if mode.Type == "AllNamespaces" && mode.Supported {
			t.Error("eclipse-che 7.41.2 supports all namespaces, but its metadata says that it does not")
		}
	}
	if !m.Synthesized {
		t.Error("manifests made from metadata are not marked as synthesized")
	}
}

func manifestsOf(t *testing.T, c *catalogs.Catalog, pkg, version string) *catalogs.Manifests {
	t.Helper()
	bundle, err := c.Find(pkg, version)
	if err != nil {
		t.Fatal(err)
	}
	m, err := bundle.Manifests()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestRealBundleFoldersHaveThePropertiesThatOpmRenders(t *testing.T) {
	root := testenv.SharedTree(t, "catalogs/community-bundles.tar.gz")
	dirs, _ := filepath.Glob(filepath.Join(root, "*", "*", "*"))
	if len(dirs) != 14 {
		t.Fatalf("found %d bundle folders, want 14", len(dirs))
	}
	requireRenderedProperties(t, load(t, root, ""), dirs)
}

func requireRenderedProperties(t *testing.T, c *catalogs.Catalog, dirs []string) {
	t.Helper()
	logrus.SetLevel(logrus.ErrorLevel)
	if err := c.Validate(); err != nil {
		t.Fatal(err)
	}
	requireManifests(t, c)
	for _, dir := range dirs {
		input, err := registry.NewImageInput(image.SimpleReference("example.test/bundle:v1"), dir)
		if err != nil {
			t.Fatal(err)
		}
		objects, properties, err := registry.ObjectsAndPropertiesFromBundle(input.Bundle)
		if err != nil {
			t.Fatal(err)
		}
		var want []catalogs.Property
		for _, property := range properties {
			if property.Type != "olm.bundle.object" {
				want = append(want, catalogs.Property(property))
			}
		}
		decoded := cmpopts.AcyclicTransformer("json", func(text json.RawMessage) (value any) {
			_ = json.Unmarshal(text, &value)
			return value
		})
		bundle := c.Package(input.Bundle.Package).Bundle(input.Bundle.Name)
		if diff := cmp.Diff(want, bundle.Properties, decoded); diff != "" {
			t.Errorf("%s (-opm +ours):\n%s", dir, diff)
		}
		if m, _ := bundle.Manifests(); 1+len(m.CRDs)+len(m.Others) != len(objects) {
			t.Errorf("%s: %d CRDs and %d others beside the CSV, but opm finds %d objects", dir, len(m.CRDs), len(m.Others), len(objects))
		}
	}
}

func TestRealTemplatesAreRefusedWithTheCommandThatRendersThem(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.SharedTree(t, "catalogs/community-templates.tar.gz"), "*", "*", "*", "*.yaml"))
	if len(files) == 0 {
		t.Fatal("found no templates")
	}
	for _, file := range files {
		_, err := new(catalogs.Library).Load(file, "")
		requireError(t, err, file+":", "opm alpha render-template")
	}
}

// BenchmarkLoad reads and validates the 119 MB community catalog, beside the code that `opm validate` runs.
func BenchmarkLoad(b *testing.B) {
	path := testenv.Shared(b, "catalogs/community-full.json.gz")
	b.Run("olmspec", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if err := load(b, path, "").Validate(); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("declcfg", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			loadUpstream(b, path)
		}
	})
}
