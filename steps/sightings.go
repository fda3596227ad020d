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
