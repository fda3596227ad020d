package whatif

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/object"
)

// Outcome is where a Setup ends in one alternative.
type Outcome struct {
	// Packages are those of the requests, and then their dependencies.
	Packages []Package
	// Plans are those made since the installed bundles were in place. Each that needed approval got it.
	Plans []Plan
	// Loop is set if upgrades never end. End is then the state in which that was noticed.
	Loop      *cluster.LoopError
	End       State
	Namespace string
	// Actions lead there from an empty namespace.
	Actions []Action
	// Chance is the answers that lead there, where others may lead elsewhere.
	Chance []chance.Answer
	// Notes say what of the setup played no part, and what the simulator has doubts about.
	Notes []string
}

// Package is the way that one package went.
type Package struct {
	Name string `json:"name"`
	// Path is each version that was installed, in order, starting with one that was there before. Bundles has their names.
	Path    []string `json:"path"`
	Bundles []string `json:"-"`
	// Version is where it ends, and empty if it is not installed then.
	Version string `json:"version"`
	Catalog string `json:"catalog,omitempty"`
	Channel string `json:"channel,omitempty"`
}

func (o *Outcome) sameAs(other *Outcome) bool {
	return reflect.DeepEqual(o.Packages, other.Packages) && (o.Loop == nil) == (other.Loop == nil) && o.troubles() == other.troubles()
}

// troubles counts the objects that report a failure, which can tell apart outcomes that have the same bundles.
func (o *Outcome) troubles() (count int) {
	for _, obj := range o.End.Objects {
		if ErrorOf(obj) != "" {
			count++
		}
	}
	return count
}

func (o *Outcome) addPackage(name string, history []cluster.Bundle) {
	if slices.ContainsFunc(o.Packages, func(p Package) bool { return p.Name == name }) {
		return
	}
	p := Package{Name: name, Path: []string{}}
	for _, bundle := range history {
		if bundle.Package == name {
			p.Path, p.Bundles = append(p.Path, bundle.Version), append(p.Bundles, bundle.Name)
		}
	}
	for _, obj := range o.End.Objects {
		if bundle, ok := cluster.InstalledBy(obj); ok && bundle.Package == name {
			p.Version, p.Catalog = bundle.Version, bundle.Catalog
		} else if sub, ok := obj.(*v1alpha1.Subscription); ok && sub.Spec.Package == name {
			p.Channel, p.Catalog = sub.Spec.Channel, cmp.Or(p.Catalog, sub.Spec.CatalogSource)
		}
	}
	o.Packages = append(o.Packages, p)
}

// UnsupportedGroup reports whether an operator could not be installed at all, because it cannot watch what the
// OperatorGroup targets. An upgrade that fails in that way does not count.
func (o *Outcome) UnsupportedGroup() bool {
	return slices.ContainsFunc(object.Those[*v1alpha1.ClusterServiceVersion](o.End.Objects), func(csv *v1alpha1.ClusterServiceVersion) bool {
		return csv.Status.Reason == v1alpha1.CSVReasonUnsupportedOperatorGroup &&
			!slices.ContainsFunc(o.Packages, func(p Package) bool { return p.Name == cluster.BundleOf(csv).Package && len(p.Path) > 0 })
	})
}
