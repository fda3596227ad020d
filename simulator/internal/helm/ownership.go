package helm

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/object"
)

const (
	managedByLabel      = "app.kubernetes.io/managed-by"
	nameAnnotation      = "meta.helm.sh/release-name"
	namespaceAnnotation = "meta.helm.sh/release-namespace"
)

// ConflictError says that an object of the manifest exists, and is not marked as the release's.
type ConflictError struct {
	Object object.Ref
	// Upgrading is false for a first install.
	Upgrading bool
	faults    []string
}

func (e *ConflictError) Error() string {
	action := "install"
	if e.Upgrading {
		action = "update"
	}
	return fmt.Sprintf("Unable to continue with %s: %s in namespace %q exists and cannot be imported into the current release: invalid ownership metadata; %s",
		action, e.Object, e.Object.Namespace, strings.Join(e.faults, "; "))
}

// checkOwnership looks only at the objects that are new to the release, and reports one of the first kind in conflict.
//
// Upstream: pkg/action/validate.go, existingResourceConflict.
func (r *Release) checkOwnership(revision *Revision) error {
	current := r.current()
	var conflicts []*ConflictError
	for _, res := range revision.resources {
		if len(conflicts) > 0 && conflicts[0].Object.Kind != res.ref.Kind {
			break
		}
		if current.find(res.ref) != nil {
			continue
		}
		var faults []string
		if live := r.world.Store.Find(res.ref); live != nil {
			faults = r.ownershipFaults(live)
		} else if r.world.Server.IsStock(res.ref) {
			faults = r.ownershipFaults(new(metav1.ObjectMeta))
		}
		if len(faults) > 0 {
			conflicts = append(conflicts, &ConflictError{Object: res.ref, Upgrading: current != nil, faults: faults})
		}
	}
	if len(conflicts) == 0 {
		return nil
	}
	return r.blame(conflicts)
}

// blame picks the conflict to report. That is left to chance, since upstream orders objects of one kind by a hash of their content.
func (r *Release) blame(conflicts []*ConflictError) *ConflictError {
	options := make([]string, len(conflicts))
	for i, conflict := range conflicts {
		options[i] = conflict.Object.String()
	}
	return conflicts[r.world.Chooser.ChooseOnce(fmt.Sprintf("the conflict that %q meets first", r.name), options)]
}

// Upstream: pkg/action/validate.go, checkOwnership.
func (r *Release) ownershipFaults(live metav1.Object) []string {
	var faults []string
	require := func(what string, entries map[string]string, key, want string) {
		if got, ok := entries[key]; !ok {
			faults = append(faults, fmt.Sprintf("%s validation error: missing key %q: must be set to %q", what, key, want))
		} else if got != want {
			faults = append(faults, fmt.Sprintf("%s validation error: key %q must equal %q: current value is %q", what, key, want, got))
		}
	}
	require("label", live.GetLabels(), managedByLabel, "Helm")
	require("annotation", live.GetAnnotations(), nameAnnotation, r.name)
	require("annotation", live.GetAnnotations(), namespaceAnnotation, r.namespace)
	return faults
}

// marked returns a copy of obj that is marked as the release's.
//
// Upstream: pkg/action/validate.go, setMetadataVisitor.
func (r *Release) marked(obj object.Object) object.Object {
	obj = object.ShallowCopy(obj)
	obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{managedByLabel: "Helm"}))
	obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{nameAnnotation: r.name, namespaceAnnotation: r.namespace}))
	return obj
}

// restoreOwnMarks is the repair of an object whose manifest has its own value for one of Helm's marks, as many have
// for the label managed-by. Helm overwrites that value, and the repair puts it back.
func (r *Release) restoreOwnMarks(res resource, live object.Object) {
	differs := func(wanted, has map[string]string, key string) bool {
		value, stated := wanted[key]
		return stated && value != has[key]
	}
	wanted := res.wanted
	if differs(wanted.GetLabels(), live.GetLabels(), managedByLabel) ||
		differs(wanted.GetAnnotations(), live.GetAnnotations(), nameAnnotation) || differs(wanted.GetAnnotations(), live.GetAnnotations(), namespaceAnnotation) {
		restored := object.ShallowCopy(live)
		restored.SetLabels(labels.Merge(live.GetLabels(), wanted.GetLabels()))
		restored.SetAnnotations(labels.Merge(live.GetAnnotations(), wanted.GetAnnotations()))
		r.world.Store.Put(restored)
		r.seen[res.ref] = sighting{restored, r.seen[res.ref].shared}
	}
}
