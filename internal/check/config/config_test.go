package config

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
)

const schemaFile = "../../../docs/olmspec.schema.json"

var someKinds = []string{"stranded", "dropped", "wider-permissions", "released-bundle-changed"}

// read reads a text as the olmspec.yaml of a folder that has the other folders.
func read(t *testing.T, text string, folders ...string) (Config, error) {
	t.Helper()
	dir := t.TempDir()
	for _, folder := range folders {
		if err := os.MkdirAll(filepath.Join(dir, folder), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "olmspec.yaml"), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(dir, someKinds)
}

func fitsSchema(t *testing.T, text string) error {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	converted, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(converted))
	if err != nil {
		t.Fatal(err)
	}
	return schema.Validate(value)
}

func TestTheManualsExampleIsReadAndFitsTheSchema(t *testing.T) {
	page, err := os.ReadFile("../../../docs/check.md")
	if err != nil {
		t.Fatal(err)
	}
	text := regexp.MustCompile("(?s)```yaml\n(# yaml-language-server.*?)```").FindStringSubmatch(string(page))[1]
	if err := fitsSchema(t, text); err != nil {
		t.Error(err)
	}
	for name, saved := range map[string]string{"clean": text, "from Windows": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), "in markers": "---\n" + text + "---\n"} {
		c, err := read(t, saved, "catalogs", "releases", "test/olm", "vendor/catalog")
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if len(c.Sources) != 2 || c.Sources[1].Mode != "semver" || c.Platforms[0].String() != "openshift:4.20" || len(c.Switches) != 1 ||
			c.Severities["released-bundle-changed"] != Off || len(c.Exceptions) != 2 || c.Features[0] != "test/olm" {
			t.Errorf("%s: read as %+v", name, c)
		}
	}
}

func TestTheSchemaHasTheFieldsThatAreRead(t *testing.T) {
	type object struct{ Properties map[string]json.RawMessage }
	var schema struct {
		object
		Definitions map[string]object
	}
	text, err := os.ReadFile(schemaFile)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	schema.Definitions["file"] = schema.object
	r := new(reader)
	for name, known := range map[string]fields{"file": r.configFields(nil), "source": r.sourceFields(nil, nil), "exception": r.exceptionFields(nil)} {
		if got, want := slices.Sorted(maps.Keys(schema.Definitions[name].Properties)), slices.Sorted(maps.Keys(known)); !slices.Equal(got, want) {
			t.Errorf("the schema's %s has %v, want %v", name, got, want)
		}
	}
}

func TestFaultsHaveTheirLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"olm: v0\nplatform: openshift:4.21":                   `:2: unknown setting "platform"; did you mean "platforms"?`,
		"platforms:\n- 4.20":                                  `:2: platform "4.20" is not kubernetes:VERSION or openshift:VERSION`,
		"platforms:\n- openshift: 4.20":                       ":2: this has to be one value",
		"olm: [v0, v2]":                                       `:1: unknown OLM API "v2"`,
		"olm: v0\n\nolm: v1":                                  `:3: "olm" is already on line 1`,
		"olm: v0\n---\nolm: v1":                               ":2: a second document",
		"olm: v0\n\tfeatures: []":                             ":2: this is not YAML",
		"- olm":                                               `:1: this has to be lines of the form "NAME: VALUE"`,
		"sources: [catalog]":                                  `:1: there is no file or folder "catalog"`,
		"sources: [../elsewhere]":                             `:1: "../elsewhere" is not a path inside the repository`,
		"sources:\n- mode: semver":                            `:2: a source needs a "path"`,
		"switches: [stable]":                                  `:1: the switch "stable" is not of the form`,
		"severities:\n  strandd: warning":                     `:2: unknown kind "strandd"; did you mean "stranded"?`,
		"severities:\n  stranded: fatal":                      `:2: unknown severity "fatal"`,
		"exceptions:\n- channel: beta":                        `:2: an exception needs a "reason"`,
		"exceptions:\n- reason: tired":                        ":2: this exception would accept everything",
		"exceptions:\n- reason: old\n  channel:":              ":3: the value is missing",
		"exceptions:\n- reason: old\n  versions: before 1.2":  `:3: "before 1.2" is no range of versions`,
		"exceptions:\n- reason: old\n  package: '[a'\nolm: x": ":4: unknown OLM API",
		"sources: &a [*a]":                                    ":1: the aliases expand too far",
	} {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), "olmspec.yaml"+want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestAFileWithNoSettingsIsTheDefault(t *testing.T) {
	for _, text := range []string{"", "# Nothing yet.\n", "exceptions:\nseverities:\nfeatures:\n"} {
		if c, err := read(t, text); err != nil || c.Features != nil || fitsSchema(t, text) != nil {
			t.Errorf("%q gives %+v, %v", text, c, err)
		}
	}
}

func TestAnExceptionAcceptsOnlyWhatFitsAllOfIt(t *testing.T) {
	c, err := read(t, `exceptions: [{kind: stranded, package: "lo*", channel: "stable-*", versions: "<1.4.0", platform: "openshift:4.20", olm: v0, reason: old}]`)
	if err != nil {
		t.Fatal(err)
	}
	on, _ := platform.Parse("openshift:4.20")
	fitting := Subject{Kind: "stranded", Package: "loom", Channel: "stable-1", Version: "1.3.0-rc.1", Platform: on, OLM: cluster.V0}
	if !c.Exceptions[0].Accepts(fitting) {
		t.Error("what fits is not accepted")
	}
	for _, spoil := range []func(*Subject){
		func(s *Subject) { s.Kind = "dropped" }, func(s *Subject) { s.Package = "kiln" }, func(s *Subject) { s.Channel = "stable" },
		func(s *Subject) { s.Version = "1.4.0" }, func(s *Subject) { s.Version = "" }, func(s *Subject) { s.OLM = cluster.V1 },
		func(s *Subject) { s.Platform = platform.Platform{} },
	} {
		subject := fitting
		if spoil(&subject); c.Exceptions[0].Accepts(subject) {
			t.Errorf("%+v is accepted", subject)
		}
	}
}
