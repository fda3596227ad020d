package apicheck

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/olmspec/olmspec/internal/memo"
	"github.com/olmspec/olmspec/internal/object"
)

// Resources checks the custom resources of one version of a CRD.
type Resources struct {
	kind    object.Kind
	version *definitionVersion
	*compiledSchema
}

type compiledSchema struct {
	structure *structural.Structural
	openAPI   validation.SchemaValidator
	// rules is nil if there are none.
	rules *cel.Validator
	err   error
}

// compiledSchemas are large, so few are kept.
var compiledSchemas = memo.Memo[digest, *compiledSchema]{Limit: 32}

// ResourcesOf returns the checks for one of a CRD's versions. It fails only for a CRD that the API server would refuse.
func ResourcesOf(crd *apiextensionsv1.CustomResourceDefinition, version *apiextensionsv1.CustomResourceDefinitionVersion) (*Resources, error) {
	checks := compiled(schemaIn(version))
	if checks.err != nil {
		return nil, fmt.Errorf("the schema of CRD %q: %w", crd.Name, checks.err)
	}
	kind := object.Defined(crd)
	kind.Version = version.Name
	return &Resources{kind: kind, version: version, compiledSchema: checks}, nil
}

func compiled(schema *jsonSchema) *compiledSchema {
	return compiledSchemas.Value(fingerprintOf(schema).digest, func() *compiledSchema { return compile(schema) })
}

// compile takes a missing schema for one that allows anything.
func compile(schema *jsonSchema) *compiledSchema {
	if schema == nil {
		schema = &jsonSchema{Type: "object", XPreserveUnknownFields: new(true)}
	}
	var internal apiextensions.JSONSchemaProps
	c := &compiledSchema{}
	if c.err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(schema, &internal, nil); c.err != nil {
		return c
	}
	if c.structure, c.err = structural.NewStructural(&internal); c.err != nil {
		return c
	}
	if c.err = defaulting.PruneDefaults(c.structure); c.err != nil {
		return c
	}
	c.openAPI, _, c.err = validation.NewSchemaValidator(&internal)
	c.rules = cel.NewValidator(c.structure, true, celconfig.PerCallLimit)
	return c
}

// Coerce prunes and defaults obj, as the API server does to what it is sent and to what it reads from storage. It
// returns the paths of the fields that the schema does not have.
func (r *Resources) Coerce(obj *unstructured.Unstructured) (unknown []string, err error) {
	_, _, unknown, err = objectmeta.GetObjectMetaWithOptions(obj.Object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return nil, Undecodable(r.kind, err)
	}
	unknown = append(unknown, pruning.PruneWithOptions(obj.Object, r.structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})...)
	defaulting.PruneNonNullableNullsWithoutDefaults(obj.Object, r.structure)
	fault, embedded := objectmeta.CoerceWithOptions(nil, obj.Object, r.structure, false, objectmeta.CoerceOptions{ReturnUnknownFieldPaths: true})
	if fault != nil {
		return nil, Undecodable(r.kind, fault)
	}
	defaulting.Default(obj.Object, r.structure)
	return append(unknown, embedded...), nil
}

// Admit edits obj into what would be stored, or returns the API server's refusal. old is nil for a creation.
func (r *Resources) Admit(obj, old *unstructured.Unstructured) error {
	if _, err := r.Coerce(obj); err != nil {
		return err
	}
	if old != nil {
		old = old.DeepCopy()
		old.SetAPIVersion(obj.GetAPIVersion())
		if _, err := r.Coerce(old); err != nil {
			return err
		}
	}
	if hasStatus(r.version) {
		delete(obj.Object, "status")
		if old != nil && old.Object["status"] != nil {
			obj.Object["status"] = old.Object["status"]
		}
	}
	return refusal(r.kind.GroupKind(), obj.GetName(), r.faults(obj, old))
}

// SchemaFaults checks obj against an OpenAPI schema alone, without defaults, list types or CEL rules.
func SchemaFaults(root *field.Path, schema *apiextensionsv1.JSONSchemaProps, obj *unstructured.Unstructured) field.ErrorList {
	checks := compiled(schema)
	if checks.err != nil {
		return field.ErrorList{field.InternalError(root, checks.err)}
	}
	return inStableOrder(validation.ValidateCustomResource(root, obj.Object, checks.openAPI))
}

// faults lets an update keep what was already wrong in a part that it does not change.
func (r *Resources) faults(obj, old *unstructured.Unstructured) field.ErrorList {
	faults := metadataFaults(obj, r.kind)
	var before any
	var leniency []cel.Option
	if old == nil {
		faults = append(faults, inStableOrder(validation.ValidateCustomResource(nil, obj.Object, r.openAPI))...)
	} else {
		pair := common.NewCorrelatedObject(obj.Object, old.Object, &model.Structural{Structural: r.structure})
		before, leniency = old.Object, []cel.Option{cel.WithRatcheting(pair)}
		faults = append(faults, inStableOrder(validation.ValidateCustomResourceUpdate(nil, obj.Object, before, r.openAPI, validation.WithRatcheting(pair)))...)
	}
	faults = append(faults, r.scaleFaults(obj)...)
	faults = append(faults, inStableOrder(objectmeta.Validate(nil, obj.Object, r.structure, false))...)
	if old == nil || len(listtype.ValidateListSetsAndMaps(nil, r.structure, old.Object)) == 0 {
		faults = append(faults, inStableOrder(listtype.ValidateListSetsAndMaps(nil, r.structure, obj.Object))...)
	}
	switch {
	case r.rules == nil:
		return faults
	case slices.ContainsFunc(faults, stopsRules):
		return append(faults, field.Invalid(nil, nil, "some validation rules were not checked because the object was invalid; correct the existing errors to complete validation"))
	}
	broken, _ := r.rules.Validate(context.Background(), nil, r.structure, obj.Object, before, celconfig.RuntimeCELCostBudget, leniency...)
	for _, fault := range broken {
		fault.BadValue = r.typeAt(fault.Field)
	}
	return append(faults, inStableOrder(broken)...)
}

// typeAt is what Kubernetes 1.34 shows in place of the value that broke a rule.
func (r *Resources) typeAt(path string) string {
	node := r.structure
	for step := range strings.FieldsFuncSeq(path, func(c rune) bool { return strings.ContainsRune(".[]", c) }) {
		if property, ok := node.Properties[step]; ok {
			node = &property
		} else if node.Items != nil {
			node = node.Items
		} else if node.AdditionalProperties != nil && node.AdditionalProperties.Structural != nil {
			node = node.AdditionalProperties.Structural
		}
	}
	return node.Type
}

func stopsRules(fault *field.Error) bool {
	return slices.Contains([]field.ErrorType{
		field.ErrorTypeRequired, field.ErrorTypeNotSupported, field.ErrorTypeTypeInvalid, field.ErrorTypeTooLong, field.ErrorTypeTooMany,
	}, fault.Type)
}

func (r *Resources) scaleFaults(obj *unstructured.Unstructured) (faults field.ErrorList) {
	if r.version.Subresources == nil || r.version.Subresources.Scale == nil {
		return nil
	}
	scale := r.version.Subresources.Scale
	for _, path := range []string{scale.SpecReplicasPath, scale.StatusReplicasPath} {
		at := spot{field.NewPath(path), &faults}
		switch replicas, _, err := unstructured.NestedInt64(obj.Object, strings.Split(path, ".")[1:]...); {
		case err != nil:
			at.invalid(replicas, err.Error())
		case replicas < 0:
			at.invalid(replicas, "should be a non-negative integer")
		case replicas > math.MaxInt32:
			at.invalid(replicas, fmt.Sprint("should be less than or equal to ", math.MaxInt32))
		}
	}
	return faults
}
