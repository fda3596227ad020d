package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/manifest"
)

func TestNoObjectIsDroppedInSilence(t *testing.T) {
	asYAML := func(name string) string { return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n" }
	asJSON := func(name string) string {
		return `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "` + name + `"}}` + "\n"
	}
	two := asYAML("a") + "---\n# b\n" + asYAML("b")
	for _, test := range []struct{ name, text, want string }{
		{"YAML documents", two, "a:1 b:7"},
		{"CRLF", strings.ReplaceAll(two, "\n", "\r\n"), "a:1 b:7"},
		{"JSON objects", asJSON("a") + asJSON("b"), "a:1 b:2"},
		{"JSON documents", asJSON("a") + "---\n" + asJSON("b"), "a:1 b:3"},
		{"a List", `{"kind": "List", "items": [` + asJSON("a") + "," + asJSON("b") + "]}", "a:1 b:1"},
		{"CR", strings.ReplaceAll(two, "\n", "\r"), "m:1: lines end in a bare carriage return"},
		{"no separator", asYAML("a") + asYAML("b"), `m:5: "apiVersion" is written twice`},
		{"text after the end", asYAML("a") + "...\n" + asYAML("b"), "m:5: invalid YAML"},
		{"a repeated YAML key", asYAML("a") + "  name: b\n", `m:5: invalid YAML: key "name" already set`},
		{"a repeated JSON key", "\n" + asJSON(`a", "name": "b`), `m:2: invalid JSON at "/metadata/name"`},
		{"no name", asYAML("a") + "---\nkind: Secret", "m:6: an object needs"},
		{"nothing", "# a comment\n---\n", "m:1: there is no object"},
	} {
		documents, err := manifest.Parse("m", []byte(test.text))
		var found []string
		for _, document := range documents {
			found = append(found, fmt.Sprintf("%s:%d", document.Object.GetName(), document.Line))
		}
		if got := strings.Join(found, " "); got != test.want && (err == nil || !strings.HasPrefix(err.Error(), test.want)) {
			t.Errorf("%s: got %q and error %v, want %q", test.name, got, err, test.want)
		}
	}
}

func FuzzParse(f *testing.F) {
	const asJSON = `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a"}}`
	f.Add(asJSON + "\n" + asJSON)
	f.Add("# a\n---\napiVersion: v1\nkind: List\nitems:\n- &a " + asJSON + "\n- *a\n")
	f.Add("a: [")
	f.Fuzz(func(t *testing.T, text string) {
		found, err := manifest.Parse("m.yaml", []byte(text))
		if err == nil && len(found) == 0 || err != nil && !strings.HasPrefix(err.Error(), "m.yaml:") {
			t.Errorf("there is neither an object nor an error with the file's name: %v", err)
		}
		for _, d := range found {
			if d.Line < 1 || d.Object.GetKind() == "" || d.Object.GetName() == "" {
				t.Errorf("line %d: %v", d.Line, d.Object)
			}
		}
	})
}
