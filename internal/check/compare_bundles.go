package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/repository"
)

func (c *comparison) releasedBundle(bundle *catalogs.Bundle) {
	if c.before == nil {
		return
	}
	old := c.before.Bundle(bundle.Name)
	if old == nil || old == bundle || c.world.Guessed(bundle.Name) {
		return
	}
	if what, place := c.difference(old, bundle); what != "" {
		c.add(bundleChanged, "", bundle, finding{
			place: place, headline: fmt.Sprintf("%s was released, and now has %s", bundle.Version, what),
			why:    []string{"OLM goes by a bundle's name, so clusters that have this one keep the old content, while new ones get the new."},
			advice: []string{"Release the change as a new version."},
		})
	}
}

// difference names what a cluster would notice between two bundles of one name, if anything, and says where it is.
func (c *comparison) difference(old, now *catalogs.Bundle) (string, repository.Place) {
	place := c.world.Bundle(now.Name)
	switch {
	case old.Version != now.Version:
		return "another version under the name " + now.Name, place
	case old.HasManifests() && now.HasManifests() && old.ContentID() != now.ContentID():
		if kind, name := changedManifest(old, now); kind != "" {
			return "another " + kind + " " + name, c.world.Manifest(now.Name, kind, name)
		}
	}
	switch {
	case old.Unpushed() != now.Unpushed():
		return "", place // A folder and a catalog describe one bundle in different ways.
	case !now.Unpushed() && old.Image != now.Image && old.Image != "" && now.Image != "":
		return "another image", place
	case !slices.Equal(requirementsOf(old), requirementsOf(now)):
		return "other requirements", place
	}
	return "", place
}

func requirementsOf(bundle *catalogs.Bundle) []string {
	var requirements []string
	for _, property := range bundle.Properties {
		if slices.Contains(requirementTypes, property.Type) {
			requirements = append(requirements, string(documents.Canonical(property.Value)))
		}
	}
	slices.Sort(requirements)
	return slices.Compact(requirements)
}

// manifestID is a manifest's kind and name.
type manifestID struct{ kind, name string }

// changedManifest names a manifest that differs in more than its spelling, or that only one of the bundles has.
func changedManifest(old, now *catalogs.Bundle) (kind, name string) {
	was, wasErr := old.Manifests()
	is, err := now.Manifests()
	if cmp.Or(wasErr, err) != nil {
		return "", "" // Its install says what is wrong.
	}
	before, after := objectsOf(was), objectsOf(is)
	ids := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	slices.SortFunc(ids, func(a, b manifestID) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name)) })
	for _, id := range ids {
		if !equality.Semantic.DeepEqual(before[id], after[id]) {
			return id.kind, id.name
		}
	}
	return "", ""
}

func objectsOf(m *catalogs.Manifests) map[manifestID]runtime.Object {
	// The time of the build changes whenever a bundle is generated again.
	csv := m.CSV.DeepCopy()
	delete(csv.Annotations, "createdAt")
	objects := map[manifestID]runtime.Object{{v1alpha1.ClusterServiceVersionKind, csv.Name}: csv}
	for _, crd := range m.CRDs {
		objects[manifestID{"CustomResourceDefinition", crd.Name}] = crd
	}
	for _, other := range m.Others {
		objects[manifestID{other.GetKind(), other.GetName()}] = other
	}
	return objects
}
