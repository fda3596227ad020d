// Package helm simulates a Helm release as OLM's extension controllers drive one: ownership checks, the order of
// writes, upgrades, and the repair of drift. A failed install or upgrade is not rolled back.
//
// Upstream files are those of Helm v3.18.6 and, under pkg/client, of helm-operator-plugins v0.8.0.
package helm

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/world"
)

// MaxNameLength is the longest name that a release can have.
const MaxNameLength = 53

// Release is the history of one release. It starts with no revision.
type Release struct {
	world           *world.World
	name, namespace string

	// latest is the last revision tried, and failed says whether it fell short.
	latest *Revision
	failed bool
	// deployed is the last revision that succeeded.
	deployed *Revision

	seen map[object.Ref]sighting
}

// NewRelease returns a release that has not been installed.
func NewRelease(w *world.World, name, namespace string) *Release {
	return &Release{world: w, name: name, namespace: namespace, seen: map[object.Ref]sighting{}}
}

// Revision is a manifest that passed the dry run.
type Revision struct {
	manifest  *Manifest
	resources []resource
}

// resource is one of a manifest's objects, with the Go type and the namespace that the cluster gives it.
type resource struct {
	ref    object.Ref
	wanted object.Object
}

// find returns the revision's version of an object, or nil. A nil revision has no objects.
func (v *Revision) find(ref object.Ref) object.Object {
	if v == nil {
		return nil
	}
	if i := slices.IndexFunc(v.resources, func(r resource) bool { return r.ref == ref }); i >= 0 {
		return v.resources[i].wanted
	}
	return nil
}

// Shares reports whether the two revisions have an object in common.
func (v *Revision) Shares(other *Revision) bool {
	return slices.ContainsFunc(v.resources, func(r resource) bool { return other.find(r.ref) != nil })
}

// current is the revision that an upgrade starts from, or nil.
func (r *Release) current() *Revision {
	if r.deployed != nil {
		return r.deployed
	}
	return r.latest
}

// DryRun checks a manifest against the cluster, and writes nothing. An object that exists and belongs to someone
// else gives a *ConflictError, and a kind that the cluster does not serve a *MappingError.
//
// Upstream: pkg/action/upgrade.go, performUpgrade.
func (r *Release) DryRun(manifest *Manifest) (*Revision, error) {
	revision := &Revision{manifest: manifest, resources: make([]resource, 0, len(manifest.Objects))}
	var unmapped []error
	for _, obj := range manifest.Objects {
		res, err := r.mapped(obj)
		if err != nil {
			unmapped = append(unmapped, err)
		}
		revision.resources = append(revision.resources, res)
	}
	if len(unmapped) > 0 {
		return nil, &MappingError{utilerrors.NewAggregate(unmapped)}
	}
	if err := r.checkOwnership(revision); err != nil {
		return nil, err
	}
	return revision, nil
}

// MappingError lists the objects whose kinds the cluster does not serve.
type MappingError struct{ error }

func (r *Release) mapped(obj object.Object) (resource, error) {
	u, ok := obj.(*unstructured.Unstructured)
	if !ok {
		return resource{object.RefTo(obj), obj}, nil
	}
	kind, err := r.world.Server.Kind(u.GroupVersionKind())
	if err != nil {
		return resource{}, fmt.Errorf("resource mapping not found for name: %q namespace: %q from \"\": %w\nensure CRDs are installed first", u.GetName(), u.GetNamespace(), err)
	}
	u = u.DeepCopy()
	if u.GetNamespace() == "" {
		u.SetNamespace(r.namespace)
	}
	ref := kind.Ref(u.GetNamespace(), u.GetName())
	u.SetNamespace(ref.Namespace)
	if typed, err := object.Typed(u); err == nil {
		return resource{ref, typed}, nil
	}
	// The API server says what is wrong with it, when it is written.
	return resource{ref, u}, nil
}

// Unchanged reports whether the latest revision succeeded with the same content, so that there is nothing to apply.
func (r *Release) Unchanged(revision *Revision) bool {
	if r.latest == nil || r.failed {
		return false
	}
	before, now := r.latest.manifest, revision.manifest
	// Comparing names first spares most upgrades a walk through their CRDs.
	sameName := func(a, b object.Object) bool { return a.GetName() == b.GetName() }
	return before == now || slices.EqualFunc(before.Objects, now.Objects, sameName) && reflect.DeepEqual(before.Objects, now.Objects)
}

// Apply installs the revision, or upgrades to it and deletes the objects that it no longer has.
func (r *Release) Apply(revision *Revision) error {
	from := r.current()
	err := r.writeAll(from, revision)
	r.latest, r.failed = revision, err != nil
	if err != nil {
		return err
	}
	r.deployed = revision
	if from != nil {
		return r.prune(from, revision)
	}
	return nil
}

// writeAll stops an upgrade at the first object that cannot be created. A first install creates all that it can,
// and its error is worded as that of the upgrade which at once retries it.
//
// Upstream: pkg/kube/client.go, update.
func (r *Release) writeAll(from, to *Revision) error {
	var notCreated error
	var notPatched []string
	for _, res := range to.resources {
		target := r.marked(res.wanted)
		live := r.world.Store.Find(res.ref)
		if live == nil {
			if err := r.create(res.ref, target); err != nil && notCreated == nil {
				notCreated = fmt.Errorf("failed to create resource: %w", err)
			}
			if notCreated != nil && from != nil {
				break
			}
			continue
		}
		if to.manifest.Synthesized || r.Synthesized() {
			live = r.forgetHistory(live, target)
		}
		if err := r.update(res.ref, from.find(res.ref), target, live); err != nil {
			notPatched = append(notPatched, fmt.Sprintf("cannot patch %q with kind %s: %v", res.ref.Name, res.ref.Kind.Kind, err))
		}
	}
	if notCreated == nil && len(notPatched) > 0 {
		return errors.New(strings.Join(notPatched, " && "))
	}
	return notCreated
}

// Synthesized reports whether the CRDs that the release last wrote are stand-ins.
func (r *Release) Synthesized() bool {
	current := r.current()
	return current != nil && current.manifest.Synthesized
}

func (r *Release) prune(from, to *Revision) error {
	for _, res := range from.resources {
		if to.find(res.ref) != nil {
			continue
		}
		delete(r.seen, res.ref)
		if live := r.world.Store.Find(res.ref); live != nil && !isKept(live) {
			if err := r.world.Server.Delete(res.ref); err != nil {
				return err
			}
		}
	}
	return nil
}

// Drifted reports whether anyone has changed or deleted one of the latest revision's objects.
func (r *Release) Drifted() bool {
	return r.latest != nil && slices.ContainsFunc(r.latest.resources, func(res resource) bool {
		live := r.world.Store.Find(res.ref)
		return live == nil || !r.isAsLeft(res.ref, live)
	})
}

// Repair puts back the latest revision's missing objects and changed fields. It checks no ownership, and an
// object that it creates lacks Helm's ownership marks.
//
// Upstream: pkg/client/actionclient.go, Reconcile.
func (r *Release) Repair() error {
	for _, res := range r.latest.resources {
		switch live := r.world.Store.Find(res.ref); {
		case live == nil:
			if err := r.create(res.ref, object.ShallowCopy(res.wanted)); err != nil {
				return fmt.Errorf("create error: %w", err)
			}
		case !r.isAsLeft(res.ref, live) || isExported(res.wanted):
			if err := r.patch(res.ref, res.wanted, res.wanted, live); err != nil {
				return fmt.Errorf("patch error: %w", err)
			}
		default:
			r.restoreOwnMarks(res, live)
		}
	}
	return nil
}

// Undo takes back an Apply that failed, as the Helm client of 2023 did: a first install is uninstalled, and an
// upgrade is rolled back.
//
// Upstream: pkg/client/actionclient.go, Install and Upgrade.
func (r *Release) Undo() error {
	failed := r.latest
	r.latest, r.failed = r.deployed, false
	if r.deployed != nil {
		if err := r.writeAll(failed, r.deployed); err != nil {
			r.failed = true
			return err
		}
	}
	return r.prune(failed, r.deployed)
}
