package asfound

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/importer/internal/outcome"
	"github.com/olmspec/olmspec/importer/internal/scene"
	"github.com/olmspec/olmspec/internal/object"
)

const (
	// ownNamespace becomes ${NAMESPACE} once the dump's own text has been escaped.
	ownNamespace = "OLMSPEC_OWN_NAMESPACE"
)

// places moves a scene into a scenario's namespaces.
type places struct{ *scene.Scene }

func (p places) namespace(name string) string {
	if name == p.Namespace && name != "" {
		return ownNamespace
	}
	return name
}

func (p places) namespaces(names []string) []string {
	names = slices.Clone(names)
	for i, name := range names {
		names[i] = p.namespace(name)
	}
	return names
}

func (p places) catalogNamespace(name string) string {
	switch globalNamespace := p.Platform.CatalogNamespace(); name {
	case p.CatalogNamespace:
		return globalNamespace
	case globalNamespace:
		return "not-" + globalNamespace
	}
	return p.namespace(name)
}

// catalog renames a local catalog that has the name of a global one, since a scenario knows catalogs by name.
func (p places) catalog(namespace, name string) string {
	if namespace == p.Namespace && slices.ContainsFunc(p.Sources, func(other cluster.Source) bool { return other.Name == name && other.Namespace != namespace }) {
		return name + "-local"
	}
	return name
}

func (p places) move(original object.Object) object.Object {
	moved := original.DeepCopyObject().(object.Object)
	moved.SetNamespace("")
	switch obj := moved.(type) {
	case *operatorsv1.OperatorGroup:
		obj.Spec.TargetNamespaces, obj.Status.Namespaces = p.namespaces(obj.Spec.TargetNamespaces), p.namespaces(obj.Status.Namespaces)
	case *v1alpha1.Subscription:
		spec := obj.Spec
		spec.CatalogSource, spec.CatalogSourceNamespace = p.catalog(spec.CatalogSourceNamespace, spec.CatalogSource), p.catalogNamespace(spec.CatalogSourceNamespace)
		if ref := obj.Status.InstallPlanRef; ref != nil {
			ref.Namespace = ownNamespace
		}
	case *v1alpha1.InstallPlan:
		for _, lookup := range obj.Status.BundleLookups {
			if ref := lookup.CatalogSourceRef; ref != nil {
				ref.Name, ref.Namespace = p.catalog(ref.Namespace, ref.Name), p.catalogNamespace(ref.Namespace)
			}
		}
	case *v1alpha1.ClusterServiceVersion:
		for _, key := range []string{operatorsv1.OperatorGroupNamespaceAnnotationKey, operatorsv1.OperatorGroupTargetsAnnotationKey} {
			if list, set := obj.Annotations[key]; set {
				obj.Annotations[key] = strings.Join(p.namespaces(strings.Split(list, ",")), ",")
			}
		}
	}
	return moved
}

func (p places) manifests(objects []object.Object) (string, error) {
	var documents []string
	for _, obj := range outcome.Unjudged(objects) {
		fields, err := object.Unstructured(p.move(obj))
		if err != nil {
			return "", err
		}
		dropBlanks(fields.Object)
		text, err := yaml.Marshal(fields.Object)
		if err == nil && strings.Contains(string(text), "${") {
			// Only JSON can write this so that no scenario takes it for a variable.
			text, err = json.MarshalIndent(fields.Object, "", "  ")
			text = []byte(strings.ReplaceAll(string(text), "${", `\u0024{`) + "\n")
		}
		if err != nil {
			return "", err
		}
		documents = append(documents, string(text))
	}
	return strings.ReplaceAll(strings.Join(documents, "---\n"), ownNamespace, "${NAMESPACE}"), nil
}

// dropBlanks removes the null and empty fields that Go types write. An empty annotation or label has a meaning.
func dropBlanks(value any) (blank bool) {
	switch value := value.(type) {
	case map[string]any:
		maps.DeleteFunc(value, func(key string, field any) bool {
			return !slices.Contains([]string{"annotations", "labels", "matchLabels"}, key) && dropBlanks(field)
		})
		return len(value) == 0
	case []any:
		for _, item := range value {
			dropBlanks(item)
		}
		return len(value) == 0
	}
	return value == nil || value == ""
}
