package admission

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"
)

// judge is one of upstream's CRDs, with the API server's own validators.
type judge struct {
	structure *schema.Structural
	schema    validation.SchemaValidator
	rules     *cel.Validator
}

func upstreamFile(t *testing.T, path string) []byte {
	t.Helper()
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/operator-framework/operator-controller").Output()
	must(t, err)
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "helm", "olmv1", filepath.FromSlash(path)))
	must(t, err)
	return text
}

func loadJudge(t *testing.T, component, channel, plural string) judge {
	t.Helper()
	var crd apiextensionsv1.CustomResourceDefinition
	must(t, yaml.Unmarshal(upstreamFile(t, fmt.Sprintf("base/%s/crd/%s/olm.operatorframework.io_%s.yaml", component, channel, plural)), &crd))
	var props apiextensions.JSONSchemaProps
	must(t, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil))
	structure, err := schema.NewStructural(&props)
	must(t, err)
	validator, _, err := validation.NewSchemaValidator(&props)
	must(t, err)
	return judge{structure, validator, cel.NewValidator(structure, true, celconfig.PerCallLimit)}
}

// admit returns the object as it would be stored, and the faults. old is nil for a creation.
func (j judge) admit(old, sent map[string]any) (map[string]any, []string) {
	obj := runtime.DeepCopyJSON(sent)
	defaulting.PruneNonNullableNullsWithoutDefaults(obj, j.structure)
	defaulting.Default(obj, j.structure)
	faults := validation.ValidateCustomResource(nil, obj, j.schema)
	blocking := []field.ErrorType{field.ErrorTypeNotSupported, field.ErrorTypeRequired, field.ErrorTypeTooLong, field.ErrorTypeTooMany, field.ErrorTypeTypeInvalid}
	if slices.ContainsFunc(faults, func(fault *field.Error) bool { return slices.Contains(blocking, fault.Type) }) {
		faults = append(faults, field.Invalid(nil, nil, "some validation rules were not checked because the object was invalid; correct the existing errors to complete validation"))
	} else {
		var before any
		if old != nil {
			before = old
		}
		broken, _ := j.rules.Validate(context.Background(), nil, j.structure, obj, before, celconfig.RuntimeCELCostBudget)
		for _, fault := range broken {
			faults = append(faults, asInKubernetes134(fault))
		}
	}
	var lines []string
	for _, fault := range faults {
		lines = append(lines, fault.Error())
	}
	slices.Sort(lines)
	return obj, lines
}

// asInKubernetes134 undoes a later change of wording: a broken rule showed the field's type, not its value.
func asInKubernetes134(fault *field.Error) *field.Error {
	if _, isString := fault.BadValue.(string); isString {
		fault.BadValue = "string"
	} else {
		fault.BadValue = "object"
	}
	return fault
}

func must(t interface{ Fatal(args ...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}
