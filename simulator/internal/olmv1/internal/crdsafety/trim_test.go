package crdsafety

import (
	"fmt"
	"reflect"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"pgregory.net/rapid"
)

func TestTrimmingChangesNoFinding(t *testing.T) {
	refused, trimmed := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		common := someSchema(t, 3)
		live, next := &definition{}, &definition{}
		for _, name := range []string{"v1", "v2", "v3"}[:rapid.IntRange(1, 3).Draw(t, "versions")] {
			before := edited(t, common)
			addVersion(t, live, name, before)
			addVersion(t, next, name, edited(t, before))
		}
		untouched := []*definition{live.DeepCopy(), next.DeepCopy()}
		smallLive, smallNext := withoutUnchanged(live, next)
		if !reflect.DeepEqual(untouched, []*definition{live, next}) {
			t.Fatal("the shared CRDs were edited")
		}
		want := compare(live, next)
		if got := compare(smallLive, smallNext); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("got %v\nwant %v", got, want)
		}
		if want != nil {
			refused++
		}
		if smallNext.Size() < next.Size() {
			trimmed++
		}
	})
	if refused == 0 || trimmed == 0 {
		t.Errorf("%d pairs were refused, and %d trimmed", refused, trimmed)
	}
}

func addVersion(t *rapid.T, crd *definition, name string, root schema) {
	if state := rapid.IntRange(0, 9).Draw(t, "state"); state < 9 {
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
			Name: name, Served: state < 8, Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: &root},
		})
	}
}

func someSchema(t *rapid.T, depth int) schema {
	switch shape := rapid.IntRange(0, 4).Draw(t, "shape"); {
	case depth == 0 || shape == 4:
		return schema{Type: rapid.SampledFrom([]string{"string", "integer"}).Draw(t, "type")}
	case shape == 3:
		return schema{Type: "array", Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: new(someSchema(t, depth-1))}}
	default:
		return schema{Type: "object", Properties: map[string]schema{"a": someSchema(t, depth-1), "b": someSchema(t, depth-1)}}
	}
}

// edited returns a copy in which a few parts are replaced.
func edited(t *rapid.T, original schema) schema {
	if rapid.IntRange(0, 11).Draw(t, "edit") == 7 {
		return someSchema(t, 1)
	}
	copied := *original.DeepCopy()
	if copied.Items != nil {
		copied.Items.Schema = new(edited(t, *copied.Items.Schema))
	}
	if copied.Properties != nil {
		copied.Properties = map[string]schema{"a": edited(t, copied.Properties["a"]), "b": edited(t, copied.Properties["b"])}
	}
	return copied
}
