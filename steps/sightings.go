package steps

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// sightings are what has been on the cluster at any time, or was sent to it. They tell whether a claim of absence is
// about anything.
type sightings struct {
	// namespaces has those of each object, and "" for one that has none.
	namespaces map[kindAndName][]string
	// requested has the packages of Subscriptions and extensions, and subscribedIn the Subscriptions' namespaces.
	requested, subscribedIn []string
	// editedDuring gives, for a Subscription that was told to follow something else, the plan that it then referred to.
	editedDuring map[object.Ref]string
	// uninstalled gives, for each slot that has been emptied, how many installs the history had by then.
	uninstalled map[slot]int
	// catalogsNewer says that a catalog has changed since the last plan was made.
	catalogsNewer bool
}

type kindAndName struct{ kind, name string }

func (s *sightings) note(obj object.Object) {
	if s.namespaces == nil {
		s.namespaces, s.editedDuring = map[kindAndName][]string{}, map[object.Ref]string{}
	}
	kind := object.KindOf(obj)
	key := kindAndName{kind.Kind, obj.GetName()}
	s.namespaces[key] = appendNew(s.namespaces[key], obj.GetNamespace())
	if pkg := cluster.RequestedPackage(obj); pkg != "" {
		s.requested = appendNew(s.requested, pkg)
	}
	if kind == object.Subscription {
		s.subscribedIn = appendNew(s.subscribedIn, obj.GetNamespace())
	}
}

func (s *sightings) noteChange(change cluster.Change) {
	if change.Before == nil {
		s.note(change.After)
		s.catalogsNewer = s.catalogsNewer && object.KindOf(change.After) != object.InstallPlan
	}
	before, _ := change.Before.(*v1alpha1.Subscription)
	after, _ := change.After.(*v1alpha1.Subscription)
	if before == nil || after == nil || before.Spec == nil || after.Spec == nil || after.Status.InstallPlanRef == nil {
		return
	}
	if was, is := before.Spec, after.Spec; was.Package != is.Package || was.Channel != is.Channel || was.CatalogSource != is.CatalogSource {
		s.note(after)
		s.editedDuring[object.RefTo(after)] = after.Status.InstallPlanRef.Name
	}
}

// slot holds one bundle at a time: a package in a namespace on v0, and otherwise an extension.
type slot struct{ place, pkg string }

func slotOf(api cluster.API, bundle cluster.Bundle) slot {
	if api == cluster.V0 {
		return slot{bundle.Place, bundle.Package}
	}
	return slot{place: bundle.Place}
}

// noteUninstall tells a deletion by the user from OLM's own, of a CSV that has been replaced.
func (s *sightings) noteUninstall(api cluster.API, change cluster.Change, installs int) {
	if change.After != nil || object.KindOf(change.Before) != api.InstallKind() {
		return
	}
	gone := cluster.Bundle{Place: change.Before.GetName()}
	if csv, ok := change.Before.(*v1alpha1.ClusterServiceVersion); ok {
		if csv.IsCopied() || csv.Status.Phase == v1alpha1.CSVPhaseDeleting {
			return
		}
		gone = cluster.BundleOf(csv)
	}
	if s.uninstalled == nil {
		s.uninstalled = map[slot]int{}
	}
	s.uninstalled[slotOf(api, gone)] = installs
}

// names lists those of a kind's objects.
func (s *sightings) names(kind object.Kind) []string {
	var names []string
	for key := range s.namespaces {
		if key.kind == kind.Kind {
			names = append(names, key.name)
		}
	}
	slices.Sort(names)
	return names
}
