package imageset

import (
	"strings"
	"testing"
)

const header = "kind: ImageSetConfiguration\nmirror:\n  operators:\n  - catalog: example.com/shop:v1\n"

func parse(t *testing.T, text string) *Config {
	t.Helper()
	config, err := Parse("isc.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestAFaultHasItsFileLineAndCause(t *testing.T) {
	const lathe = header + "    packages:\n    - name: lathe\n"
	for text, want := range map[string]string{
		"":                                               "isc.yaml: there is no ImageSetConfiguration here",
		"```yaml\n":                                      "isc.yaml:1: found character",
		"a: b\nkind: Subscription":                       `isc.yaml:2: this is no ImageSetConfiguration: its kind is "Subscription"`,
		"kind: ImageSetConfiguration":                    `isc.yaml:1: it has no "mirror"`,
		header + "storageConfig:\n  local: a":            `isc.yaml:5: oc-mirror knows no key "storageConfig"`,
		header + "    full: 'true'":                      "isc.yaml:5: full must be true or false",
		header + "    packages:\n      name: a":          "isc.yaml:6: packages must be a list",
		header + "    packages: [lathe]":                 "isc.yaml:5: a package must be a mapping",
		header + "  - catalog: example.com/shop:v1":      `isc.yaml:5: catalog "example.com/shop:v1" is listed twice`,
		header + "  blockedImages: [{name: '('}]":        "isc.yaml:5: a blocked image: error parsing regexp",
		lathe + "      chanels:\n      - name: a":        `isc.yaml:7: oc-mirror knows no key "chanels" in a package; did you mean "channels"?`,
		lathe + "      name: mill":                       `isc.yaml:7: mapping key "name" already defined`,
		lathe + "      minVersion: 1.10":                 "isc.yaml:7: minVersion must be text: put 1.10 in quotes",
		lathe + "      maxVersion: latest":               `isc.yaml:7: maxVersion "latest" is no version`,
		lathe + "      a: b: c":                          "isc.yaml:7: mapping values are not allowed",
		lathe + "    - name: lathe":                      `isc.yaml:7: package "lathe" is listed twice`,
		lathe + "    - minVersion: 1.0.0":                "isc.yaml:7: this item has no name",
		lathe + "      channels: [{name: a}, {name: a}]": `isc.yaml:7: channel "a" is listed twice`,
		lathe + "      minVersion: v1\n      channels: [{name: a, maxVersion: v2}]": `isc.yaml:8: package "lathe" and its channel "a" both have`,
	} {
		if _, err := Parse("isc.yaml", text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAnchorsAndLetterCaseAreReadAsOcMirrorDoes(t *testing.T) {
	config := parse(t, header+"    full: no\n    packages:\n    - &first {name: lathe, MINVERSION: '1.2'}\n    - {<<: *first, name: mill}\n")
	if got := config.Mirrors[0].Packages[1]; !got.same(Package{Name: "mill", Range: Range{Min: "1.2"}}) {
		t.Errorf("got %+v", got)
	}
}

func TestWhatIsPassedOverIsNoted(t *testing.T) {
	config := parse(t, "apiVersion: mirror.openshift.io/v1alpha2\nstorageConfig: {}\n"+header+"    packages: [{name: a, minBundle: b}]\n---\nmore: true\n")
	for _, want := range []string{"oc-mirror v1, which filters differently", "minBundle in line 7", "all but the first document"} {
		if !strings.Contains(strings.Join(config.Notes, "\n"), want) {
			t.Errorf("%q lacks %q", config.Notes, want)
		}
	}
}
