// Package problem builds the resolvers' input from what a cluster holds. The simulator, the explanations and the
// audit all come here, so that they agree on what a resolution sees.
package problem

import (
	"cmp"
	"errors"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/resolver/olmv0"
	"github.com/olmspec/olmspec/resolver/olmv1"
)

// V0 is what OLM v0 sees in the group's namespace. Of the catalogs, it sees those there and in the global namespace.
// Upstream: pkg/controller/registry/resolver/step_resolver.go, ResolveSteps.
func V0(group *operatorsv1.OperatorGroup, subs []*v1alpha1.Subscription, csvs []*v1alpha1.ClusterServiceVersion, catalogs []olmv0.Catalog, global string) olmv0.Problem {
	p := olmv0.Problem{Namespace: group.Namespace, Subscriptions: subs, CSVs: csvs, FailForward: FailsForward(group)}
	for _, catalog := range catalogs {
		if catalog.Namespace == group.Namespace || catalog.Namespace == global && !ExcludesGlobalCatalogs(group) {
			p.Catalogs = append(p.Catalogs, catalog)
		}
	}
	return p
}

// FailsForward reports whether upgrades in the group's namespace go on past a failed one.
func FailsForward(group *operatorsv1.OperatorGroup) bool {
	return group.UpgradeStrategy() == operatorsv1.UpgradeStrategyUnsafeFailForward
}

// ExcludesGlobalCatalogs reports whether the group's namespace sees only its own catalogs.
func ExcludesGlobalCatalogs(group *operatorsv1.OperatorGroup) bool {
	return group.Annotations[olmv0.ExcludeGlobalAnnotation] == "true"
}

// CatalogsV0 gives sources the form that V0 takes. One that has no namespace is global.
func CatalogsV0(sources []cluster.Source, global string) []olmv0.Catalog {
	catalogs := make([]olmv0.Catalog, len(sources))
	for i, source := range sources {
		catalogs[i] = olmv0.Catalog{Name: source.Name, Namespace: cmp.Or(source.Namespace, global), Priority: source.Priority, Content: source.Content}
		if source.Reach != cluster.Reachable {
			catalogs[i].Err = errors.New("the catalog cannot be reached")
		}
	}
	return catalogs
}

// V1 is what OLM v1 sees for one extension. installed is nil before its first install.
func V1(request ocv1.CatalogFilter, installed *ocv1.BundleMetadata, sources []cluster.Source) olmv1.Problem {
	p := olmv1.Problem{Request: request, Installed: installed, Catalogs: make([]olmv1.Catalog, len(sources))}
	for i, source := range sources {
		p.Catalogs[i] = olmv1.Catalog{
			Name: source.Name, Priority: int32(source.Priority), Unavailable: source.Unavailable,
			Labels: labels.Merge(source.Labels, labels.Set{ocv1.MetadataNameLabel: source.Name}),
		}
		if source.Reach != cluster.Unreachable {
			p.Catalogs[i].Content = source.Content
		}
	}
	return p
}
