package apicheck

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/internal/object"
)

// The rules themselves are tested against a real API server, in conformance/apiserver. These tests are for what a dry
// run cannot show.

func parse(t *testing.T, text string) object.Object {
	t.Helper()
	fields := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), fields); err != nil {
		t.Fatal(err)
	}
	obj, err := object.Typed(fields)
	if err != nil {
		t.Fatal(err)
	}
	return obj
}

// ovens is a CRD with a version for each schema of its one field. The last is stored.
func ovens(t *testing.T, fields ...string) *definition {
	var versions []string
	for i, field := range fields {
		versions = append(versions, fmt.Sprintf("{name: v%d, served: true, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {heat: {%s}}}}}",
			i+1, i == len(fields)-1, field))
	}
	return parse(t, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ovens.example.com},
		spec: {group: example.com, scope: Cluster, names: {kind: Oven, plural: ovens}, versions: [`+strings.Join(versions, ",")+`]}}`).(*definition)
}

func expect(t *testing.T, what string, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("%s: got %.300v, want %q", what, err, want)
	}
}

func TestAnAnswerIsRememberedOnlyForTheSameQuestion(t *testing.T) {
	const sound = "type: integer"
	stored := ovens(t, sound, sound)
	expect(t, "a sound CRD", Admit(stored, nil), "")
	expect(t, "another schema", Admit(ovens(t, sound, "type: heat"), nil), "Unsupported value")
	labelled := ovens(t, sound, sound)
	labelled.Labels = map[string]string{"too hot": ""}
	expect(t, "other metadata", Admit(labelled, nil), "metadata.labels")
	expect(t, "the sound one again", Admit(ovens(t, sound, sound), nil), "")
	expect(t, "fewer versions, new", Admit(ovens(t, sound), nil), "")
	expect(t, "fewer versions, in an update", Admit(ovens(t, sound), stored), "was previously a storage version")
	stored.Status.StoredVersions = []string{"v1"}
	expect(t, "the same after a migration", Admit(ovens(t, sound), stored), "")
}

func TestACRDHasToFitInStorage(t *testing.T) {
	sized := func(letter string, kibibytes int) string {
		return "type: string, description: " + strings.Repeat(letter, kibibytes<<10)
	}
	expect(t, "1,400 KiB", Admit(ovens(t, sized("a", 1400)), nil), "")
	expect(t, "twice the same 800 KiB", Admit(ovens(t, sized("a", 800), sized("a", 800)), nil), "")
	expect(t, "twice 800 KiB", Admit(ovens(t, sized("a", 800), sized("b", 800)), nil), "etcdserver: request is too large")
	expect(t, "2,100 KiB", Admit(ovens(t, sized("a", 2100)), nil), "larger than max")
	expect(t, "3,100 KiB", Admit(ovens(t, sized("a", 3100)), nil), "limit is 3145728")
}

func TestARuleMayUseTheFunctionsOfTheReleaseBefore(t *testing.T) {
	sorts := ovens(t, `type: array, maxItems: 9, items: {type: integer}, x-kubernetes-validations: [{rule: self == self.sort()}]`)
	expect(t, "sort on 1.34", LibraryRefusal(sorts, 34), "undeclared reference to 'sort'")
	expect(t, "sort on 1.35", LibraryRefusal(sorts, 35), "")
	addresses := ovens(t, `type: string, maxLength: 40, x-kubernetes-validations: [{rule: isIP(self)}]`)
	expect(t, "isIP on 1.30", LibraryRefusal(addresses, 30), "undeclared reference to 'isIP'")
	expect(t, "isIP on 1.31", LibraryRefusal(addresses, 31), "")
	expect(t, "isIP on 1.30, once 1.31 has taken it", LibraryRefusal(addresses, 30), "undeclared reference to 'isIP'")
}

func TestWhatIsNotCheckedIsNamed(t *testing.T) {
	const pod = `{apiVersion: apps/v1, kind: Deployment, spec: {template: {spec: %s}}}`
	for text, want := range map[string]string{
		fmt.Sprintf(pod, `{volumes: [{name: a, emptyDir: {}}, {name: b}]}`):                                                      "",
		fmt.Sprintf(pod, `{volumes: [{name: a, iscsi: {}}]}`):                                                                    "a volume of type iscsi",
		fmt.Sprintf(pod, `{os: {name: windows}}`):                                                                                "the settings for Windows",
		`{apiVersion: v1, kind: Service, spec: {clusterIP: None}}`:                                                               "",
		`{apiVersion: v1, kind: Service, spec: {clusterIP: 10.0.0.1}}`:                                                           "a fixed clusterIP",
		`{apiVersion: apps/v1, kind: StatefulSet}`:                                                                               "anything but its metadata",
		`{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription}`:                                                        "",
		`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, webhooks: [{matchConditions: []}]}`: "matchConditions",
	} {
		if got := Unchecked(parse(t, text), nil); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestTheSizeOfACRDAddsUpFromItsSchemas(t *testing.T) {
	crd := ovens(t, "type: string", "type: string, description: <long>")
	if got, want := definitionSize(crd), jsonSize(crd); got != want {
		t.Errorf("%d bytes, want %d", got, want)
	}
}
