package catalogs_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/olmspec/olmspec/catalogs"
)

func requireWarning(t *testing.T, c *catalogs.Catalog, refused bool, want string) {
	t.Helper()
	warnings := c.Warnings()
	if len(warnings) != 1 || warnings[0].Refused != refused || !strings.Contains(filepath.ToSlash(warnings[0].String()), want) {
		t.Errorf("the warnings are %q, want one with %q", warnings, want)
	}
	if err := c.Validate(); (err != nil) != refused || c.ValidateModel() != nil {
		t.Errorf("%s: Validate gives %v, and ValidateModel %v", want, err, c.ValidateModel())
	}
}

// conformance/ has opm itself judge these kinds of file.
func TestWhatOnlyOpmCannotReadIsLoadedButNotCalledServable(t *testing.T) {
	inPackage := func(line string) string { return strings.Replace(kilnYAML, "---", line+"\n---", 1) }
	for want, text := range map[string]string{
		"c:1: this document is empty":                "# Copyright\n---\n" + kilnYAML,
		"c:27: this document is empty":               kilnYAML + "---\n\n",
		`c:4: "icon/base64data": illegal base64`:     inPackage("icon: {base64data: not base64!!}"),
		`c:4: "description" must be text`:            inPackage("description: 4.1"),
		`c:1: "package" must be text`:                inPackage("package:"),
		`c:1: the keys "Name" and "name"`:            inPackage("Name: kiln"),
		`"annotations/certified" must be text`:       kilnYAML + "  - {type: olm.csv.metadata, value: {annotations: {certified: false}}}",
		`"relatedImages/0/name" must be text`:        kilnYAML + "relatedImages: [{name: 1, image: example.test/a}]",
		`of type "olm.bundle.object": yaml`:          kilnYAML + "  - {type: olm.bundle.object, value: {data: YTogYjogYw==}}",
		`c:27: invalid schema "acme.example.com/v1"`: kilnYAML + "---\nschema: acme.example.com/v1",
		"c:1: after a byte order mark":               "\ufeff" + kilnJSON("\n", ""),
		"c: the file is in UTF-16":                   must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(kilnYAML)),
		"c: the file is compressed":                  gzipped(kilnYAML),
	} {
		requireWarning(t, load(t, files{"c": text}.write(t), ""), true, want)
	}
	requireWarning(t, must(catalogs.FromContent([]byte("# Note\n---\n"+kilnYAML))), true, "catalog: in its line 1: this document is empty")
	requireWarning(t, load(t, files{"c": kilnYAML, "a.md": "A", ".indexignore": "\ufeff*.md"}.write(t), ""), true, "a.md: opm reads this file")
}

func TestWhatAFileBasedCatalogSaysInVainIsNamed(t *testing.T) {
	for want, text := range map[string]string{
		`c:12: passed over: opm knows no field "entries/1/skip_range"`: strings.Replace(kilnYAML, "replaces: kiln.v1", "replaces: kiln.v1\n    skip_range: <2.0.0", 1),
		`c:26: passed over: opm knows no field "skips"`:                kilnYAML + "skips: [kiln.v0]",
		`did you mean "olm.deprecations"?`:                             kilnYAML + "---\n{schema: olm.deprecation, package: kiln}",
		`did you mean "olm.package.required"?`:                         kilnYAML + "  - {type: olm.package.requires, value: {}}",
		"c:27: passed over: this is a catalog template":                kilnYAML + "---\nSchema: olm.semver",
		"c:11: passed over: opm takes only the last value":             strings.Replace(kilnYAML, "  - name: kiln.v2", "  - name: kiln.v3\n    name: kiln.v2", 1),
		"c: there is no package here":                                  "schema: acme.note",
	} {
		requireWarning(t, must(catalogs.Read(strings.NewReader(text), "c")), false, want)
	}
}

func TestWhatLiesBesideOrInBundleFoldersInVainIsNamed(t *testing.T) {
	const csv, annotations = "1.0.0/manifests/kiln.clusterserviceversion.yaml", "1.0.0/metadata/annotations.yaml"
	const needsClay = "dependencies: [{type: olm.package, value: {packageName: clay, version: 1.0.0}}]"
	good := bundleFolder("1.0.0", "stable", "")
	for want, extra := range map[string]files{
		"catalog/a.yaml: passed over: this is a file-based":   {"catalog/a.yaml": kilnYAML, "catalog/b.json": kilnJSON("", " ")},
		"1.0.0/c.json: passed over: this is a file-based":     {"1.0.0/c.json": kilnJSON("", "")},
		"2/manifests/csv.yaml: passed over: this belongs":     {"2/manifests/csv.yaml": good[csv]},
		"2/annotations.yaml: passed over: this belongs":       {"2/annotations.yaml": good[annotations]},
		"2.tar.gz: passed over: an archive":                   {"2.tar.gz": ""},
		"dependencies.yaml: passed over: a bundle has":        {"1.0.0/dependencies.yaml": needsClay},
		"manifests/rbac: passed over":                         {"1.0.0/manifests/rbac/role.yaml": "kind: Role"},
		".role.yaml: passed over":                             {"1.0.0/manifests/.role.yaml": "kind: Role"},
		".DS_Store: passed over":                              {"1.0.0/manifests/.DS_Store": "\x00", "1.0.0/manifests/.gitkeep": ""},
		`role.txt: passed over: this manifest has no "kind"`:  {"1.0.0/manifests/role.txt": "a: b"},
		`not "dependancies"`:                                  {"1.0.0/metadata/dependencies.yaml": strings.Replace(needsClay, "dependencies", "dependancies", 1)},
		"more.yaml:1: passed over: opm takes":                 {"1.0.0/metadata/dependencies.yaml": needsClay, "1.0.0/metadata/more.yaml": needsClay},
		"dependencies.yaml:3: a real catalog would lack this": {"1.0.0/metadata/dependencies.yaml": "# Copyright\n---\n" + needsClay},
		"2/manifests/crd.yaml: passed over: this belongs":     {"2/manifests/crd.yaml": "kind: CustomResourceDefinition"},
		"crd.yaml: passed over: the file is empty":            {"1.0.0/manifests/crd.yaml": ""},
		`"skipRange" in the CSV's spec`:                       bundleFolder("1.0.0", "stable", "skipRange: <1.0.0"),
		`which gives ["stable" " fast"]`:                      bundleFolder("1.0.0", "stable, fast", ""),
		`did you mean "olm.package"?`:                         {"1.0.0/metadata/.dependencies.yaml": strings.Replace(needsClay, "olm.package", "olm.packge", 1)},
		"is in metadata/ too": {
			csv:                              strings.Replace(good[csv], "{name:", `{annotations: {olm.properties: '[{"type": "olm.maxOpenShiftVersion", "value": "4.20"}]'}, name:`, 1),
			"1.0.0/metadata/properties.yaml": `properties: [{type: olm.maxOpenShiftVersion, value: "4.20"}]`,
		},
		"gives another package": {csv: strings.Replace(good[csv], "{name:", `{annotations: {olm.properties: '[{"type": "olm.package", "value": {}}]'}, name:`, 1)},
	} {
		c := load(t, join(good, extra, files{"ci.yaml": "a: b", "config/manifests/bases/csv.yaml": good[csv]}).write(t), "")
		requireWarning(t, c, false, want)
		requireWarning(t, c.Only("kiln"), false, want)
		must(c.Packages()[0].Bundles[0].Manifests())
	}
	requireWarning(t, load(t, join(good, files{csv: "# Copyright\n---\n" + good[csv]}).write(t), ""), true, "clusterserviceversion.yaml:3: opm reads only the first")
	requireWarning(t, load(t, join(good, files{csv: strings.Replace(good[csv], "{name:", "{annotations: {certified: false}, name:", 1)}).write(t), ""), true, `certified" must be text`)
	for _, spec := range []string{"relatedImages: [{image: 'kiln:${TAG}'}]", "install: {spec: {deployments: [{spec: {template: {spec: {containers: [{image: IMAGE}]}}}}]}}"} {
		requireWarning(t, load(t, bundleFolder("1.0.0", "stable", spec).write(t), ""), true, "invalid image pull spec")
	}

	for want, target := range map[string]string{"2: passed over: a link to a folder": bundleFolder("2.0.0", "stable", "").write(t), "2: passed over: this link leads nowhere": "gone"} {
		dir := good.write(t)
		if err := os.Symlink(target, filepath.Join(dir, "2")); err != nil {
			t.Skip(err)
		}
		requireWarning(t, must(new(catalogs.Library).LoadOver(kiln(), dir)), false, want)
	}
}

func TestABundleTooLargeToSendIsNamedIfItHasNoImage(t *testing.T) {
	manifest := base64.StdEncoding.EncodeToString([]byte(`{"kind": "ConfigMap", "data": {"a": "` + strings.Repeat("a", 2<<20) + `"}}`))
	for image, want := range map[string]bool{"": true, "example.com/large": false} {
		blob := fmt.Sprintf(`{"schema": "olm.bundle", "package": "kiln", "name": "large", "image": %q, "properties": [{"type": "olm.bundle.object", "value": {"data": %q}}]}`, image, manifest)
		if warnings := must(catalogs.Read(strings.NewReader(blob), "c")).Warnings(); strings.Contains(fmt.Sprint(warnings), "gRPC's limit") != want {
			t.Errorf("with the image %q: %v", image, warnings)
		}
	}
}

func TestManyWarningsAreCounted(t *testing.T) {
	warnings := must(catalogs.Read(strings.NewReader(kilnYAML+strings.Repeat("---\n# Note\n", 23)), "c")).Warnings()
	if last := warnings[len(warnings)-1]; len(warnings) != 21 || !last.Refused || !regexp.MustCompile(`^c: and 3 more that opm refuses, at c:\d+, c:\d+ and c:\d+$`).MatchString(last.Err.Error()) {
		t.Errorf("%d warnings, the last being %s", len(warnings), last)
	}
}

func TestEveryFaultGoesOnAfterTheFirstOfAPackage(t *testing.T) {
	c := must(catalogs.FromContent([]byte(strings.NewReplacer("replaces: kiln.v1", "skipRange: ^1", "2.0.0", "v2").Replace(kilnYAML))))
	var every []string
	for _, fault := range c.EveryFault() {
		every = append(every, fault.Error())
	}
	for _, want := range []string{"invalid skipRange", "multiple channel heads", "error parsing version"} {
		if !slices.ContainsFunc(every, func(fault string) bool { return strings.Contains(fault, want) }) || len(every) != 3 {
			t.Errorf("want three faults, one with %q: %q", want, every)
		}
	}
	if first := fmt.Sprint(c.Validate()); first != every[0] {
		t.Errorf("Validate gives %s", first)
	}
}

func TestAGainedBundleJoinsInTheModeOfItsPackage(t *testing.T) {
	old := join(bundleFolder("1.0.0", "stable", ""), bundleFolder("1.1.0", "stable", ""), bundleFolder("1.2.0", "stable", "")).write(t)
	gained := func(mode catalogs.Mode) *catalogs.Catalog {
		return must(new(catalogs.Library).LoadOver(load(t, old, mode), bundleFolder("1.1.1", "stable", "").write(t)))
	}
	requireGraph(t, gained(catalogs.ModeSemver), "default stable", "stable: 1.0.0", "stable: 1.1.0 <1.0.0", "stable: 1.1.1 <1.1.0", "stable: 1.2.0 <1.1.1")
	requireGraph(t, gained(catalogs.ModeSemverSkipPatch), "default stable", "stable: 1.0.0", "stable: 1.1.0", "stable: 1.1.1 <1.0.0 ~1.1.0", "stable: 1.2.0 <1.1.1")
}

func TestAnEdgeInOtherLetterCaseIsNoEdge(t *testing.T) {
	const csv = "1.0.0/manifests/kiln.clusterserviceversion.yaml"
	tree := bundleFolder("1.0.0", "stable", "Replaces: kiln.v0.9.0, Skips: [kiln.v0.8.0]")
	tree[csv] = strings.Replace(tree[csv], "{name:", "{annotations: {olm.skiprange: <1.0.0}, name:", 1)
	c := load(t, tree.write(t), "")
	if requireGraph(t, c, "default stable", "stable: 1.0.0"); len(c.Warnings()) != 3 {
		t.Errorf("the warnings are %q, want three", c.Warnings())
	}
}
