package catalogs_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/operator-framework/operator-registry/alpha/declcfg"
	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/catalogs"
)

const kilnYAML = `schema: olm.package
name: kiln
defaultChannel: stable
---
schema: olm.channel
package: kiln
name: stable
entries:
  - name: kiln.v1
  - name: kiln.v2
    replaces: kiln.v1
---
schema: olm.bundle
package: kiln
name: kiln.v1
image: example.test/kiln:v1
properties:
  - {type: olm.package, value: {packageName: kiln, version: 1.0.0}}
---
schema: olm.bundle
package: kiln
name: kiln.v2
image: example.test/kiln:v2
properties:
  - {type: olm.package, value: {packageName: kiln, version: 2.0.0}}
`

func opmValidate(text string) error {
	config, err := declcfg.LoadReader(strings.NewReader(text))
	if err == nil {
		_, err = declcfg.ConvertToModel(*config)
	}
	return err
}

func TestWhatOpmRefusesIsRefusedWithItsCause(t *testing.T) {
	swap := func(from, to string) string { return strings.ReplaceAll(kilnYAML, from, to) }
	deprecating := func(entries string) string {
		return kilnYAML + "---\n{schema: olm.deprecations, package: kiln, entries: [" + entries + "]}\n"
	}
	const wholePackage = "{reference: {schema: olm.package}, message: old}"
	for cause, text := range map[string]string{
		`invalid package "kiln": invalid channel "stable": multiple channel heads found in graph: kiln.v1, kiln.v2`: swap("replaces: kiln.v1", "skipRange: <2.0.0"),

		"no channel head":                      swap("- name: kiln.v1", "- {name: kiln.v1, replaces: kiln.v2}"),
		"default channel must be set":          swap("defaultChannel: stable", ""),
		`does not exist; did you mean`:         swap("defaultChannel: stable", "defaultChannel: stabel"),
		`invalid package name "Kiln"`:          swap(": kiln\n", ": Kiln\n"),
		"no olm.package blob":                  swap("schema: olm.package\n", "schema: other\n"),
		`duplicate package "kiln"`:             kilnYAML + "---\n{schema: olm.package, name: kiln}",
		`duplicate channel "stable"`:           kilnYAML + "---\n{schema: olm.channel, package: kiln, name: stable}",
		`duplicate bundle "kiln.v1"`:           swap("name: kiln.v2\nimage", "name: kiln.v1\nimage"),
		"package name must be set":             kilnYAML + "---\n{schema: olm.bundle, name: stray}",
		"at least one bundle":                  kilnYAML + "---\n{schema: olm.channel, package: kiln, name: fast}",
		`duplicate entry "kiln.v1"`:            swap("entries:", "entries:\n  - name: kiln.v1"),
		"no olm.bundle blobs":                  swap("entries:", "entries:\n  - name: kiln.v0"),
		"not found in any channel":             swap("  - name: kiln.v1\n", ""),
		"duplicate versions":                   swap("2.0.0", "1.0.0"),
		`error parsing version "v2.0.0"`:       swap("2.0.0", "v2.0.0"),
		"does not match":                       swap("packageName: kiln", "packageName: oven"),
		"exactly 1":                            swap("type: olm.package", "type: other"),
		"invalid skipRange":                    swap("replaces: kiln.v1", "replaces: kiln.v1\n    skipRange: ^1.0.0"),
		"skip[0] is empty":                     swap("replaces: kiln.v1", "replaces: kiln.v1\n    skips: ['']"),
		"bundle image must be set":             swap("image: example.test/kiln:v2", ""),
		`pull spec "example.test/Kiln:v2"`:     swap("kiln:v2", "Kiln:v2"),
		`pull spec "a b"`:                      kilnYAML + "relatedImages: [{image: a b}]",
		`of type "olm.gvk"`:                    kilnYAML + "  - {type: olm.gvk, value: {version: 1}}",
		`of type "olm.bundle.object"`:          kilnYAML + "  - {type: olm.bundle.object, value: {data: '!'}}",
		`of type "olm.csv.metadata"`:           kilnYAML + "  - {type: olm.csv.metadata, value: {installModes: 1}}",
		"has no value":                         kilnYAML + "  - {type: hue}",
		`normalized name "kiln-v2.0.0-1"`:      swap("version: 2.0.0", "version: 2.0.0, release: '1'"),
		"build metadata in version":            swap("version: 2.0.0", "version: 2.0.0+b, release: '1'"),
		"invalid release":                      swap("version: 2.0.0", "version: 2.0.0, release: '01'"),
		"message must be set":                  deprecating("{reference: {schema: olm.package}}"),
		"duplicate deprecation entry":          deprecating(wholePackage + "," + wholePackage),
		`has no bundle "kiln.v3"`:              deprecating("{reference: {schema: olm.bundle, name: kiln.v3}, message: old}"),
		"must be empty for deprecated package": deprecating("{reference: {schema: olm.package, name: kiln}, message: old}"),
	} {
		t.Run(cause, func(t *testing.T) {
			if opmValidate(text) == nil {
				t.Error("opm accepts it")
			}
			requireError(t, must(catalogs.FromContent([]byte(text))).Validate(), cause)
		})
	}
}

func TestGeneratedGraphsAreRefusedExactlyWhenOpmRefusesThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 5).Draw(t, "size")
		var entries, bundles []string
		for i := 1; i <= size; i++ {
			replaces, skips := i-1, ""
			if rapid.IntRange(0, 3).Draw(t, "odd edge") == 0 {
				replaces = rapid.IntRange(0, size).Draw(t, "replaces")
			}
			if rapid.IntRange(0, 2).Draw(t, "has skips") == 0 {
				skips = fmt.Sprintf(`"v%d"`, rapid.IntRange(0, size).Draw(t, "skips"))
			}
			entries = append(entries, fmt.Sprintf(`{"name": "v%d", "replaces": "v%d", "skips": [%s]}`, i, replaces, skips))
			bundles = append(bundles, fmt.Sprintf(`{"schema": "olm.bundle", "package": "p", "name": "v%d", "image": "p",
				"properties": [{"type": "olm.package", "value": {"packageName": "p", "version": "%[1]d.0.0"}}]}`, i))
		}
		text := `{"schema": "olm.package", "name": "p", "defaultChannel": "c"}
			{"schema": "olm.channel", "package": "p", "name": "c", "entries": [` + strings.Join(entries, ",") + "]}" + strings.Join(bundles, "")
		ours, theirs := must(catalogs.FromContent([]byte(text))).Validate(), opmValidate(text)
		if (ours == nil) != (theirs == nil) || ours != nil && !strings.Contains(theirs.Error(), strings.SplitN(ours.Error(), ": ", 3)[2]) {
			t.Fatalf("ours: %v\nopm: %v", ours, theirs)
		}
	})
}

func TestOfTwoBlobsWithOneNameTheLastIsKept(t *testing.T) {
	c := must(catalogs.FromContent([]byte(kilnYAML + "---\n{schema: olm.channel, package: kiln, name: stable, entries: [{name: kiln.v1}]}")))
	if got := graph(c.Package("kiln")); got != "default stable\nstable: 1" {
		t.Error(got)
	}
}
