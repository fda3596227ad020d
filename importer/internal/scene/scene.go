// Package scene divides a dump into the parts that resolve on their own, and gives each its catalogs.
package scene

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/dump"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/suggest"
)

// Scene is a namespace with Subscriptions, or the cluster's extensions.
type Scene struct {
	// State has its Sources once Supply has run.
	explain.State
	// Namespace is empty for extensions.
	Namespace string
	// Gaps are what the dump lacks for a verdict, and Warnings are what else to bear in mind.
	Gaps, Warnings []string
	// Lacks are the kinds that were not collected, and of which something had to be assumed.
	Lacks []object.Kind
	// Unplayable says that too much is missing for the simulator to start from the objects.
	Unplayable bool
	// Unknown are the catalogs that OLM is not reading, and that were not supplied.
	Unknown []Catalog
	// Configured names the Subscriptions whose spec.config was left out.
	Configured []string

	catalogs []Catalog
	// collected are the kinds of which the dump has an object, in any namespace.
	collected []object.Kind
}

// IncompleteError says what more to collect or supply. The scenes that come with it are fit only for reading conditions.
type IncompleteError struct{ error }

// Split returns the scenes of a dump, or of one of its namespaces. An empty catalogNamespace is worked out.
func Split(d *dump.Dump, only, catalogNamespace string) ([]*Scene, error) {
	var scenes []*Scene
	var namespaces []string
	for _, sub := range object.Those[*v1alpha1.Subscription](d.Objects) {
		namespaces = append(namespaces, sub.Namespace)
	}
	catalogNamespace = cmp.Or(catalogNamespace, globalNamespace(d))
	for _, namespace := range slices.Compact(slices.Clone(namespaces)) {
		if only == "" || namespace == only {
			scenes = append(scenes, ofNamespace(d, namespace, catalogNamespace))
		}
	}
	var extensions []object.Object
	for _, ext := range object.Those[*ocv1.ClusterExtension](d.Objects) {
		if namespaces = append(namespaces, ext.Spec.Namespace); only == "" || ext.Spec.Namespace == only {
			extensions = append(extensions, trimExtension(ext))
		}
	}
	if len(extensions) > 0 {
		s := &Scene{State: explain.State{API: cluster.V1, Gates: gatesOf(extensions), Found: cluster.Found{Objects: extensions}}}
		s.findClusterCatalogs(d)
		scenes = append(scenes, s)
	}
	switch {
	case len(namespaces) == 0:
		for _, objects := range grouping.By(d.Objects, object.Object.GetNamespace) {
			if namespace := objects[0].GetNamespace(); namespace != "" && (only == "" || namespace == only) {
				scenes = append(scenes, ofNamespace(d, namespace, catalogNamespace))
			}
		}
		return scenes, IncompleteError{fmt.Errorf("the dump has no Subscription or ClusterExtension; this collects what is needed: %s", collectV0)}
	case len(scenes) == 0:
		slices.Sort(namespaces)
		return nil, fmt.Errorf("the dump has no Subscription or ClusterExtension in namespace %q%s", only, suggest.Hint(only, slices.Compact(namespaces)))
	}
	return scenes, nil
}

const collectV0 = "kubectl get olm -A -o yaml"

func ofNamespace(d *dump.Dump, namespace, catalogNamespace string) *Scene {
	s := &Scene{Namespace: namespace, State: explain.State{API: cluster.V0, Found: cluster.Found{CatalogNamespace: catalogNamespace}}}
	own := slices.DeleteFunc(slices.Clone(d.Objects), func(obj object.Object) bool { return obj.GetNamespace() != namespace })
	s.Objects = trimNamespace(own)
	for _, sub := range object.Those[*v1alpha1.Subscription](own) {
		if sub.Spec.Config != nil {
			s.Configured = append(s.Configured, sub.Name)
		}
	}
	s.findCatalogSources(d, object.Those[*v1alpha1.Subscription](own))
	for _, obj := range d.Objects {
		if kind := object.KindOf(obj); !slices.Contains(s.collected, kind) {
			s.collected = append(s.collected, kind)
		}
	}
	if !slices.Contains(s.collected, object.CatalogSource) {
		s.Lacks = append(s.Lacks, object.CatalogSource)
	}
	if version := olmVersion(d); version != "" && version != modelledVersion(cluster.V0) {
		s.Warnings = append(s.Warnings, fmt.Sprintf("the cluster's OLM says that it is %s, and the simulator models %s", version, modelledVersion(cluster.V0)))
	}
	return s
}

// NeverReady lists the bundles whose operators did not become ready. The simulator takes the dump's word for that.
func (s *Scene) NeverReady() []cluster.Bundle {
	var bundles []cluster.Bundle
	for _, csv := range object.Those[*v1alpha1.ClusterServiceVersion](s.Objects) {
		if csv.Status.Reason == v1alpha1.CSVReasonInstallCheckFailed {
			bundles = append(bundles, cluster.BundleOf(csv))
		}
	}
	return bundles
}
