package bundleconfig

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/olmspec/olmspec/internal/gate"
)

func upstreamSchema(t *testing.T) node {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/operator-framework/operator-controller").Output()
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "internal/operator-controller/rukpak/bundle/registryv1bundleconfig.json"))
	if err != nil {
		t.Fatal(err)
	}
	var schema node
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	return schema
}

// rules spells out each reference, and drops what no value can break.
func rules(schema, root node) node {
	spelt := node{}
	for key, value := range schema {
		switch key {
		case "$ref":
			target := root
			for _, step := range strings.Split(value.(string), "/")[1:] {
				target = target[step].(node)
			}
			spelt[key] = rules(target, root)
		case "properties":
			for name, property := range value.(node) {
				spelt["."+name] = rules(property.(node), root)
			}
		case "allOf", "oneOf":
			for i, part := range value.([]any) {
				spelt[fmt.Sprint(key, i)] = rules(part.(node), root)
			}
		case "required":
			for _, name := range value.([]any) {
				spelt[fmt.Sprint("!", name)] = true
			}
		case "type", "items", "additionalProperties":
			if spelt[key] = value; key != "type" && value != false {
				spelt[key] = rules(value.(node), root)
			}
		}
	}
	return spelt
}

func TestTheSchemaOfDeploymentsIsUpstreams(t *testing.T) {
	upstream, ours := upstreamSchema(t), schemaFor(&v1alpha1.ClusterServiceVersion{}, gate.All())
	for _, config := range []string{`{"env": [{"value": "1"}]}`, `{"env": {}}`, `{"volumes": [{"name": "a", "hostPath": {}}]}`, `{"resources": {"limits": {"cpu": true}}}`} {
		inline := []byte(`{"deploymentConfig": ` + config + `}`)
		if got, want := validate(inline, ours, "home"), validate(inline, upstream, "home"); want == nil || fmt.Sprint(got) != want.Error() {
			t.Errorf("%s:\n got %v\nwant %v", config, got, want)
		}
	}
	of := func(root node) node { return rules(root["properties"].(node)["deploymentConfig"].(node), root) }
	if diff := cmp.Diff(of(upstream), of(ours)); diff != "" {
		t.Errorf("(-upstream +ours):\n%s", diff)
	}
}

func TestFaultsAreWordedAsUpstreams(t *testing.T) {
	for _, test := range []struct{ modes, inline, want string }{
		{"All Own Single", `{"watchNamespace": "other"}`, ""},
		{"All Single", `{"watchNamespace": null}`, ""},
		{"Own", `{"watchNamespace": null}`, `required field "watchNamespace" is missing`},
		{"Own", `{"watchNamespace": 1}`, `invalid type for field "watchNamespace": got number, want string`},
		{"Single", `{"watchNamespace": "home"}`, `invalid format for field "watchNamespace": 'home' is not valid singleNamespaceInstallMode: invalid value "home": must be different from "home"`},
		{"Single", `{"watchNamespace": "` + strings.Repeat("a", 64) + `"}`, `field "watchNamespace" must have maximum length of 63 (len=64)`},
		{"All Single", `{"watchNamespace": "A"}`, "multiple errors found:\n  - invalid value for field \"watchNamespace\"\n  - invalid type"},
		{"All Multi", `{"watchNamespace": "other"}`, `unknown field "watchNamespace"`},
		{"All", `{"deploymentConfig": {"selector": {}}}`, `unknown field "selector"`},
		{"All", `{"deploymentConfig": {"env": [{"name": "A", "colour": "red"}]}}`, ""},
		{"All", `{"deploymentConfig": {"resources": {"limits": {"cpu": "lots"}}}}`, "invalid deploymentConfig: failed to unmarshal deploymentConfig: quantities must match"},
	} {
		csv := &v1alpha1.ClusterServiceVersion{}
		for _, mode := range []v1alpha1.InstallModeType{"AllNamespaces", "OwnNamespace", "SingleNamespace", "MultiNamespace"} {
			supported := slices.ContainsFunc(strings.Fields(test.modes), func(short string) bool { return strings.HasPrefix(string(mode), short) })
			csv.Spec.InstallModes = append(csv.Spec.InstallModes, v1alpha1.InstallMode{Type: mode, Supported: supported})
		}
		ext := &ocv1.ClusterExtension{Spec: ocv1.ClusterExtensionSpec{
			Namespace: "home", Config: &ocv1.ClusterExtensionConfig{Inline: &apiextensionsv1.JSON{Raw: []byte(test.inline)}},
		}}
		if _, err := Read(ext, csv, gate.All()); (err == nil) != (test.want == "") || !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%s, %s:\n got %v\nwant %s", test.modes, test.inline, err, test.want)
		}
	}
}
