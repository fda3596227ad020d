package kube

import (
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

type definition = apiextensionsv1.CustomResourceDefinition

// admitDefinition checks a CRD's versions, and gives it the status that it soon has on a cluster.
//
// Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/validation/validation.go,
// ValidateCustomResourceDefinitionUpdate.
func (s *Server) admitDefinition(crd *definition) field.ErrorList {
	var faults field.ErrorList
	if want := crd.Spec.Names.Plural + "." + crd.Spec.Group; crd.Name != want {
		faults = append(faults, field.Invalid(field.NewPath("metadata", "name"), crd.Name, `must be spec.names.plural+"."+spec.group`))
	}
	var stored []string
	if old := store.Get[*definition](s.store, "", crd.Name); old != nil {
		stored = slices.Clone(old.Status.StoredVersions)
		if old.Spec.Scope != crd.Spec.Scope {
			faults = append(faults, field.Invalid(field.NewPath("spec", "scope"), crd.Spec.Scope, "field is immutable"))
		}
	}
	storageVersions := 0
	for i, version := range crd.Spec.Versions {
		if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
			faults = append(faults, field.Required(field.NewPath("spec", "versions").Index(i).Child("schema", "openAPIV3Schema"), ""))
		}
		if !version.Storage {
			continue
		}
		storageVersions++
		if !slices.Contains(stored, version.Name) {
			stored = append(stored, version.Name)
		}
	}
	if storageVersions != 1 {
		faults = append(faults, field.Invalid(field.NewPath("spec", "versions"), field.OmitValueType{}, "must have exactly one version marked as storage version"))
	}
	for i, name := range stored {
		if VersionOf(crd, name) == nil {
			faults = append(faults, field.Invalid(field.NewPath("status", "storedVersions").Index(i), name,
				"missing from spec.versions; "+name+" was previously a storage version, and must remain in spec.versions until a storage migration ensures no data remains persisted in "+name+" and removes "+name+" from status.storedVersions"))
		}
	}
	crd.Status = apiextensionsv1.CustomResourceDefinitionStatus{
		AcceptedNames:  crd.Spec.Names,
		StoredVersions: stored,
		Conditions: []apiextensionsv1.CustomResourceDefinitionCondition{
			{Type: apiextensionsv1.NamesAccepted, Status: apiextensionsv1.ConditionTrue, Reason: "NoConflicts", Message: "no conflicts found"},
			{Type: apiextensionsv1.Established, Status: apiextensionsv1.ConditionTrue, Reason: "InitialNamesAccepted", Message: "the initial names have been accepted"},
		},
	}
	return faults
}

// Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/registry/customresource/validator.go, Validate.
func (s *Server) admitCustomResource(obj *unstructured.Unstructured) field.ErrorList {
	gvk := obj.GroupVersionKind()
	crd := s.definitionOf(gvk.GroupKind())
	if crd == nil {
		return nil
	}
	return ValidateCustomResource(VersionOf(crd, gvk.Version), obj)
}

// ValidateCustomResource checks obj against the OpenAPI schema of one version of a CRD.
func ValidateCustomResource(version *apiextensionsv1.CustomResourceDefinitionVersion, obj *unstructured.Unstructured) field.ErrorList {
	if version == nil || version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
		return nil
	}
	var internal apiextensions.JSONSchemaProps
	err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &internal, nil)
	if err != nil {
		return field.ErrorList{field.InternalError(nil, err)}
	}
	validator, _, err := validation.NewSchemaValidator(&internal)
	if err != nil {
		return field.ErrorList{field.InternalError(nil, err)}
	}
	return validation.ValidateCustomResource(nil, obj.Object, validator)
}

func (s *Server) definitionOf(kind schema.GroupKind) *definition {
	for _, crd := range store.List[*definition](s.store, "") {
		if crd.Spec.Group == kind.Group && crd.Spec.Names.Kind == kind.Kind {
			return crd
		}
	}
	return nil
}

// VersionOf returns the named version of a CRD, served or not, or nil.
func VersionOf(crd *definition, name string) *apiextensionsv1.CustomResourceDefinitionVersion {
	for i := range crd.Spec.Versions {
		if crd.Spec.Versions[i].Name == name {
			return &crd.Spec.Versions[i]
		}
	}
	return nil
}

// Unconstrain clears the scope and stored versions of a stored CRD, on which an update to next could be refused.
// It is for when one of the two is a stand-in, whose scope and versions are guesses.
func (s *Server) Unconstrain(stored, next *definition) *definition {
	blank := object.ShallowCopy(stored)
	blank.Spec.Scope, blank.Status.StoredVersions = next.Spec.Scope, nil
	s.store.Put(blank)
	return blank
}
