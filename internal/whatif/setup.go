package whatif

import (
	"cmp"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
)

// DefaultNamespace is the one that a scenario works in at first, on the simulator.
const DefaultNamespace = "olmspec-main"

// Setup is what one namespace has and asks for, and the catalogs that it sees, of which there is at least one.
type Setup struct {
	API      cluster.API
	Platform platform.Platform
	Sources  []cluster.Source
	Requests []*Request
	// Namespace is DefaultNamespace if empty.
	Namespace string
	// CatalogNamespace holds the global catalogs, which are the Sources that have no namespace. It may be empty.
	CatalogNamespace string
	// Groups go into the namespace on OLM v0. With none, it has one that targets all namespaces.
	Groups []*operatorsv1.OperatorGroup
	// Namespaces are for their labels, which a group may select. Those that are only named need not be here.
	Namespaces []*corev1.Namespace
}

// Request is all that is said of one package, in terms that serve both APIs.
type Request struct {
	// Name is the Subscription's or the extension's.
	Name, Package string
	// Catalog, CatalogNamespace and Channels may be empty.
	Catalog, CatalogNamespace string
	Channels                  []string
	// Version is a range on OLM v1. On v0 it is where to start, unless StartingCSV says so.
	Version, StartingCSV string
	Manual               bool
	Policy               string
	// Extension has the fields of an extension's spec other than its source, such as its namespace.
	Extension ocv1.ClusterExtensionSpec
	// Asked is false for a package that is only known to be installed.
	Asked     bool
	Installed *Installation
}

// Installation is a bundle that is there from the start. It need not be in any catalog.
type Installation struct {
	Name, Version string
	Properties    []catalogs.Property
	// Bundle, if set, is what was installed, whatever the catalogs have now.
	Bundle *catalogs.Bundle
	// CSV is its manifest, if that was given.
	CSV *v1alpha1.ClusterServiceVersion
	// Orphan says that it has no Subscription, unless one is asked for.
	Orphan bool
}

// CSVOf is the CSV of a bundle of the request's package: the one that was given for it, if that is whole enough to have
// install modes, or else the catalog's.
func (r *Request) CSVOf(bundle *catalogs.Bundle, manifests *catalogs.Manifests) *v1alpha1.ClusterServiceVersion {
	if i := r.Installed; i != nil && i.CSV != nil && i.CSV.Name == bundle.Name && len(i.CSV.Spec.InstallModes) > 0 {
		return i.CSV
	}
	return manifests.CSV
}

// Group returns an OperatorGroup that targets the given namespaces, or with none all of them.
func Group(targets ...string) *operatorsv1.OperatorGroup {
	return &operatorsv1.OperatorGroup{ObjectMeta: metav1.ObjectMeta{Name: "olmspec"}, Spec: operatorsv1.OperatorGroupSpec{TargetNamespaces: targets}}
}

// Packages names those of the requests.
func (s Setup) Packages() []string {
	names := make([]string, len(s.Requests))
	for i, r := range s.Requests {
		names[i] = r.Package
	}
	return names
}

// Having lists the catalogs that have a package.
func (s Setup) Having(pkg string) []cluster.Source {
	return slices.DeleteFunc(slices.Clone(s.Sources), func(source cluster.Source) bool { return source.Content.Package(pkg) == nil })
}

// Home is the named catalog, or else the first of the highest priority among those that have the package.
func (s Setup) Home(pkg, catalog string) cluster.Source {
	if at := slices.IndexFunc(s.Sources, func(source cluster.Source) bool { return source.Name == catalog }); at >= 0 {
		return s.Sources[at]
	}
	if having := s.Having(pkg); len(having) > 0 {
		return slices.MaxFunc(having, func(a, b cluster.Source) int { return cmp.Compare(a.Priority, b.Priority) })
	}
	return s.Sources[0]
}
