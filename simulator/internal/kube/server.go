// Package kube simulates the parts of Kubernetes that OLM's outcomes depend on: the API server's checks, garbage
// collection, and Deployments that become ready. Upstream files are those of Kubernetes v1.34.3.
package kube

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// Version is the Kubernetes version that is simulated.
const Version = "1.34.3"

// Fields is an object as a user sent it.
type Fields = *unstructured.Unstructured

// Server writes to a store as an API server would. Its errors are the API server's.
type Server struct {
	api   cluster.API
	store *store.Store
}

// NewServer returns a server for a cluster that has the given OLM's CRDs.
func NewServer(api cluster.API, objects *store.Store) *Server {
	return &Server{api: api, store: objects}
}

// Kind finds a served kind, or returns the error that a client gets for one that is not.
func (s *Server) Kind(gvk schema.GroupVersionKind) (object.Kind, error) {
	if kind, ok := object.Known(gvk.GroupKind()); ok && s.api.Serves(kind) && (kind.Version == gvk.Version || isOlderName(gvk)) {
		return kind, nil
	}
	if crd := s.definitionOf(gvk.GroupKind()); crd != nil && apihelpers.HasServedCRDVersion(crd, gvk.Version) {
		return object.Defined(crd), nil
	}
	return object.Kind{}, &meta.NoKindMatchError{GroupKind: gvk.GroupKind(), SearchedVersions: []string{gvk.Version}}
}

// isOlderName reports the served versions of OLM's kinds other than the one that is stored.
func isOlderName(gvk schema.GroupVersionKind) bool {
	return gvk == object.OperatorGroup.GroupKind().WithVersion("v1alpha2") ||
		gvk == object.OperatorCondition.GroupKind().WithVersion("v1")
}

// Create adds an object. The store keeps obj itself, so the caller must not edit it afterwards.
func (s *Server) Create(obj object.Object) error {
	if ref := object.RefTo(obj); s.store.Find(ref) != nil {
		return apierrors.NewAlreadyExists(ref.Kind.Resource().GroupResource(), ref.Name)
	}
	return s.Write(obj)
}

// Write creates or replaces an object. The store keeps obj itself, so the caller must not edit it afterwards.
func (s *Server) Write(obj object.Object) error {
	obj, err := s.Check(obj)
	if err == nil {
		s.store.Put(obj)
	}
	return err
}

// Check is a dry run of Write. It returns the object as it would be stored.
func (s *Server) Check(obj object.Object) (object.Object, error) {
	kind := object.KindOf(obj)
	var err error
	if u, ok := obj.(*unstructured.Unstructured); ok {
		if kind, err = s.Kind(u.GroupVersionKind()); err != nil {
			return nil, err
		}
		if obj, err = object.Typed(u); err != nil {
			return nil, Undecodable(kind, err)
		}
	}
	if !kind.Namespaced {
		obj.SetNamespace("")
	} else if s.store.Find(object.Namespace.Ref("", obj.GetNamespace())) == nil {
		return nil, apierrors.NewNotFound(object.Namespace.Resource().GroupResource(), obj.GetNamespace())
	}
	faults := metadataFaults(obj, kind)
	switch obj := obj.(type) {
	case *apiextensionsv1.CustomResourceDefinition:
		faults = append(faults, s.admitDefinition(obj)...)
	case *appsv1.Deployment:
		faults = append(faults, s.admitDeployment(obj)...)
	case *unstructured.Unstructured:
		faults = append(faults, s.admitCustomResource(obj)...)
	}
	if len(faults) > 0 {
		return nil, apierrors.NewInvalid(kind.GroupKind(), obj.GetName(), faults)
	}
	return obj, nil
}

// Undecodable is the refusal of an object that does not fit its kind's fields.
func Undecodable(kind object.Kind, cause error) error {
	return apierrors.NewBadRequest(fmt.Sprintf("%s in version %q cannot be handled as a %s: %v", kind.Kind, kind.Version, kind.Kind, cause))
}

// EnsureNamespace adds a namespace that the cluster is taken to have already. An empty name adds none.
func (s *Server) EnsureNamespace(name string) {
	if name != "" && s.store.Find(object.Namespace.Ref("", name)) == nil {
		s.store.Put(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels.Set{corev1.LabelMetadataName: name}}})
	}
}
