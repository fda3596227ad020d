// Package olmv1 decides which bundle OLM v1 gives a ClusterExtension. It fails with upstream's messages, and can
// say why each other bundle lost. It does no I/O, changes none of its input, and may be called from many goroutines.
package olmv1

import (
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/variant"
)

// Problem is all that one resolution sees. Other extensions are no part of it.
type Problem struct {
	// Request is the extension's spec.source.catalog.
	Request ocv1.CatalogFilter
	// Catalogs are all those of the cluster, in any order.
	Catalogs []Catalog
	// Installed is nil for a first install.
	Installed *ocv1.BundleMetadata
	Variants  variant.Set
	// Chooser is asked where upstream's outcome depends on an order that it does not fix. A question that it has
	// already answered is not put to it again. Nil takes the first outcome.
	Chooser *chance.Chooser
}

// Catalog is a ClusterCatalog as the resolver sees it.
type Catalog struct {
	Name     string
	Priority int32
	Labels   labels.Set
	// Unavailable is the catalog's availabilityMode.
	Unavailable bool
	// Content is nil for a catalog that is not being served.
	Content *catalogs.Catalog
}

// Offer is a bundle in a catalog.
type Offer struct {
	Catalog string
	Bundle  *catalogs.Bundle
}

// Decision is the outcome of a resolution: one hop, which may be to the installed bundle.
type Decision struct {
	Offer
	// Deprecations are those that the extension's conditions report on. Upstream may take them from a catalog that
	// lost on priority.
	Deprecations []catalogs.Deprecation
}
