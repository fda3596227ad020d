// Package olmv0 decides what OLM v0 would install in a namespace. It makes upstream's choice, not merely a valid
// one, fails with upstream's messages, and can say why each other bundle lost. It does no I/O, changes none of
// its input, and may be called from many goroutines.
package olmv0

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/variant"
)

// PropertiesAnnotation holds, on a CSV that OLM created, the properties of the bundle that it came from.
const PropertiesAnnotation = "operatorframework.io/properties"

// ExcludeGlobalAnnotation hides the global catalogs from a namespace whose OperatorGroup sets it to "true".
const ExcludeGlobalAnnotation = "olm.operatorframework.io/exclude-global-namespace-resolution"

// Problem is all that one resolution sees. The order of its lists does not matter.
type Problem struct {
	Namespace string
	// Catalogs are the visible ones: those of the namespace, and the global ones unless it excludes them.
	Catalogs      []Catalog
	Subscriptions []*v1alpha1.Subscription
	// CSVs are all those of the namespace, in any phase. Copied ones are ignored.
	CSVs []*v1alpha1.ClusterServiceVersion
	// FailForward says that the OperatorGroup's upgrade strategy is TechPreviewUnsafeFailForward.
	FailForward bool
	Variants    variant.Set
	// Chooser is asked where upstream's outcome depends on map order. A question that it has already answered in
	// this step is not put to it again. Nil takes the first outcome.
	Chooser *chance.Chooser
	// Warn, if set, allows the Chooser to be offered only a selection where upstream backtracks into many outcomes,
	// and is told when that happens. Without it they are all offered, or else the problem is refused.
	Warn func(message string)
}

// Catalog is a CatalogSource as the resolver sees it.
type Catalog struct {
	Name      string
	Namespace string
	Priority  int
	Content   *catalogs.Catalog
	// Err is why the catalog cannot be listed, such as "failed to list bundles: ...". It fails the resolution.
	Err error
}

// Decision is the outcome of a resolution.
type Decision struct {
	// Installs are the bundles to put in a plan, in order of name. A bundle is left out if it exists as a CSV and
	// is already the currentCSV of every Subscription that it matches.
	Installs []Install
	// Rare says that upstream backtracks, and gave this outcome in under 1 sampled run in 100. It is also set beside
	// an error that is such an outcome.
	Rare bool

	resolution *resolution
}

// Install is a bundle that the resolver chose, and what OLM does about it.
type Install struct {
	Bundle  *catalogs.Bundle
	Catalog types.NamespacedName
	Channel string
	// Replaces is the spec.replaces of the new CSV, whatever its manifest says.
	Replaces string
	// Subscriptions are those of the problem that the bundle matches. Each gets it as its currentCSV.
	Subscriptions []*v1alpha1.Subscription
	// Generated is the Subscription for the plan to create when none matches. It has a name, a namespace and a spec.
	Generated *v1alpha1.Subscription
	// Properties is the value of the new CSV's PropertiesAnnotation.
	Properties string
}
