package kube

import (
	"cmp"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/internal/apicheck"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

type definition = apiextensionsv1.CustomResourceDefinition

// resourcesLike returns the checks for a custom resource's kind and version, or nil for any other object.
func (s *Server) resourcesLike(obj object.Object) (*apicheck.Resources, error) {
	gvk := obj.GetObjectKind().GroupVersionKind()
	if _, known := object.Known(object.KindOf(obj).GroupKind()); known {
		return nil, nil
	}
	crd := s.definitionOf(gvk.GroupKind())
	if crd == nil || VersionOf(crd, gvk.Version) == nil {
		return nil, nil
	}
	return apicheck.ResourcesOf(crd, VersionOf(crd, gvk.Version))
}

// List returns a kind's objects as a client reads them: a custom resource is pruned and defaulted by its CRD as that
// is now. An empty namespace stands for all.
//
// Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/customresource_handler.go, schemaCoercingDecoder.
func (s *Server) List(kind object.Kind, namespace string) ([]object.Object, error) {
	objects := s.store.List(kind, namespace)
	for i, obj := range objects {
		resources, err := s.resourcesLike(obj)
		if resources != nil {
			read := obj.(*unstructured.Unstructured).DeepCopy()
			_, err = resources.Coerce(read)
			objects[i] = read
		}
		if err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// RefuseUnknownFields is the strict reading that kubectl asks for, of a kind without a Go type.
func (s *Server) RefuseUnknownFields(kind object.Kind, sent Fields) error {
	resources, err := s.resourcesLike(sent)
	if resources == nil {
		return cmp.Or(err, apicheck.StrictRefusal(kind, apicheck.UnknownFields(sent)))
	}
	unknown, err := resources.Coerce(sent.DeepCopy())
	return cmp.Or(err, apicheck.StrictRefusal(kind, unknown))
}

func (s *Server) definitionOf(kind schema.GroupKind) *definition {
	for _, crd := range store.List[*definition](s.store, "") {
		if crd.Spec.Group == kind.Group && crd.Spec.Names.Kind == kind.Kind && !apihelpers.IsCRDConditionFalse(crd, apiextensionsv1.Established) {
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

// Unconstrain clears the scope, kind and stored versions of a stored CRD, on which an update to next could be refused.
// It is for when one of the two is a stand-in, whose scope and versions are guesses.
func (s *Server) Unconstrain(stored, next *definition) *definition {
	blank := object.ShallowCopy(stored)
	blank.Spec.Scope, blank.Spec.Names.Kind, blank.Status.StoredVersions = next.Spec.Scope, next.Spec.Names.Kind, nil
	s.store.Put(blank)
	return blank
}
