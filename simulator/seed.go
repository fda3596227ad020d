package simulator

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// adopter is an OLM that can take over objects which it did not make.
type adopter interface {
	// Adopt rebuilds what the controllers keep outside these objects, and what their status takes for granted.
	Adopt(seeded []object.Ref) error
}

// Seed implements cluster.Seedable.
func (s *simulation) Seed(ctx context.Context, found cluster.Found) error {
	olm, ok := s.olm.(adopter)
	if !ok {
		return fmt.Errorf("a cluster with OLM API %q cannot be started from objects as found", s.world.API)
	}
	s.world.CatalogNamespace = cmp.Or(found.CatalogNamespace, s.world.CatalogNamespace)
	s.world.Server.EnsureNamespace(s.world.CatalogNamespace)
	for _, source := range found.Sources {
		s.world.Server.EnsureNamespace(source.Namespace)
		source.Content = cmp.Or(source.Content, &catalogs.Catalog{})
		if err := s.Publish(ctx, source); err != nil {
			return err
		}
	}
	var seeded []object.Ref
	for _, original := range found.Objects {
		obj, err := typedCopy(original)
		if err != nil {
			return fmt.Errorf("%s: %w", object.RefTo(original), err)
		}
		if ref := object.RefTo(obj); s.takes(obj) {
			s.world.Server.EnsureNamespace(ref.Namespace)
			obj.SetResourceVersion("")
			s.world.Store.Put(obj)
			seeded = append(seeded, ref)
		}
	}
	for _, ref := range seeded {
		s.world.Store.Put(s.relinked(s.world.Store.Find(ref)))
	}
	return olm.Adopt(seeded)
}

func typedCopy(obj object.Object) (object.Object, error) {
	obj = object.ShallowCopy(obj)
	u, ok := obj.(*unstructured.Unstructured)
	if !ok {
		return obj, nil
	}
	if kind, known := object.Known(u.GroupVersionKind().GroupKind()); known {
		u.SetGroupVersionKind(kind.GroupVersionKind)
	}
	return object.Typed(u)
}

func (s *simulation) takes(obj object.Object) bool {
	ref := object.RefTo(obj)
	if ref.Kind == object.CatalogSource || ref.Kind == object.ClusterCatalog {
		return s.world.API.Serves(ref.Kind) && s.world.Store.Find(ref) == nil
	}
	csv, isCSV := obj.(*v1alpha1.ClusterServiceVersion)
	return s.world.API.Serves(ref.Kind) && (!isCSV || !csv.IsCopied())
}

// relinked points an object's references at the UIDs that their targets have here.
func (s *simulation) relinked(obj object.Object) object.Object {
	obj = object.ShallowCopy(obj)
	owners := slices.Clone(obj.GetOwnerReferences())
	for i, owner := range owners {
		owners[i].UID = "not-found"
		if kind, known := object.Known(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind).GroupKind()); known {
			if target := s.world.Store.Find(kind.Ref(obj.GetNamespace(), owner.Name)); target != nil {
				owners[i].UID = target.GetUID()
			}
		}
	}
	obj.SetOwnerReferences(owners)
	if sub, ok := obj.(*v1alpha1.Subscription); ok && sub.Status.InstallPlanRef != nil {
		if plan := s.world.Store.Find(object.InstallPlan.Ref(sub.Namespace, sub.Status.InstallPlanRef.Name)); plan != nil {
			sub.Status.InstallPlanRef = sub.Status.InstallPlanRef.DeepCopy()
			sub.Status.InstallPlanRef.UID = plan.GetUID()
			sub.Status.Install = v1alpha1.NewInstallPlanReference(sub.Status.InstallPlanRef)
		}
	}
	return obj
}
