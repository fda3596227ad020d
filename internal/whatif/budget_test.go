package whatif

import (
	"errors"
	"fmt"
	"math"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
)

func TestTheTighterOfTwoBudgetsEndsAPlay(t *testing.T) {
	content, err := catalogs.FromRows([]catalogs.Row{{Package: "app", Version: "1.0.0"}})
	if err != nil {
		t.Fatal(err)
	}
	setup := Setup{API: cluster.V0, Sources: []cluster.Source{{Name: "main", Content: content}}, Requests: []*Request{{Name: "app", Package: "app", Asked: true}}}
	for limit, want := range map[int]error{1: ErrOverBudget, 1000: nil} {
		ctx, outer := WithBudget(t.Context(), limit)
		ctx, inner := WithBudget(ctx, math.MaxInt)
		if _, err := setup.Play(ctx); !errors.Is(err, want) || outer.Refused != (want != nil) || inner.Spent == 0 || inner.Spent != outer.Spent {
			t.Errorf("with a limit of %d: %v, %+v", limit, err, outer)
		}
	}
}

func TestACRDCountsByItsSize(t *testing.T) {
	item := apiextensionsv1.JSONSchemaProps{Properties: map[string]apiextensionsv1.JSONSchemaProps{}}
	for i := range 399 {
		item.Properties[fmt.Sprint("f", i)] = apiextensionsv1.JSONSchemaProps{}
	}
	schema := &apiextensionsv1.JSONSchemaProps{Properties: map[string]apiextensionsv1.JSONSchemaProps{"list": {Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: &item}}}}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	crd.Spec.Versions = []apiextensionsv1.CustomResourceDefinitionVersion{{Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: schema}}}
	if work := workOf([]cluster.Change{{After: crd}, {Before: crd, After: crd}}); work != 102 {
		t.Errorf("making a CRD of 400 fields and writing its status is %d, want 102", work)
	}
}
