// Package kube simulates the parts of Kubernetes that OLM's outcomes depend on: the API server's checks, garbage
// collection, and Deployments that become ready. Upstream files are those of Kubernetes v1.34.3.
package kube

import (
	"errors"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/apicheck"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// Fields is an object as a user sent it.
type Fields = *unstructured.Unstructured

// Server writes to a store as an API server would. Its errors are the API server's.
type Server struct {
	// platform is read only through Ask.
	platform platform.Platform
	// Alike are other platforms, for as long as they would have given every answer that this one gave.
	Alike []platform.Platform
	api   cluster.API
	store *store.Store
	// storedIn is the version in which each custom resource was last stored.
	storedIn map[types.UID]string
	// unstarted is the Deployments that DoubtPods has not looked at.
	unstarted []object.Ref
	// Warn is told where a real cluster might do otherwise.
	Warn func(message string)
}

// NewServer returns a server for a cluster that has the given OLM's CRDs.
func NewServer(api cluster.API, on platform.Platform, objects *store.Store) *Server {
	return &Server{platform: on, api: api, store: objects, storedIn: map[types.UID]string{}}
}

// Create adds an object. The store keeps obj itself, so the caller must not edit it afterwards. An object that
// exists is checked first as if it were new.
//
// Upstream: staging/src/k8s.io/apiserver/pkg/registry/generic/registry/store.go, create.
func (s *Server) Create(obj object.Object) error {
	obj, err := s.CheckNew(obj)
	if err != nil {
		return err
	}
	if ref := object.RefTo(obj); s.store.Find(ref) != nil {
		return apierrors.NewAlreadyExists(ref.Kind.Resource().GroupResource(), ref.Name)
	}
	s.put(obj)
	return nil
}

// Write creates or replaces an object. The store keeps obj itself, so the caller must not edit it afterwards.
func (s *Server) Write(obj object.Object) error {
	obj, err := s.Check(obj)
	if err == nil {
		s.put(obj)
	}
	return err
}

func (s *Server) put(obj object.Object) {
	s.doubtWrite(obj, s.store.Find(object.RefTo(obj)))
	s.store.Put(obj)
	if resource, ok := obj.(Fields); ok {
		if crd := s.definitionOf(resource.GroupVersionKind().GroupKind()); crd != nil {
			s.storedIn[obj.GetUID()] = storageVersion(crd)
		}
	}
}

// Check is a dry run of Write. It returns the object as it would be stored.
func (s *Server) Check(obj object.Object) (object.Object, error) {
	obj, err := s.receive(obj)
	if err != nil {
		return nil, err
	}
	return obj, s.admit(obj, s.store.Find(object.RefTo(obj)))
}

// CheckNew is a dry run of Create, which does not mind that the object exists.
func (s *Server) CheckNew(obj object.Object) (object.Object, error) {
	obj, err := s.receive(obj)
	if err == nil {
		err = s.admit(obj, nil)
	}
	if err == nil && obj.GetResourceVersion() != "" {
		err = errors.New("resourceVersion should not be set on objects to be created")
	}
	return obj, err
}

// receive gives obj its Go type, and finds the collection that it is sent to. kube-system is always there, though no
// scenario sees it listed.
func (s *Server) receive(obj object.Object) (object.Object, error) {
	kind := object.KindOf(obj)
	var err error
	if u, ok := obj.(*unstructured.Unstructured); ok {
		if kind, err = s.Kind(u.GroupVersionKind()); err != nil {
			return nil, err
		}
		if u, err = s.InStoredVersion(u); err != nil {
			return nil, err
		}
		if obj, err = object.Typed(u); err != nil {
			return nil, apicheck.Undecodable(kind, err)
		}
	}
	if !kind.Namespaced {
		obj.SetNamespace("")
	} else if obj.GetNamespace() != metav1.NamespaceSystem && s.store.Find(object.Namespace.Ref("", obj.GetNamespace())) == nil {
		return nil, apierrors.NewNotFound(object.Namespace.Resource().GroupResource(), obj.GetNamespace())
	}
	return obj, nil
}

// admit edits obj into what would be stored, or refuses it. old is nil for a creation.
func (s *Server) admit(obj, old object.Object) error {
	if resources, err := s.resourcesLike(obj); err != nil {
		return err
	} else if resources != nil {
		before, _ := old.(Fields)
		if err := resources.Admit(obj.(Fields), before); err != nil {
			return err
		}
		return s.convertForStorage(obj)
	}
	if err := apicheck.Admit(obj, old); err != nil {
		return err
	}
	switch obj := obj.(type) {
	case *definition:
		before, _ := old.(*definition)
		s.acceptNames(obj, before)
		return Ask(s, func(p platform.Platform) error { return apicheck.LibraryRefusal(obj, p.KubernetesMinor()) })
	case *v1alpha1.ClusterServiceVersion:
		// One that was found on a cluster may be older than today's rules, and can still be edited.
		if before, ok := old.(*v1alpha1.ClusterServiceVersion); !ok || apicheck.CSVRefusal(before) == nil {
			return apicheck.CSVRefusal(obj)
		}
	case *corev1.Service:
		return s.allocateNodePorts(obj, old)
	case Fields:
		return s.keepOneDefaultPriority(obj, old)
	}
	return nil
}

// EnsureNamespace adds a namespace that the cluster is taken to have already. An empty name adds none.
func (s *Server) EnsureNamespace(name string) {
	if name != "" && s.store.Find(object.Namespace.Ref("", name)) == nil {
		s.store.Put(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels.Set{corev1.LabelMetadataName: name}}})
	}
}
