package catalogs_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/olmspec/olmspec/catalogs"
)

// bundleFolder has a CSV whose spec has further fields. The first channel is declared the default.
func bundleFolder(version, channels, spec string) files {
	first, _, _ := strings.Cut(channels, ",")
	return files{
		version + "/manifests/kiln.clusterserviceversion.yaml": fmt.Sprintf(
			"apiVersion: operators.coreos.com/v1alpha1\nkind: ClusterServiceVersion\nmetadata: {name: kiln.v%s}\nspec: {version: %[1]s, %s}", version, spec),
		version + "/metadata/annotations.yaml": fmt.Sprintf(`annotations:
  operators.operatorframework.io.bundle.package.v1: kiln
  operators.operatorframework.io.bundle.channels.v1: %s
  operators.operatorframework.io.bundle.channel.default.v1: %s`, channels, first),
	}
}

func join(parts ...files) files {
	all := files{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

func TestEachModeMakesItsOwnGraph(t *testing.T) {
	dir := join(
		bundleFolder("1.0.0", "stable", "replaces: kiln.v0.9.0"),
		bundleFolder("1.1.0", "stable", ""),
		bundleFolder("1.1.2", "stable", "replaces: kiln.v1.0.0, skips: [kiln.v1.1.0]"),
		bundleFolder("1.1.10", "fast,stable", "replaces: kiln.v1.1.2"),
		files{"ci.yaml": "reviewers: []", "1.0.0/manifests/README.md": "Not a manifest."},
	).write(t)
	requireGraph(t, load(t, dir, ""), "default fast",
		"fast: 1.1.0", "fast: 1.0.0 <0.9.0", "fast: 1.1.2 <1.0.0 ~1.1.0", "fast: 1.1.10 <1.1.2",
		"stable: 1.1.0", "stable: 1.0.0 <0.9.0", "stable: 1.1.2 <1.0.0 ~1.1.0", "stable: 1.1.10 <1.1.2")
	requireGraph(t, load(t, dir, catalogs.ModeSemver), "default fast",
		"fast: 1.1.10", "stable: 1.0.0", "stable: 1.1.0 <1.0.0", "stable: 1.1.2 <1.1.0", "stable: 1.1.10 <1.1.2")
	requireGraph(t, load(t, dir, catalogs.ModeSemverSkipPatch), "default fast",
		"fast: 1.1.10", "stable: 1.0.0", "stable: 1.1.0", "stable: 1.1.2", "stable: 1.1.10 <1.0.0 ~1.1.0,1.1.2")
	_, err := new(catalogs.Library).Load(dir, "semvar")
	requireError(t, err, `did you mean "semver"?`)
}

func TestAnUnpushedBundleJoinsTheCatalogThatItReplacesABundleOf(t *testing.T) {
	dir := filepath.Join(bundleFolder("2.0.0", "fast,stable", "replaces: kiln.v1.0.0").write(t), "2.0.0")
	requireGraph(t, must(new(catalogs.Library).LoadOver(kiln(), dir)), "default stable",
		"fast: 1.0.0", "fast: 2.0.0 <1.0.0", "stable: 1.0.0", "stable: 2.0.0 <1.0.0")
}

func TestStatedPropertiesAreThoseThatOpmRenders(t *testing.T) {
	dir := join(bundleFolder("1.0.0", "stable", "customresourcedefinitions: {required: [{name: lumps.clay.example.com, version: v1, kind: Lump}]}"), files{
		"1.0.0/metadata/properties.yaml": "properties: [{type: olm.label, value: {label: hot}}, {type: olm.maxOpenShiftVersion, value: '4.20'}]",
		"1.0.0/metadata/dependencies.yaml": `dependencies:
  - {type: olm.gvk, value: {group: clay.example.com, version: v1, kind: Lump}}
  - {type: olm.package, value: {packageName: wheel, version: ">=1.0.0 <2.0.0"}}
  - {type: olm.constraint, value: {cel: {rule: "true"}}}`,
	}).write(t)
	requireRenderedProperties(t, load(t, dir, ""), []string{filepath.Join(dir, "1.0.0")})
}

func TestAManifestWithEmptyMetadataCanBeGivenANamespace(t *testing.T) {
	tree := join(bundleFolder("1.0.0", "stable", ""), files{"1.0.0/manifests/settings.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata:\n"})
	settings := must(must(load(t, tree.write(t), "").Find("kiln", "1.0.0")).Manifests()).Others[0].DeepCopy()
	if settings.SetNamespace("main"); settings.GetNamespace() != "main" {
		t.Errorf("no namespace in %v", settings.Object)
	}
}

func TestABadBundleFolderNamesItsFileAndCause(t *testing.T) {
	const csv, annotations = "1.0.0/manifests/kiln.clusterserviceversion.yaml", "1.0.0/metadata/annotations.yaml"
	good := bundleFolder("1.0.0", "stable", "")
	for want, tree := range map[string]files{
		"annotations.yaml: a bundle folder needs this file": {csv: good[csv]},
		"metadata/annotations.yaml: a bundle folder needs":  {csv: good[csv], "1.0.0/metadata/annotations.yml": good[annotations]},
		"annotations.yaml:1: the annotation operators":      join(good, files{annotations: strings.Replace(good[annotations], "package.v1", "pkg.v1", 1), "1.0.0/metadata/properties.yaml": "properties: []"}),
		"annotations.yaml:3: ":                              join(good, files{annotations: strings.Replace(good[annotations], "stable", "4.10", 1)}),
		"more.txt:3: opm and OLM v0 read only the first":    join(good, files{"1.0.0/manifests/more.txt": "kind: ConfigMap\n---\nkind: Pod"}),
		"manifests: no csv in bundle":                       join(good, files{csv: "kind: ConfigMap"}),
		"a bundle has one CSV":                              join(good, files{"1.0.0/manifests/other.yaml": good[csv]}),
		"crd.yaml:1: invalid YAML":                          join(good, files{"1.0.0/manifests/crd.yaml": "a: b: c"}),
		"two.yaml:3: opm and OLM v0 read only the first":    join(good, files{"1.0.0/manifests/two.yaml": "kind: A\n---\nkind: B"}),
		`dependency 1, of type "olm.package"`:               join(good, files{"1.0.0/metadata/dependencies.yaml": "dependencies: [{type: olm.package, value: {packageName: a}}]"}),
		`spec.version: bad version "v1"`:                    bundleFolder("v1", "stable", ""),
		"the bundle has no such CRD":                        bundleFolder("1.0.0", "stable", "customresourcedefinitions: {owned: [{name: as.b.c, version: v1, kind: A}]}"),
		`channel "stable": add prunes bundle kiln.v1.0.0`:   join(good, bundleFolder("2.0.0", "stable", "")),
		"cycle detected":                                    bundleFolder("1.0.0", "stable", "replaces: kiln.v1.0.0"),
		"is also in":                                        join(good, files{"copy/" + csv: good[csv], "copy/" + annotations: good[annotations]}),
		"unable to determine default channel":               join(good, files{annotations: strings.Replace(good[annotations], "stable", "a,b", 1)}),
	} {
		_, err := new(catalogs.Library).Load(tree.write(t), "")
		requireError(t, err, want)
	}
}

func FuzzBundleFolder(f *testing.F) {
	good := bundleFolder("1.0.0", "stable,fast", "skips: [a], release: 1")
	f.Add(good["1.0.0/manifests/kiln.clusterserviceversion.yaml"], good["1.0.0/metadata/annotations.yaml"], "dependencies: [{type: olm.gvk, value: {}}]")
	f.Fuzz(func(_ *testing.T, csv, annotations, dependencies string) {
		c, err := catalogs.ReadFS(fstest.MapFS{
			"manifests/csv.yaml":         {Data: []byte(csv)},
			"metadata/annotations.yaml":  {Data: []byte(annotations)},
			"metadata/dependencies.yaml": {Data: []byte(dependencies)},
		}, "bundle")
		if err == nil {
			_ = c.Validate()
			_, _ = c.Packages()[0].Bundles[0].Manifests()
		}
	})
}

func TestARebuildTakesThePlaceOfItsOriginal(t *testing.T) {
	rebuild := func(build string) files {
		f := bundleFolder("1.1.0+"+build, "stable", "replaces: kiln.v1.0.0")
		for name, text := range f {
			f[name] = strings.Replace(text, "name: kiln.v1.1.0+", "annotations: {olm.substitutesFor: kiln.v1.1.0}, name: kiln.v1.1.0-r", 1)
		}
		return f
	}
	original := join(bundleFolder("1.0.0", "stable", ""), bundleFolder("1.1.0", "stable", "replaces: kiln.v1.0.0"))
	requireGraph(t, load(t, join(original, rebuild("1")).write(t), ""), "default stable",
		"stable: 1.1.0 <1.0.0", "stable: 1.0.0", "stable: 1.1.0-r1 <1.0.0 ~1.1.0")
	requireGraph(t, load(t, join(original, rebuild("1"), rebuild("2"), bundleFolder("1.2.0", "stable", "replaces: kiln.v1.1.0")).write(t), ""), "default stable",
		"stable: 1.1.0-r1 <1.0.0 ~1.1.0", "stable: 1.1.0 <1.0.0", "stable: 1.0.0", "stable: 1.1.0-r2 <1.0.0 ~1.1.0,1.1.0-r1", "stable: 1.2.0 <1.1.0-r2")
}
