package kube

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/object"
)

// Delete removes an object and, as the garbage collector does, whatever is left without an owner. A Namespace
// takes its content with it, and a CRD its custom resources. Finalizers hold nothing up.
func (s *Server) Delete(ref object.Ref) error {
	deleted := s.store.Remove(ref)
	if deleted == nil {
		return apierrors.NewNotFound(ref.Kind.Resource().GroupResource(), ref.Name)
	}
	s.collect(deleted)
	return nil
}

// Upstream: pkg/controller/garbagecollector/garbagecollector.go, attemptToDeleteItem.
func (s *Server) collect(deleted object.Object) {
	s.doubtDeletion(deleted)
	ownedByDeleted := func(owner metav1.OwnerReference) bool { return owner.UID == deleted.GetUID() }
	for _, listed := range s.store.All() {
		if !contains(deleted, listed) && !slices.ContainsFunc(listed.GetOwnerReferences(), ownedByDeleted) {
			continue
		}
		// Collecting an earlier object may have changed or removed this one.
		ref := object.RefTo(listed)
		obj := s.store.Find(ref)
		if obj == nil {
			continue
		}
		owners := slices.DeleteFunc(slices.Clone(obj.GetOwnerReferences()), ownedByDeleted)
		if contains(deleted, obj) || len(owners) == 0 {
			s.collect(s.store.Remove(ref))
			continue
		}
		kept := object.ShallowCopy(obj)
		kept.SetOwnerReferences(owners)
		s.store.Put(kept)
	}
}

func contains(container, obj object.Object) bool {
	switch container := container.(type) {
	case *corev1.Namespace:
		return obj.GetNamespace() == container.Name
	case *definition:
		return object.KindOf(obj).GroupKind() == object.Defined(container).GroupKind()
	default:
		return false
	}
}
