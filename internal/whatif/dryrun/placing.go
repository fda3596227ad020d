package dryrun

import (
	"cmp"
	"fmt"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"

	"github.com/olmspec/olmspec/cluster"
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
	}
	f.Sources = placed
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
		f.notef("Namespace %q is taken to hold the cluster's global catalogs. If it does not, no Subscription outside it can use them.", f.CatalogNamespace)
	}
}

// placeGroups keeps the OperatorGroups of the Subscriptions' namespace.
func (f *fileReader) placeGroups() {
	for _, group := range f.groups {
		if f.Namespace = cmp.Or(f.Namespace, group.Namespace); group.Namespace != "" && group.Namespace != f.Namespace {
			f.notef("Passed over: OperatorGroup %q, which is in namespace %q, not %q.", group.Name, group.Namespace, f.Namespace)
			continue
		}
		if account := group.Spec.ServiceAccountName; account != "" {
			f.notef("Passed over: spec.serviceAccountName of OperatorGroup %q. Plans run here with every permission, which %q may lack.", group.Name, account)
		}
		group.Spec.ServiceAccountName, group.Status = "", operatorsv1.OperatorGroupStatus{}
		if group.Spec.Selector != nil && len(group.Spec.TargetNamespaces) == 0 {
			f.notef("The selector of OperatorGroup %q is matched only against the namespaces in these files.", group.Name)
		}
		f.Groups = append(f.Groups, group)
	}
}

func (in *Input) notef(format string, args ...any) {
	in.notes = append(in.notes, fmt.Sprintf(format, args...))
}
