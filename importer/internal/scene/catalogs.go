package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/dump"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/problem"
)

// Catalog is one that a dump names, and has no content for.
type Catalog struct {
	cluster.Source
	// Image is the best reference that the dump has, if it has any.
	Image string
	// unread says that OLM is not reading it, so that a diagnosis can do without its content.
	unread bool
}

// findCatalogSources lists the catalogs that the namespace sees, those that only a Subscription speaks of included.
func (s *Scene) findCatalogSources(d *dump.Dump, subs []*v1alpha1.Subscription) {
	groups := object.Those[*operatorsv1.OperatorGroup](s.Objects)
	localOnly := len(groups) == 1 && problem.ExcludesGlobalCatalogs(groups[0])
	add := func(c Catalog, connection string) {
		visible := c.Namespace == s.Namespace || c.Namespace == s.CatalogNamespace && !localOnly
		if !visible || slices.ContainsFunc(s.catalogs, func(known Catalog) bool { return known.Ref(s.API) == c.Ref(s.API) }) {
			return
		}
		if c.unread = isBlamed(c, connection, subs); c.unread {
			c.Reach = cluster.Unreachable
		} else if connection != "" && connection != "READY" {
			s.Warnings = append(s.Warnings, fmt.Sprintf("the connection to catalog %q is %s, but no Subscription reports it: "+
				"OLM is taken to be working from its cache", c.Name, connection))
		}
		s.catalogs = append(s.catalogs, c)
	}
	for _, source := range object.Those[*v1alpha1.CatalogSource](d.Objects) {
		var connection string
		if state := source.Status.GRPCConnectionState; state != nil {
			connection = state.LastObservedState
		}
		add(Catalog{
			Source: cluster.Source{Name: source.Name, Namespace: source.Namespace, Priority: source.Spec.Priority},
			Image:  cmp.Or(d.CatalogImages[object.RefTo(source)], source.Spec.Image),
		}, connection)
	}
	dumped := len(s.catalogs)
	for _, sub := range subs {
		for _, health := range sub.Status.CatalogHealth {
			if ref := health.CatalogSourceRef; ref != nil {
				add(Catalog{Source: cluster.Source{Name: ref.Name, Namespace: ref.Namespace}}, "")
			}
		}
		// Where there is a catalogHealth, a catalog that it lacks does not exist.
		health := sub.Status.GetCondition(v1alpha1.SubscriptionCatalogSourcesUnhealthy)
		if len(sub.Status.CatalogHealth) == 0 && health.Reason != v1alpha1.NoCatalogSourcesFound {
			add(Catalog{Source: cluster.Source{Name: sub.Spec.CatalogSource, Namespace: sub.Spec.CatalogSourceNamespace}}, "")
		}
	}
	for _, c := range s.catalogs[dumped:] {
		s.Warnings = append(s.Warnings, fmt.Sprintf("the dump lacks CatalogSource %q, so its priority is taken to be 0", c.Name))
	}
}

// isBlamed reports whether resolution fails for want of the catalog. Releases of OLM word that in different ways.
func isBlamed(c Catalog, connection string, subs []*v1alpha1.Subscription) bool {
	return slices.ContainsFunc(subs, func(sub *v1alpha1.Subscription) bool {
		failure, failed := cluster.ResolutionFailure(sub)
		// The same reason is given for faults that are no connection's, such as a channel with two heads.
		aboutReading := slices.ContainsFunc([]string{"catalogsource", "from source", "list bundles", "listing bundles", "rpc error"},
			func(words string) bool { return strings.Contains(failure.Message, words) })
		return failed && failure.Reason == "ErrorPreventedResolution" && (aboutReading && connection != "" && connection != "READY" ||
			strings.Contains(failure.Message, "catalogsource "+c.Namespace+"/"+c.Name+":") ||
			strings.Contains(failure.Message, "from source "+c.Name+"/"+c.Namespace+":"))
	})
}

func (s *Scene) findClusterCatalogs(d *dump.Dump) {
	for _, found := range object.Those[*ocv1.ClusterCatalog](d.Objects) {
		c := Catalog{Source: cluster.Source{
			Name: found.Name, Priority: int(found.Spec.Priority), Labels: maps.Clone(found.Labels),
			Unavailable: found.Spec.AvailabilityMode == ocv1.AvailabilityModeUnavailable,
		}}
		delete(c.Labels, ocv1.MetadataNameLabel)
		if resolved := found.Status.ResolvedSource; resolved != nil && resolved.Image != nil {
			c.Image = resolved.Image.Ref
		} else if found.Spec.Source.Image != nil {
			c.Image = found.Spec.Source.Image.Ref
		}
		if conditions := found.Status.Conditions; !c.Unavailable && len(conditions) > 0 && !meta.IsStatusConditionTrue(conditions, ocv1.TypeServing) {
			c.Reach = cluster.Unreachable
		}
		selected := slices.ContainsFunc(object.Those[*ocv1.ClusterExtension](s.Objects), func(ext *ocv1.ClusterExtension) bool { return Selects(ext, c.Source) })
		c.unread = c.Unavailable || c.Reach == cluster.Unreachable || !selected
		s.catalogs = append(s.catalogs, c)
	}
}

// implyClusterCatalogs takes the supplied catalogs for the cluster's, if none was collected.
func (s *Scene) implyClusterCatalogs(supplied []string) {
	if s.API != cluster.V1 || len(s.catalogs) > 0 {
		return
	}
	if len(supplied) == 0 {
		supplied = []string{"CATALOG"}
	}
	for _, name := range supplied {
		s.catalogs = append(s.catalogs, Catalog{Source: cluster.Source{Name: name}})
	}
	s.lack(object.ClusterCatalog, "those that were supplied are taken to be all, with priority 0 and no labels")
	s.Unplayable = slices.ContainsFunc(object.Those[*ocv1.ClusterExtension](s.Objects), func(ext *ocv1.ClusterExtension) bool {
		return !slices.ContainsFunc(s.catalogs, func(c Catalog) bool { return Selects(ext, c.Source) })
	})
}

// Selects reports whether an extension reads a catalog. A selector that does not parse selects none.
func Selects(ext *ocv1.ClusterExtension, source cluster.Source) bool {
	selector, err := metav1.LabelSelectorAsSelector(cmp.Or(ext.Spec.Source.Catalog.Selector, &metav1.LabelSelector{}))
	return err == nil && selector.Matches(labels.Merge(source.Labels, labels.Set{ocv1.MetadataNameLabel: source.Name}))
}
