package check

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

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
		if id, field := changedManifest(old, now); len(field) > 0 {
			return fmt.Sprintf("another %s in its %s", strings.Join(field, "."), id.kind), c.world.Manifest(now.Name, id.kind, id.name, field...)
		} else if id.kind != "" {
			return fmt.Sprintf("gained or lost the %s %s", id.kind, id.name), c.world.Manifest(now.Name, id.kind, id.name)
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

// changedManifest names a manifest that only one of the bundles has, or one and the first field in which it differs.
func changedManifest(old, now *catalogs.Bundle) (_ manifestID, field []string) {
	was, wasErr := old.Manifests()
	is, err := now.Manifests()
	if cmp.Or(wasErr, err) != nil {
		return manifestID{}, nil // Its install says what is wrong.
	}
	before, after := objectsOf(was), objectsOf(is)
	ids := slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after)))
	slices.SortFunc(ids, func(a, b manifestID) int { return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name)) })
	for _, id := range ids {
		if before[id] == nil || after[id] == nil {
			return id, nil
		}
		if !equality.Semantic.DeepEqual(before[id], after[id]) {
			was, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(before[id]) // These came from JSON.
			is, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(after[id])
			return id, differingField(was, is)
		}
	}
	return manifestID{}, nil
}

// differingField is the path to the first difference between two JSON values.
func differingField(was, is any) []string {
	before, after := fieldsOf(was), fieldsOf(is)
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	for _, name := range slices.Sorted(slices.Values(names)) {
		switch {
		case reflect.DeepEqual(before[name], after[name]):
		case before[name] == nil || after[name] == nil:
			return []string{name}
		default:
			return append([]string{name}, differingField(before[name], after[name])...)
		}
	}
	return nil
}

// fieldsOf has a list's items under their indexes.
func fieldsOf(value any) map[string]any {
	items, isList := value.([]any)
	if !isList {
		fields, _ := value.(map[string]any)
		return fields
	}
	fields := map[string]any{}
	for i, item := range items {
		fields[strconv.Itoa(i)] = item
	}
	return fields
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
