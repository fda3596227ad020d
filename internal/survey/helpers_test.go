package survey

import (
	"cmp"
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/survey/internal/install"
)

// tester is a test, or one run of a property.
type tester interface {
	Helper()
	Fatal(...any)
	Fatalf(string, ...any)
}

// release is a bundle folder of the package loom. The zero value of a field gives a bundle that works anywhere.
type release struct {
	version, channels, replaces, skipRange string
	// modes has the first letters of the install modes, such as "AO".
	modes string
	// apis are the versions of the CRD, of which the last is stored. "-" leaves the CRD out.
	apis                            string
	schema, selector, image         string
	minKubeVersion, needs, metadata string
	// others are further manifests, as JSON.
	others []string
}

const (
	oldBudget = `{"apiVersion": "policy/v1beta1", "kind": "PodDisruptionBudget", "metadata": {"name": "loom"}, "spec": {"minAvailable": 1}}`
	monitor   = `{"apiVersion": "monitoring.coreos.com/v1", "kind": "ServiceMonitor", "metadata": {"name": "loom"}, "spec": {}}`
	oldPlugin = `{"apiVersion": "console.openshift.io/v1alpha1", "kind": "ConsolePlugin", "metadata": {"name": "loom"}, "spec": {}}`
)

// binding cannot be changed to another role, and OLM v0 never removes it.
func binding(role string) string {
	return `{"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRoleBinding", "metadata": {"name": "loom"},
		"roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "` + role + `"}}`
}

func (r release) files() map[string]string {
	var modes, versions []string
	for _, mode := range install.Modes() {
		modes = append(modes, fmt.Sprintf(`{"type": %q, "supported": %t}`, mode, strings.Contains(cmp.Or(r.modes, "AO"), string(mode[:1]))))
	}
	apis := strings.Fields(cmp.Or(r.apis, "v1"))
	for i, api := range apis {
		versions = append(versions, fmt.Sprintf(`{"name": %q, "served": true, "storage": %t, "schema": {"openAPIV3Schema": {"type": "object", "properties": {"size": %s}}}}`,
			api, i == len(apis)-1, cmp.Or(r.schema, `{"type": "string"}`)))
	}
	files, owned := map[string]string{}, ""
	if r.apis != "-" {
		owned = fmt.Sprintf(`{"name": "threads.example.com", "version": %q, "kind": "Thread"}`, apis[len(apis)-1])
		files["manifests/crd.json"] = `{"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": {"name": "threads.example.com"},
			"spec": {"group": "example.com", "scope": "Namespaced", "names": {"plural": "threads", "kind": "Thread"}, "versions": [` + strings.Join(versions, ",") + `]}}`
	}
	if r.replaces != "" {
		r.replaces = "loom.v" + r.replaces
	}
	files["manifests/csv.json"] = fmt.Sprintf(`{"apiVersion": "operators.coreos.com/v1alpha1", "kind": "ClusterServiceVersion",
		"metadata": {"name": "loom.v%s", "annotations": {"olm.skipRange": %q}},
		"spec": {"displayName": "Loom", "version": %[1]q, "replaces": %[3]q, "minKubeVersion": %q, "installModes": [%s], "customresourcedefinitions": {"owned": [%s], "required": [%s]},
			"install": {"strategy": "deployment", "spec": {"deployments": [{"name": "loom", "spec": {"selector": {"matchLabels": {"app": %q}},
				"template": {"metadata": {"labels": {"app": %[8]q}}, "spec": {"containers": [{"name": "loom", "image": "example.com/loom:%s"}]}}}}]}}}}`,
		r.version, r.skipRange, r.replaces, r.minKubeVersion, strings.Join(modes, ","), owned, r.needs, cmp.Or(r.selector, "loom"), cmp.Or(r.image, r.version))
	files["metadata/annotations.yaml"] = fmt.Sprintf(`{"annotations": {"operators.operatorframework.io.bundle.package.v1": "loom",
		"operators.operatorframework.io.bundle.channels.v1": %q, "operators.operatorframework.io.bundle.channel.default.v1": "stable"}}`, cmp.Or(r.channels, "stable"))
	if r.metadata != "" {
		files["metadata/properties.yaml"] = r.metadata
	}
	for i, other := range r.others {
		files[fmt.Sprintf("manifests/other-%d.json", i)] = other
	}
	return files
}

// loom numbers releases 1.0.0, 2.0.0 and so on, each replacing the one before.
func loom(t tester, releases ...release) *catalogs.Catalog {
	t.Helper()
	tree := fstest.MapFS{}
	for i, r := range releases {
		if r.version = fmt.Sprint(i+1, ".0.0"); i > 0 {
			r.replaces = fmt.Sprint(i, ".0.0")
		}
		for name, text := range r.files() {
			tree[r.version+"/"+name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	content, err := catalogs.ReadFS(tree, "loom")
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func worldOf(t tester, on string, content *catalogs.Catalog) *World {
	t.Helper()
	p, err := platform.Parse(on)
	if err != nil {
		t.Fatal(err)
	}
	return &World{Platform: p, Catalogs: []Catalog{{Name: "main", Content: content}}}
}

var bothAPIs = []cluster.API{cluster.V0, cluster.V1}
