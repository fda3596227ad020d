package crdsafety

import (
	"fmt"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

// demo has a served version v1, v2 and so on for each schema of its one field.
func demo(t *testing.T, fields ...string) *apiextensionsv1.CustomResourceDefinition {
	crd := &apiextensionsv1.CustomResourceDefinition{}
	crd.Name = "demo"
	for i, field := range fields {
		var version apiextensionsv1.CustomResourceDefinitionVersion
		text := fmt.Sprintf("{name: v%d, served: true, schema: {openAPIV3Schema: {type: object, properties: {size: {%s}}}}}", i+1, field)
		if err := yaml.UnmarshalStrict([]byte(text), &version); err != nil {
			t.Fatal(err)
		}
		crd.Spec.Versions = append(crd.Spec.Versions, version)
	}
	return crd
}

func TestFindings(t *testing.T) {
	const refused = `validating upgrade for CRD "demo": `
	for _, test := range []struct {
		live, next []string
		want       string
	}{
		{[]string{"enum: [a]"}, []string{"enum: [a, b]"}, "<nil>"},
		{[]string{"format: date"}, []string{"format: email"},
			refused + `v1: ^.size: unhandled: unhandled changes found (Format "date" -> "email")`},
		{[]string{"type: string"}, []string{"type: string", "type: integer"},
			refused + `v1 -> v2: ^.size: type: type changed : "string" -> "integer"`},
		{[]string{"type: string", "type: integer"}, []string{"type: string, description: new", "type: integer"}, "<nil>"},
	} {
		if got := fmt.Sprint(Check(demo(t, test.live...), demo(t, test.next...))); got != test.want {
			t.Errorf("%q to %q:\n got %s\nwant %s", test.live, test.next, got, test.want)
		}
	}
}
