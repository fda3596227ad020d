package cluster

import (
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
)

// Source is a catalog as a cluster offers it: a CatalogSource or a ClusterCatalog, with its content.
type Source struct {
	Name string
	// Namespace holds the CatalogSource: the Site's CatalogNamespace, or a scenario's own for a local catalog.
	Namespace string
	Content   *catalogs.Catalog
	Priority  int
	Labels    labels.Set
	Reach     Reach
	// Unavailable is a ClusterCatalog's availabilityMode.
	Unavailable bool
	// Unpullable names the bundles whose images the registry lacks.
	Unpullable []string
}

// Reach says whether OLM can get at a catalog's content.
type Reach int

const (
	// Reachable content is served.
	Reachable Reach = iota
	// Unreachable content cannot be fetched, and OLM has no copy of it left.
	Unreachable
	// RefreshFails is for OLM v1: new content cannot be pulled, and what was served before still is.
	RefreshFails
)

// Ref names the object that stands for the source under an API.
func (s Source) Ref(api API) object.Ref {
	if api == V1 {
		return object.ClusterCatalog.Ref("", s.Name)
	}
	return object.CatalogSource.Ref(s.Namespace, s.Name)
}
