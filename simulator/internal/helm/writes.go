package helm

import (
	"errors"
	"reflect"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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
	if r.isAsLeft(ref, live) && !r.seen[ref].shared && !isExported(target) {
		return r.write(ref, live, target, false)
	}
	if original == nil {
		original = target
	}
	return r.patch(ref, original, target, live)
}

// patch merges lists by key where the kind's Go type says how, and replaces them otherwise.
//
// Upstream: pkg/kube/client.go, createPatch.
func (r *Release) patch(ref object.Ref, original, target, live object.Object) error {
	if isExported(target) {
		stale := errors.New("the object has been modified; please apply your changes to the latest version and try again")
		return apierrors.NewConflict(ref.Kind.Resource().GroupResource(), ref.Name, stale)
	}
	var keys strategicpatch.LookupPatchMeta
	if _, untyped := live.(*unstructured.Unstructured); !untyped && ref.Kind != object.CustomResourceDefinition {
		keys = strategicpatch.PatchMetaFromStruct{T: reflect.TypeOf(live).Elem()}
	}
	merged, err := kube.Merged(withoutVersions(original), withoutVersions(target), withoutVersions(live), keys)
	if err != nil {
		return err
	}
	typed, err := object.Typed(merged)
	if err != nil {
		return err
	}
	if crd, ok := target.(*apiextensionsv1.CustomResourceDefinition); ok {
		typed.(*apiextensionsv1.CustomResourceDefinition).Spec.Versions = crd.Spec.Versions
	}
	return r.write(ref, live, typed, true)
}

// isExported reports whether a manifest has the resourceVersion of some other cluster. Helm leaves that out of a
// creation, but not out of a patch.
func isExported(wanted object.Object) bool { return wanted.GetResourceVersion() != "" }

// withoutVersions keeps a CRD's schemas, which can take megabytes, out of a merge. The target's list wins it whole.
func withoutVersions(obj object.Object) object.Object {
	if crd, ok := obj.(*apiextensionsv1.CustomResourceDefinition); ok {
		crd = object.ShallowCopy(crd)
		crd.Spec.Versions = nil
		return crd
	}
	return obj
}

func (r *Release) write(ref object.Ref, live, obj object.Object, shared bool) error {
	kube.KeepStatus(live, obj)
	if err := r.world.Server.Write(obj); err != nil {
		return err
	}
	r.seen[ref] = sighting{r.world.Store.Find(ref), shared}
	return nil
}

// forgetHistory lets the target replace a live CRD even if it changes the scope or drops a stored version.
func (r *Release) forgetHistory(live, target object.Object) object.Object {
	crd, isCRD := live.(*apiextensionsv1.CustomResourceDefinition)
	wanted, wantsCRD := target.(*apiextensionsv1.CustomResourceDefinition)
	if !isCRD || !wantsCRD || crd.Spec.Scope == wanted.Spec.Scope && reflect.DeepEqual(crd.Spec.Versions, wanted.Spec.Versions) {
		return live
	}
	return r.world.Server.Unconstrain(crd, wanted)
}
