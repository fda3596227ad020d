package simulator

import (
	"context"
	"encoding/json"
	"maps"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"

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
	var warnings []string
	if old := s.world.Store.Find(ref); old == nil {
		warnings, err = s.write(kind, nil, object.ShallowCopy(obj))
	} else {
		warnings, err = s.reapply(ref, old, obj)
	}
	if err == nil {
		s.lastApplied[ref] = obj
	}
	return warnings, err
}

// reapply merges three ways, so that a field dropped since the last apply is removed and others' fields stay.
func (s *simulation) reapply(ref object.Ref, old, obj object.Object) ([]string, error) {
	var documents [3][]byte
	for i, version := range []object.Object{s.lastApplied[ref], obj, old} {
		var err error
		if documents[i], err = toJSON(version); err != nil {
			return nil, err
		}
	}
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(documents[0], documents[1], documents[2])
	if err != nil {
		return nil, err
	}
	return s.patch(ref.Kind, old, patch)
}

func (s *simulation) Patch(_ context.Context, ref object.Ref, mergePatch []byte) ([]string, error) {
	old := s.world.Store.Find(ref)
	if old == nil {
		return nil, apierrors.NewNotFound(ref.Kind.Resource().GroupResource(), ref.Name)
	}
	return s.patch(ref.Kind, old, mergePatch)
}

func (s *simulation) patch(kind object.Kind, old object.Object, mergePatch []byte) ([]string, error) {
	document, err := toJSON(old)
	if err != nil {
		return nil, err
	}
	patched := &unstructured.Unstructured{}
	if document, err = jsonpatch.MergePatch(document, mergePatch); err == nil {
		err = patched.UnmarshalJSON(document)
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return s.write(kind, old, patched)
}

// write is a user's create or update. It takes obj over.
func (s *simulation) write(kind object.Kind, old, obj object.Object) ([]string, error) {
	fields, _ := obj.(*unstructured.Unstructured)
	if _, known := object.Known(kind.GroupKind()); known && fields != nil {
		fields.SetGroupVersionKind(kind.GroupVersionKind)
		var err error
		if obj, err = object.TypedStrictly(fields); err != nil {
			return nil, kube.Undecodable(kind, err)
		}
	}
	kube.KeepStatus(old, obj)
	if kind == object.Namespace {
		named := labels.Set{}
		maps.Copy(named, obj.GetLabels())
		named[corev1.LabelMetadataName] = obj.GetName()
		obj.SetLabels(named)
	}
	warnings, err := s.olm.Admit(old, obj, fields)
	if err != nil {
		return nil, err
	}
	return warnings, s.world.Server.Write(obj)
}

// toJSON leaves out the status, which users cannot write. A nil object gives no bytes.
func toJSON(obj object.Object) ([]byte, error) {
	if obj == nil {
		return nil, nil
	}
	u, err := object.Unstructured(obj)
	if err != nil {
		return nil, err
	}
	if _, isUnstructured := obj.(*unstructured.Unstructured); !isUnstructured {
		delete(u.Object, "status")
	}
	return json.Marshal(u.Object)
}
