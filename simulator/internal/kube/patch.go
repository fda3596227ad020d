package kube

import (
	"encoding/json"
	"errors"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/olmspec/olmspec/internal/object"
)

// Patched returns a copy of obj with a JSON merge patch applied.
func Patched(obj object.Object, mergePatch []byte) (*unstructured.Unstructured, error) {
	document, err := toJSON(obj)
	if err != nil {
		return nil, err
	}
	return decode(jsonpatch.MergePatch(document, mergePatch))
}

// Merged returns a copy of live with the fields of target, and without those that only original has. Lists are
// merged by key if keys is not nil, and otherwise replaced. original may be nil.
func Merged(original, target, live object.Object, keys strategicpatch.LookupPatchMeta) (*unstructured.Unstructured, error) {
	was, wasErr := toJSON(original)
	wanted, wantedErr := toJSON(target)
	is, isErr := toJSON(live)
	if err := errors.Join(wasErr, wantedErr, isErr); err != nil {
		return nil, err
	}
	if keys == nil {
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(was, wanted, is)
		if err != nil {
			return nil, err
		}
		return decode(jsonpatch.MergePatch(is, patch))
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(was, wanted, is, keys, true)
	if err != nil {
		return nil, err
	}
	return decode(strategicpatch.StrategicMergePatchUsingLookupPatchMeta(is, patch, keys))
}

// decode reads the result of patching.
func decode(document []byte, err error) (*unstructured.Unstructured, error) {
	patched := &unstructured.Unstructured{}
	if err == nil {
		err = patched.UnmarshalJSON(document)
	}
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return patched, nil
}

// toJSON leaves out the status of a kind with a Go type, which a patch does not reach. A nil object gives no bytes.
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
