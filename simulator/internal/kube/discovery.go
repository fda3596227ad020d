package kube

import (
	"fmt"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsv1beta1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1beta1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/internal/apicheck"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// Kind finds a served kind, or returns the error that a client gets for one that is not.
func (s *Server) Kind(gvk schema.GroupVersionKind) (object.Kind, error) {
	known, isKnown := object.Known(gvk.GroupKind())
	if isKnown && s.api.Serves(known) && (known.Version == gvk.Version || isOlderName(gvk)) {
		return known, nil
	}
	if crd := s.definitionOf(gvk.GroupKind()); crd != nil {
		if apihelpers.HasServedCRDVersion(crd, gvk.Version) {
			return object.Defined(crd), nil
		}
	} else if api, served := s.PlatformAPI(gvk); served && isKnown {
		return known, nil
	} else if served {
		return api.Kind, nil
	}
	return object.Kind{}, &meta.NoKindMatchError{GroupKind: gvk.GroupKind(), SearchedVersions: []string{gvk.Version}}
}

// isOlderName reports the served versions of OLM's kinds other than the one that is stored.
func isOlderName(gvk schema.GroupVersionKind) bool {
	return gvk == object.OperatorGroup.GroupKind().WithVersion("v1alpha2") ||
		gvk == object.OperatorCondition.GroupKind().WithVersion("v1")
}

// Serves reports whether discovery lists the kind.
func (s *Server) Serves(gvk schema.GroupVersionKind) bool {
	_, err := s.Kind(gvk)
	return err == nil
}

// PlatformServes reports whether the platform, or OLM itself, has some kind in a group and version.
func (s *Server) PlatformServes(version schema.GroupVersion) bool {
	return Ask(s, func(p platform.Platform) bool {
		return slices.ContainsFunc(slices.Collect(p.APIs()), func(api platform.API) bool { return api.GroupVersion() == version })
	}) || slices.ContainsFunc(object.KnownKinds(), func(kind object.Kind) bool { return kind.GroupVersion() == version && s.api.Serves(kind) })
}

// Definition returns the named CRD, or nil. OpenShift comes with some 150, which most scenarios never meet, so
// each is put in the store only when it is first asked for here.
func (s *Server) Definition(name string) *apiextensionsv1.CustomResourceDefinition {
	crd := store.Get[*definition](s.store, "", name)
	if crd == nil {
		if crd = s.standIn(name); crd != nil {
			s.acceptNames(crd, nil)
			s.store.Put(crd)
		}
	}
	return crd
}

func (s *Server) standIn(name string) *definition {
	if !platform.KnowsDefinition(name) {
		return nil
	}
	return Ask(s, func(p platform.Platform) *definition {
		return p.StandIn(func(api platform.API) bool { return api.Server == platform.CRD && api.Name() == name })
	})
}

// Upgrade moves the server to another platform. The objects of an API that goes away stay in the store.
func (s *Server) Upgrade(to platform.Platform) {
	s.platform = to
	for _, crd := range store.List[*definition](s.store, "") {
		if platform.IsStandIn(crd) {
			s.store.Remove(object.RefTo(crd))
			s.Definition(crd.Name)
		}
	}
}

// InStoredVersion converts an object of one of object.KnownKinds that is written in another served version. It
// takes obj over. The kinds differ from version to version only in their defaults, but for CRDs.
func (s *Server) InStoredVersion(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	written := obj.GroupVersionKind()
	kind, known := object.Known(written.GroupKind())
	if !known || kind.GroupVersionKind == written {
		return obj, nil
	} else if kind != object.CustomResourceDefinition {
		obj.SetGroupVersionKind(kind.GroupVersionKind)
		return obj, nil
	}
	var beta apiextensionsv1beta1.CustomResourceDefinition
	var internal apiextensions.CustomResourceDefinition
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &beta); err != nil {
		return nil, apicheck.Undecodable(kind, err)
	}
	apiextensionsv1beta1.SetObjectDefaults_CustomResourceDefinition(&beta)
	if err := apiextensionsv1beta1.Convert_v1beta1_CustomResourceDefinition_To_apiextensions_CustomResourceDefinition(&beta, &internal, nil); err != nil {
		return nil, apicheck.Undecodable(kind, err)
	}
	crd := &definition{}
	if err := apiextensionsv1.Convert_apiextensions_CustomResourceDefinition_To_v1_CustomResourceDefinition(&internal, crd, nil); err != nil {
		return nil, apicheck.Undecodable(kind, err)
	}
	s.Warn(fmt.Sprintf("CRD %q is in %s, whose schemas are not checked", crd.Name, written.GroupVersion()))
	// The old version asked far less of a schema than the checks here do.
	crd.Spec.PreserveUnknownFields = false
	for i := range crd.Spec.Versions {
		crd.Spec.Versions[i].Schema = platform.OpenSchema()
	}
	return object.Unstructured(crd)
}
