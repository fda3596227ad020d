package helm

import (
	"encoding/json"
	"reflect"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
)

// sighting is an object as the release last left it.
type sighting struct {
	object object.Object
	// shared says that it may hold fields of someone else's, which only a patch would keep.
	shared bool
}

// isAsLeft reports whether nothing but its status has changed since the release wrote an object.
func (r *Release) isAsLeft(ref object.Ref, live object.Object) bool {
	seen, ok := r.seen[ref]
	if !ok || seen.object == live {
		return ok
	}
	left := object.ShallowCopy(seen.object)
	kube.KeepStatus(live, left)
	if !reflect.DeepEqual(left, live) {
		return false
	}
	r.seen[ref] = sighting{live, seen.shared}
	return true
}

func (r *Release) create(ref object.Ref, obj object.Object) error {
	return r.write(ref, nil, obj, false)
}

// update replaces an object that only this release has written, which comes to the same as patching it.
func (r *Release) update(ref object.Ref, original, target, live object.Object) error {
	if r.isAsLeft(ref, live) && !r.seen[ref].shared {
		return r.write(ref, live, target, false)
	}
	if original == nil {
		original = target
	}
	return r.patch(ref, original, target, live)
}

func (r *Release) patch(ref object.Ref, original, target, live object.Object) error {
	merged, err := mergeThreeWays(original, target, live)
	if err != nil {
		return err
	}
	return r.write(ref, live, merged, true)
}

func (r *Release) write(ref object.Ref, live, obj object.Object, shared bool) error {
	kube.KeepStatus(live, obj)
	if err := r.world.Server.Write(obj); err != nil {
		return err
	}
	r.seen[ref] = sighting{r.world.Store.Find(ref), shared}
	return nil
}

// forgetHistory takes from a live CRD all that would make the API server refuse the target.
func (r *Release) forgetHistory(live, target object.Object) object.Object {
	crd, isCRD := live.(*apiextensionsv1.CustomResourceDefinition)
	wanted, wantsCRD := target.(*apiextensionsv1.CustomResourceDefinition)
	if !isCRD || !wantsCRD || crd.Spec.Scope == wanted.Spec.Scope && reflect.DeepEqual(crd.Spec.Versions, wanted.Spec.Versions) {
		return live
	}
	blank := object.ShallowCopy(crd)
	blank.Spec.Scope, blank.Status.StoredVersions = wanted.Spec.Scope, nil
	r.world.Store.Put(blank)
	return blank
}

// mergeThreeWays gives live the fields of target, and drops those that only original has.
func mergeThreeWays(original, target, live object.Object) (object.Object, error) {
	var documents [3][]byte
	for i, version := range []object.Object{original, target, live} {
		u, err := object.Unstructured(version)
		if err != nil {
			return nil, err
		}
		delete(u.Object, "status")
		if documents[i], err = json.Marshal(u.Object); err != nil {
			return nil, err
		}
	}
	document, err := mergeDocuments(documents[0], documents[1], documents[2], live)
	if err != nil {
		return nil, err
	}
	merged := &unstructured.Unstructured{}
	if err := merged.UnmarshalJSON(document); err != nil {
		return nil, err
	}
	return object.Typed(merged)
}

// mergeDocuments merges lists by key where the kind's Go type says how, and replaces them otherwise.
func mergeDocuments(original, target, live []byte, example object.Object) ([]byte, error) {
	switch example.(type) {
	case *unstructured.Unstructured, *apiextensionsv1.CustomResourceDefinition:
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(original, target, live)
		if err != nil {
			return nil, err
		}
		return jsonpatch.MergePatch(live, patch)
	}
	keys, err := strategicpatch.NewPatchMetaFromStruct(example)
	if err != nil {
		return nil, err
	}
	patch, err := strategicpatch.CreateThreeWayMergePatch(original, target, live, keys, true)
	if err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(live, patch, keys)
}
