package dryrun

import (
	"cmp"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/whatif"
)

// reference is how a manifest names a catalog that the user supplied.
type reference struct {
	request *whatif.Request
	// supplied is the catalog's name on the command line, and the others are as in the manifest.
	supplied, name, namespace string
}

// usualGlobalNamespaces are where upstream OLM and OpenShift keep the catalogs that every namespace sees.
var usualGlobalNamespaces = []string{"olm", "openshift-marketplace"}

// placeCatalogs gives the catalogs the names and namespaces that the manifests use, so that a remedy's commands can be
// run as they are. A catalog that stands for several is there once for each.
func (f *fileReader) placeCatalogs() {
	f.chooseGlobalNamespace()
	var placed []cluster.Source
	for _, supplied := range f.Sources {
		first := len(placed)
		for _, ref := range f.references {
			if ref.supplied != supplied.Name {
				continue
			}
			source := supplied
			if source.Name = cmp.Or(ref.name, supplied.Name); ref.namespace == f.Namespace {
				source.Namespace = ref.namespace
			}
			ref.request.Catalog, ref.request.CatalogNamespace = source.Name, ref.namespace
			if !slices.ContainsFunc(placed, func(s cluster.Source) bool { return s.Name == source.Name && s.Namespace == source.Namespace }) {
				placed = append(placed, source)
			}
		}
		if len(placed) == first {
			placed = append(placed, supplied)
		}
		f.placedAs[supplied.Name] = placed[first].Name
		for range placed[first:] {
			f.suppliedAs = append(f.suppliedAs, supplied.Name)
		}
	}
	f.Sources = placed
	f.readCatalogSources()
}

// readCatalogSources takes the priorities that no flag gave, and notes the catalogs whose content is missing.
func (f *fileReader) readCatalogSources() {
	for _, stated := range object.Those[*v1alpha1.CatalogSource](f.Stated) {
		if stated.Namespace != f.Namespace && stated.Namespace != f.CatalogNamespace {
			continue
		}
		at := slices.IndexFunc(f.Sources, func(s cluster.Source) bool { return s.Name == stated.Name })
		if at < 0 {
			f.notes.Addf("Passed over: CatalogSource %q, which was not supplied. OLM may take a dependency from it.", stated.Name)
		} else if _, ranked := f.priorities[f.suppliedAs[at]]; !ranked {
			f.Sources[at].Priority = stated.Spec.Priority
		}
	}
}

// chooseGlobalNamespace goes by the Subscriptions. A cluster has only one, so those that name another will fail.
func (f *fileReader) chooseGlobalNamespace() {
	for _, ref := range f.references {
		usual := slices.Contains(usualGlobalNamespaces, ref.namespace)
		if usual && !slices.Contains(usualGlobalNamespaces, f.CatalogNamespace) || f.CatalogNamespace == "" && ref.namespace != f.Namespace {
			f.CatalogNamespace = ref.namespace
		}
	}
	if f.CatalogNamespace != "" && !slices.Contains(usualGlobalNamespaces, f.CatalogNamespace) {
		f.notes.Addf("Namespace %q is taken to hold the cluster's global catalogs. If it does not, no Subscription outside it can use them.", f.CatalogNamespace)
	}
}

// sharedNamespace is where OpenShift has an OperatorGroup of its own, which targets all namespaces.
const sharedNamespace = "openshift-operators"

// placeGroups takes the namespace's OperatorGroups, or else the one that it is known to have.
func (f *fileReader) placeGroups() {
	for _, group := range object.Those[*operatorsv1.OperatorGroup](f.Stated) {
		if account := group.Spec.ServiceAccountName; account != "" {
			f.notes.Addf("Passed over: spec.serviceAccountName of OperatorGroup %q. Plans run here with every permission, which %q may lack.", group.Name, account)
			group = object.ShallowCopy(group)
			group.Spec.ServiceAccountName = ""
		}
		if group.Spec.Selector != nil && len(group.Spec.TargetNamespaces) == 0 {
			f.notes.Addf("The selector of OperatorGroup %q is matched only against the namespaces in these files.", group.Name)
		}
		f.Groups = append(f.Groups, group)
	}
	for _, csv := range object.Those[*v1alpha1.ClusterServiceVersion](f.Stated) {
		if name := csv.Annotations[operatorsv1.OperatorGroupAnnotationKey]; name != "" && len(f.Groups) == 0 {
			f.Groups = append(f.Groups, whatif.Group(usertext.List(csv.Annotations[operatorsv1.OperatorGroupTargetsAnnotationKey], ",")...))
			f.Groups[0].Name = name
		}
	}
	if f.Namespace == sharedNamespace && len(f.Groups) == 0 {
		f.Groups = append(f.Groups, whatif.Group())
		f.Groups[0].Name = "global-operators"
	}
}
