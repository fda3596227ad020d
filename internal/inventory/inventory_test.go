package inventory_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/internal/inventory"
)

const lathe = `apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata:
  name: lathe
  namespace: tools
spec:
  name: lathe
  channel: stable
`

type files map[string]string

func (f files) write(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range f {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// read sums up the current folder: its objects, then " | " and the notes, or else the fault.
func read(t *testing.T) string {
	t.Helper()
	var reader inventory.Reader
	parts, err := reader.Read(t.Context(), ".")
	if err != nil {
		return err.Error()
	}
	documents, err := inventory.Merge(parts)
	if err != nil {
		return err.Error()
	}
	var found []string
	for _, d := range documents {
		switch obj := d.Object.(type) {
		case *v1alpha1.Subscription:
			found = append(found, strings.Join(strings.Fields(fmt.Sprint(obj.Namespace, "/", obj.Name, " ", obj.Spec.Channel, " ", obj.Spec.InstallPlanApproval, " ", obj.Status.InstalledCSV)), " "))
		case *operatorsv1.OperatorGroup:
			found = append(found, fmt.Sprintf("group %s %v", obj.Name, obj.Spec.TargetNamespaces))
		}
	}
	for _, part := range parts {
		if part.Fault != nil {
			return part.Fault.Error()
		}
		if part.OpenShiftVersion != "" {
			found = append(found, part.OpenShiftVersion)
		}
	}
	return strings.Join(found, ", ") + " | " + strings.Join(reader.Notes(), " ")
}

func operatorPolicy(spec string) string {
	return "{apiVersion: policy.open-cluster-management.io/v1beta1, kind: OperatorPolicy, metadata: {name: p}, spec: {" + spec + "}}"
}

func policy(kind, field, template string) string {
	return fmt.Sprintf("{apiVersion: policy.open-cluster-management.io/v1, kind: %s, metadata: {name: p}, spec: {remediationAction: enforce, %s: [{%s}]}}", kind, field, template)
}

func TestRead(t *testing.T) {
	const subscribes = "subscription: {name: lathe, namespace: tools}, "
	const group = "{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {generateName: g-, namespace: tools}, spec: {targetNamespaces: [tools]}}"
	const flow = "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: a, namespace: b}, spec: {name: a}, status: {installedCSV: x}}"
	stored := strings.Replace(lathe, "spec:", "  resourceVersion: \"7\"\nspec:\n  newField: 1", 1) + "status:\n  installedCSV: lathe.v1.0.0\n"
	automatic := operatorPolicy(subscribes + "upgradeApproval: Automatic")
	for name, c := range map[string]struct {
		files files
		want  string
	}{
		"a folder":            {files{"a/b/c.YML": lathe, ".git/x.yaml": "operators.coreos.com/v1: [", "README.md": lathe}, "tools/lathe stable | "},
		"other files":         {files{"a.yaml": lathe, "values.yaml": "- 1", "ns.yaml": "kind: Namespace\nname: {{ .x }}"}, "nothing of OLM, at ns.yaml and values.yaml."},
		"a chart's template":  {files{"a.yaml": strings.Replace(lathe, "stable", "{{ .Values.channel }}", 1)}, "a.yaml:"},
		"a dump as text":      {files{"a.yaml": lathe, "b.txt": stored, "c.yaml.j2": lathe}, "does not end in .yaml, .yml or .json, at b.txt and c.yaml.j2."},
		"no kind in a dump":   {files{"a.yaml": stored + "---\n" + strings.Replace(lathe, "kind:", "Kind:", 1)}, "a.yaml:14: an object needs"},
		"a slip":              {files{"a.yaml": lathe + "  chanel: x\n"}, `a.yaml:1: strict decoding error: unknown field "spec.chanel"`},
		"the same twice":      {files{"a.yaml": lathe, "b.yaml": lathe}, "tools/lathe stable | "},
		"rivals":              {files{"a.yaml": lathe, "b.yaml": strings.Replace(lathe, "stable", "fast", 1)}, "is also at a.yaml:1, and differs"},
		"a pasted dump":       {files{"a.yaml": "$ oc get sub -o yaml\n" + stored}, "tools/lathe stable lathe.v1.0.0 | "},
		"a manifest over one": {files{"a.yaml": stored, "b.yaml": strings.Replace(lathe, "stable", "fast", 1) + "status: {lastUpdated: null}"}, "tools/lathe fast lathe.v1.0.0 | "},
		"a must-gather": {files{
			"image/namespaces/tools/operators.coreos.com/subscriptions/lathe.yaml":            stored,
			"image/namespaces/tools/core/secrets.yaml":                                        "operators.coreos.com/v1: [",
			"image/cluster-scoped-resources/config.openshift.io/clusterversions/version.yaml": "{apiVersion: config.openshift.io/v1, kind: ClusterVersion, status: {desired: {version: 4.20.3}}}",
		}, "tools/lathe stable lathe.v1.0.0, 4.20.3 | "},
		"an overlay and its base": {files{
			"base/kustomization.yaml": "\ufeffresources: [sub.yaml]\r\n", "base/sub.yaml": lathe, "base/unlisted.yaml": group,
			"part/kustomization.yaml": "kind: Component\nnamePrefix: unused-",
			"prod/kustomization.yaml": "namespace: prod\nresources: [../base]\npatches:\n- {target: {kind: Subscription}, patch: '- {op: replace, path: /spec/channel, value: fast}'}",
		}, "prod/lathe fast | "},
		"old line ends":              {files{"kustomization.yaml": "resources: [a.yaml]", "a.yaml": strings.ReplaceAll(group+"\n---\n"+lathe, "\n", "\r")}, "bare carriage return"},
		"a misspelt group":           {files{"a.yaml": strings.Replace(group, "OperatorGroup", "OperatorGroups", 1)}, `has no kind "OperatorGroups"`},
		"a misspelt policy":          {files{"a.yaml": strings.Replace(automatic, "OperatorPolicy", "Operatorpolicy", 1)}, `has no kind "Operatorpolicy"`},
		"a chart in a kustomization": {files{"kustomization.yaml": "helmCharts: [{name: x}]"}, "--enable-helm"},

		"a policy":              {files{"p.yaml": automatic}, "tools/lathe Automatic, group policy-default [] | An OperatorPolicy that only informs"},
		"no upgrades":           {files{"p.yaml": operatorPolicy(subscribes + "upgradeApproval: None")}, "tools/lathe Manual"},
		"a list of versions":    {files{"p.yaml": operatorPolicy(subscribes + "upgradeApproval: Automatic, versions: [lathe.v1.0.0]")}, "tools/lathe Manual"},
		"its own group":         {files{"p.yaml": operatorPolicy("subscription: {name: lathe}, upgradeApproval: None, operatorGroup: {name: g, namespace: n1, targetNamespaces: [n1]}")}, "n1/lathe Manual, group g [n1] | "},
		"a group that is there": {files{"g.yaml": group, "p.yaml": automatic}, "group g-generated [tools], tools/lathe Automatic | "},
		"no namespace":          {files{"p.yaml": operatorPolicy("subscription: {name: lathe}, upgradeApproval: None")}, "names no namespace"},
		"a ban":                 {files{"p.yaml": operatorPolicy(subscribes + "complianceType: mustnothave")}, " | Passed over: an OperatorPolicy that forbids its operator, at p.yaml:1."},
		"a policy's slip":       {files{"p.yaml": operatorPolicy("subscription: {name: lathe, chanel: x}, upgradeApproval: None")}, `p.yaml:1: OperatorPolicy "p": strict decoding error: unknown field "spec.chanel"`},
		"a policy's template":   {files{"p.yaml": operatorPolicy("subscription: {name: lathe, channel: '{{hub x hub}}'}, upgradeApproval: None")}, "it has a template"},
		"within a Policy":       {files{"p.yaml": policy("Policy", "policy-templates", "objectDefinition: "+automatic)}, "tools/lathe Automatic"},
		"a ConfigurationPolicy": {files{"p.yaml": policy("Policy", "policy-templates", "objectDefinition: "+policy("ConfigurationPolicy", "object-templates", "objectDefinition: "+flow))}, "b/a | "},
	} {
		t.Run(name, func(t *testing.T) {
			c.files.write(t)
			if got := read(t); !strings.Contains(got, c.want) || strings.HasSuffix(c.want, "| ") && !strings.HasPrefix(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAKustomizationFetchesNothing(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
	defer server.Close()
	url := server.URL + "/org/repo"
	transformer := "{apiVersion: builtin, kind: PatchTransformer, metadata: {name: p}, path: '" + url + "'}"
	for name, f := range map[string]files{
		"a resource":             {"kustomization.yaml": "resources: ['" + url + "']"},
		"a repository":           {"kustomization.yaml": "Components: ['git::" + url + "']"},
		"one over SSH":           {"kustomization.yaml": "bases: ['git@127.0.0.1:org/repo']"},
		"a base's resource":      {"kustomization.yaml": "resources: [base]", "base/kustomization.yml": "resources: ['" + url + "']"},
		"a patch":                {"kustomization.yaml": "patches: [{path: '" + url + "'}]"},
		"a generator's file":     {"kustomization.yaml": "configMapGenerator: [{name: a, files: ['key=" + url + "']}]"},
		"a schema":               {"kustomization.yaml": "openapi: {path: '" + url + "'}"},
		"a transformer's file":   {"kustomization.yaml": "transformers: [t.yaml]", "t.yaml": transformer},
		"a transformer in place": {"kustomization.yaml": "transformers:\n- |\n  " + transformer},
		"a built transformer":    {"kustomization.yaml": "transformers: [t]", "t/kustomization.yaml": "resources: [t.yaml]", "t/t.yaml": transformer},
		"a link":                 {"linked.txt": "resources: ['" + url + "']"},
	} {
		t.Run(name, func(t *testing.T) {
			if f.write(t); f["kustomization.yaml"] == "" {
				if err := os.Symlink("linked.txt", "kustomization.yaml"); err != nil {
					t.Skip("links cannot be made here:", err)
				}
			}
			if got := read(t); !strings.Contains(got, `pipe the output of "kubectl kustomize"`) || requests.Load() > 0 {
				t.Errorf("%d requests, and %q", requests.Load(), got)
			}
		})
	}
}
