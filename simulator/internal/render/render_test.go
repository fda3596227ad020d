package render_test

import (
	stdcmp "cmp"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/render"
)

// patched is a table's bundle with a patch on its CSV's spec, and a further manifest of each kind.
func patched(t *testing.T, spec string, kinds ...string) *catalogs.Manifests {
	t.Helper()
	catalog, err := catalogs.FromRows([]catalogs.Row{{Package: "app", Version: "1.0.0", Provides: "app.example.com/v1/Widget"}})
	if err == nil {
		catalog, err = catalog.WithCSVPatch("app", "1.0.0", []byte("spec: {"+spec+"}"))
	}
	if err != nil {
		t.Fatal(err)
	}
	shared, err := catalog.Package("app").Bundles[0].Manifests()
	if err != nil {
		t.Fatal(err)
	}
	bundle := *shared
	for _, kind := range kinds {
		other := &unstructured.Unstructured{}
		other.SetAPIVersion("v1")
		other.SetKind(kind)
		other.SetName("extra")
		bundle.Others = append(bundle.Others, other)
	}
	return &bundle
}

const (
	allNamespacesOnly = `installModes: [{type: AllNamespaces, supported: true}], `
	converter         = `{type: ConversionWebhook, generateName: convert, deploymentName: app, conversionCRDs: [widgets.app.example.com]}`
)

func TestCheckReportsEveryFaultInUpstreamsWords(t *testing.T) {
	for _, test := range []struct {
		bundle *catalogs.Manifests
		want   string
	}{
		{patched(t, allNamespacesOnly+`webhookdefinitions: [`+converter+`]`, "ConfigMap"), "<nil>"},
		{patched(t, `install: {spec: {deployments: [{name: a}, {name: a}]}}`, "Pod"),
			"cluster service version contains duplicate strategy deployment spec 'a'\n" + `unsupported resource "extra" with kind "Pod"`},
		{patched(t, `displayName: x`, "CustomResourceDefinition", "CustomResourceDefinition"), "bundle contains duplicate custom resource definition 'extra'"},
		{patched(t, `webhookdefinitions: [`+converter+`]`),
			`bundle contains conversion webhook "convert" and supports install modes [AllNamespaces MultiNamespace OwnNamespace SingleNamespace]` +
				` - conversion webhooks are only supported for bundles that only support AllNamespaces install mode`},
		{patched(t, allNamespacesOnly+`customresourcedefinitions: {owned: []}, webhookdefinitions: [`+converter+`]`),
			"conversion webhook 'convert' references custom resource definition 'widgets.app.example.com' not owned bundle"},
		{patched(t, allNamespacesOnly+`webhookdefinitions: [`+converter+`, `+converter+`]`),
			"duplicate webhook 'convert' of type 'ConversionWebhook'\n" +
				"conversion webhooks [convert,convert] reference same custom resource definition 'widgets.app.example.com'"},
		{patched(t, `webhookdefinitions: [{type: MutatingAdmissionWebhook, generateName: edit, deploymentName: gone,
  rules: [{apiGroups: [admissionregistration.k8s.io], resources: [MutatingWebhookConfigurations, policies]}]}]`),
			"webhook of type 'MutatingAdmissionWebhook' with name 'edit' references non-existent deployment 'gone'\n" +
				`webhook "edit" contains forbidden rule: admission webhook rules cannot reference resource "MutatingWebhookConfigurations" for API group "admissionregistration.k8s.io"`},
	} {
		if got := fmt.Sprint(stdcmp.Or(render.Supports(test.bundle.CSV, nil), render.Check(test.bundle))); got != test.want {
			t.Errorf(" got %s\nwant %s", got, test.want)
		}
	}
}

func TestObjectsWireUpWebhooksAndLeaveTheBundleAlone(t *testing.T) {
	bundle := patched(t, allNamespacesOnly+`webhookdefinitions: [`+converter+`, {type: MutatingAdmissionWebhook, generateName: edit-, deploymentName: app}]`, "ConfigMap")
	csv, crd := bundle.CSV.DeepCopy(), bundle.CRDs[0].DeepCopy()
	var got []string
	for _, obj := range render.Objects(bundle, render.Options{Namespace: "home"}) {
		line := object.KindOf(obj).Kind + " " + obj.GetNamespace() + "/" + obj.GetName()
		switch obj := obj.(type) {
		case *apiextensionsv1.CustomResourceDefinition:
			line += " converted by " + obj.Spec.Conversion.Webhook.ClientConfig.Service.Name
		case *appsv1.Deployment:
			line += " mounts " + obj.Spec.Template.Spec.Volumes[0].Secret.SecretName
		}
		got = append(got, line)
	}
	want := []string{
		"ServiceAccount home/app",
		"ClusterRole /app.v1.0.0-app-sbta5hhuy0jajdff0dl7469ow8wzbuo9mwjz1gstm4p",
		"ClusterRoleBinding /app.v1.0.0-app-sbta5hhuy0jajdff0dl7469ow8wzbuo9mwjz1gstm4p",
		"CustomResourceDefinition /widgets.app.example.com converted by app-service",
		"ConfigMap home/extra",
		"Deployment home/app mounts app-service-cert",
		"MutatingWebhookConfiguration /edit",
		"Service home/app-service",
		"Issuer home/app-service-cert-selfsigned-issuer",
		"Certificate home/app-service-cert",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("objects (-want +got):\n%s", diff)
	}
	if diff := cmp.Diff(csv, bundle.CSV) + cmp.Diff(crd, bundle.CRDs[0]); diff != "" || bundle.Others[0].GetNamespace() != "" {
		t.Errorf("rendering edited the bundle:\n%s", diff)
	}
}
