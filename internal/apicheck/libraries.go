package apicheck

import (
	"bytes"
	"maps"
	"slices"
	"sync/atomic"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/environment"

	"github.com/olmspec/olmspec/internal/memo"
	"github.com/olmspec/olmspec/internal/object"
)

// The minor releases of Kubernetes that first checked CEL rules, and that first took the newest CEL functions, which
// are those for lists.
const firstWithRules, firstWithListFunctions = 25, 35

type definitionOnRelease struct {
	definition digest
	minor      uint
}

var (
	libraryRefusals = memo.Memo[definitionOnRelease, error]{Limit: remembered}
	// oldestTaking holds the oldest minor release that is known to take a schema's rules, or 0.
	oldestTaking = memo.Memo[digest, *atomic.Uint64]{Limit: remembered}
)

// LibraryRefusal is for a CRD that Admit has passed, which knows every CEL function. It returns the refusal of
// Kubernetes 1.minor, where a new rule may use only the functions that the release before it had.
func LibraryRefusal(crd *apiextensionsv1.CustomResourceDefinition, minor uint) error {
	if minor < firstWithRules || minor >= firstWithListFunctions || !slices.ContainsFunc(crd.Spec.Versions, func(v definitionVersion) bool {
		return !takesRules(v.Schema, minor)
	}) {
		return nil
	}
	return refusalOn(crd, minor)
}

// takesRules compiles a schema's rules as seldom as it can. Releases only gain functions, so what one takes, and the
// newest too, is taken by those between.
func takesRules(schema *apiextensionsv1.CustomResourceValidation, minor uint) bool {
	alone := definitionVersion{Name: "v1", Schema: schema}
	f := fingerprintOf(schemaIn(&alone))
	if !f.hasRules || minor == firstWithListFunctions-1 && !f.mayUseListFunctions {
		return true
	}
	oldest := oldestTaking.Value(f.digest, func() *atomic.Uint64 { return new(atomic.Uint64) })
	if known := oldest.Load(); known != 0 && known <= uint64(minor) {
		return true
	}
	taken := refusalOn(&definition{Spec: apiextensionsv1.CustomResourceDefinitionSpec{Versions: []definitionVersion{alone}}}, minor) == nil
	if taken {
		oldest.Store(uint64(minor))
	}
	return taken
}

func refusalOn(crd *definition, minor uint) error {
	return libraryRefusals.Value(definitionOnRelease{Digest(crd), minor}, func() error {
		internal, err := internalForm(crd)
		if err != nil {
			return err
		}
		var faults field.ErrorList
		functions := environment.MustBaseEnvSet(version.MajorMinor(1, minor-1))
		check := func(at *field.Path, schema *apiextensions.CustomResourceValidation) {
			if schema != nil {
				root, _ := structural.NewStructural(schema.OpenAPIV3Schema) // Admit has made it too.
				compileRules(spot{at.Child("openAPIV3Schema"), &faults}, root, true, functions)
			}
		}
		check(field.NewPath("spec", "validation"), internal.Spec.Validation)
		for i, served := range internal.Spec.Versions {
			check(field.NewPath("spec", "versions").Index(i).Child("schema"), served.Schema)
		}
		return refusal(object.CustomResourceDefinition.GroupKind(), crd.Name, faults)
	})
}

func mentionsListFunction(text []byte) bool {
	return slices.ContainsFunc([]string{"slice(", "flatten(", "distinct(", "range(", "reverse(", "sort(", "sortBy("}, func(call string) bool {
		return bytes.Contains(text, []byte(call))
	})
}

func compileRules(at spot, node *structural.Structural, isRoot bool, functions *environment.EnvSet) {
	if node == nil {
		return
	}
	if len(node.XValidations) > 0 {
		declared := model.SchemaDeclType(node, isRoot || node.XEmbeddedResource)
		results, _ := cel.Compile(node, declared, celconfig.PerCallLimit, functions, cel.NewExpressionsEnvLoader())
		for i, result := range results {
			rule := at.child("x-kubernetes-validations").index(i)
			if result.Error != nil {
				rule.child("rule").invalid(asStored(node.XValidations[i]), result.Error.Detail)
			} else if result.MessageExpressionError != nil {
				rule.child("messageExpression").invalid(asStored(node.XValidations[i]), result.MessageExpressionError.Detail)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(node.Properties)) {
		compileRules(at.child("properties").key(name), new(node.Properties[name]), false, functions)
	}
	compileRules(at.child("items"), node.Items, false, functions)
	if node.AdditionalProperties != nil {
		compileRules(at.child("additionalProperties"), node.AdditionalProperties.Structural, false, functions)
	}
}
