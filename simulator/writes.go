package simulator

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/apicheck"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
)

func (s *simulation) Apply(_ context.Context, obj object.Object) ([]string, error) {
	kind := object.KindOf(obj)
	var err error
	if u, ok := obj.(*unstructured.Unstructured); ok {
		if kind, err = s.world.Server.Kind(u.GroupVersionKind()); err != nil {
			return nil, err
		}
	}
	ref := kind.Ref(obj.GetNamespace(), obj.GetName())
	old, sent := s.world.Store.Find(ref), object.ShallowCopy(obj)
	if old != nil {
		// As with kubectl, a field dropped since the last apply is removed, and others' fields stay.
		if sent, err = kube.Merged(s.lastApplied[ref], obj, old, nil); err != nil {
			return nil, err
		}
	}
	warnings, err := s.write(kind, old, sent)
	if err == nil {
		s.lastApplied[ref] = obj
	}
	return warnings, err
}

func (s *simulation) Patch(_ context.Context, ref object.Ref, mergePatch []byte) ([]string, error) {
	old := s.world.Store.Find(ref)
	if old == nil {
		return nil, apierrors.NewNotFound(ref.Kind.Resource().GroupResource(), ref.Name)
	}
	patched, err := kube.Patched(old, mergePatch)
	if err != nil {
		return nil, err
	}
	return s.write(ref.Kind, old, patched)
}

// write is a user's create or update. It may edit obj, and the store keeps it.
func (s *simulation) write(kind object.Kind, old, obj object.Object) ([]string, error) {
	fields, _ := obj.(*unstructured.Unstructured)
	if _, known := object.Known(kind.GroupKind()); known && fields != nil {
		var err error
		if fields, err = s.world.Server.InStoredVersion(fields); err != nil {
			return nil, err
		}
		if obj, err = object.TypedStrictly(fields); err != nil {
			return nil, apicheck.Undecodable(kind, err)
		}
	}
	if untyped, ok := obj.(*unstructured.Unstructured); ok {
		if err := s.world.Server.RefuseUnknownFields(kind, untyped); err != nil {
			return nil, err
		}
	}
	kube.KeepStatus(old, obj)
	if kind == object.Namespace {
		obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{corev1.LabelMetadataName: obj.GetName()}))
	}
	warnings, err := s.olm.Admit(old, obj, fields)
	if err != nil {
		return nil, err
	}
	return warnings, s.world.Server.Write(obj)
}
