package cluster

import (
	"context"

	"github.com/olmspec/olmspec/internal/object"
)

// Seedable is a Cluster that can be put into a state as it was found, which no sequence of writes may lead to.
type Seedable interface {
	// Seed adds the objects with their status, unchecked, and OLM carries on from there at the next Settle.
	Seed(ctx context.Context, found Found) error
}

// Found is a part of some cluster.
type Found struct {
	// CatalogNamespace is where that cluster's OLM v0 finds global catalogs. Empty keeps the Site's.
	CatalogNamespace string
	// Sources are published first. A catalog's object among Objects counts only if nothing was published under
	// its name, and then it cannot be reached.
	Sources []Source
	// Objects get new UIDs, and their references follow. Copied CSVs are left out. What their status takes for
	// granted is made up where it is missing: namespaces, and the CRDs, RBAC and Deployments of what is installed.
	Objects []object.Object
}
