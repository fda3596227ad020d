package fleet

import (
	"context"
	"fmt"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/whatif"
)

// Clash is two namespaces of a cluster that each resolve, but whose operators provide one API to the same namespaces.
type Clash struct {
	Between  [2]*Namespace
	Clusters []string
	// Packages are those whose CSVs OLM fails. Which of the two namespaces loses depends on which came first.
	Packages []string
	// Certain is false if an OperatorGroup had to be assumed.
	Certain bool
	Text    string
}

func anyCertain(clashes []*Clash) bool {
	return slices.ContainsFunc(clashes, func(c *Clash) bool { return c.Certain })
}

// footprint is what other namespaces see of one at its end.
type footprint struct {
	platform platform.Platform
	objects  []object.Object
	apis     sets.Set[string]
}

func footprintOf(end whatif.State) footprint {
	f := footprint{platform: end.Platform, apis: sets.New[string]()}
	for _, obj := range end.Objects {
		switch obj := obj.(type) {
		case *corev1.Namespace, *operatorsv1.OperatorGroup:
			f.objects = append(f.objects, obj)
		case *v1alpha1.ClusterServiceVersion:
			if _, works := cluster.InstalledBy(obj); works {
				f.objects = append(f.objects, obj)
				f.apis.Insert(providedBy(obj)...)
			}
		}
	}
	return f
}

func providedBy(csv *v1alpha1.ClusterServiceVersion) (apis []string) {
	for _, crd := range csv.Spec.CustomResourceDefinitions.Owned {
		apis = append(apis, crd.Name)
	}
	for _, service := range csv.Spec.APIServiceDefinitions.Owned {
		apis = append(apis, service.Kind+"."+service.Group)
	}
	return apis
}

func (f *Fleet) clashes(ctx context.Context, footprintOf func(*Namespace) footprint) (clashes []*Clash, err error) {
	played := map[[2]*Namespace]*Clash{}
	for _, c := range f.Clusters {
		for _, pair := range c.sharingAnAPI(footprintOf) {
			if _, known := played[pair]; !known {
				if played[pair], err = clashOf(ctx, pair, footprintOf(pair[0]), footprintOf(pair[1])); err != nil {
					return nil, err
				}
			}
			if clash := played[pair]; clash != nil {
				if clash.Clusters = append(clash.Clusters, c.Name); len(clash.Clusters) == 1 {
					clashes = append(clashes, clash)
				}
			}
		}
	}
	return clashes, nil
}

func (c *Cluster) sharingAnAPI(footprintOf func(*Namespace) footprint) (pairs [][2]*Namespace) {
	providers := map[string][]*Namespace{}
	for _, n := range c.Namespaces {
		rivals := sets.New[*Namespace]()
		for api := range footprintOf(n).apis {
			rivals.Insert(providers[api]...)
			providers[api] = append(providers[api], n)
		}
		for i := 0; len(rivals) > 0 && c.Namespaces[i] != n; i++ {
			if rivals.Has(c.Namespaces[i]) {
				pairs = append(pairs, [2]*Namespace{c.Namespaces[i], n})
			}
		}
	}
	return pairs
}

// clashOf puts two namespaces into one simulator, and is nil if OLM lets both be.
func clashOf(ctx context.Context, pair [2]*Namespace, a, b footprint) (*Clash, error) {
	seen := sets.New[object.Ref]()
	objects := slices.DeleteFunc(slices.Concat(a.objects, b.objects), func(obj object.Object) bool {
		defer seen.Insert(object.RefTo(obj))
		return seen.Has(object.RefTo(obj))
	})
	session, err := whatif.State{API: cluster.V0, Platform: a.platform, Found: cluster.Found{Objects: objects}}.Open(ctx, nil)
	if err != nil {
		return nil, err
	}
	changes, err := session.Settle(ctx)
	packages := sets.New[string]()
	for _, change := range changes {
		if csv, ok := change.After.(*v1alpha1.ClusterServiceVersion); ok && csv.Status.Reason == v1alpha1.CSVReasonInterOperatorGroupOwnerConflict {
			packages.Insert(cluster.BundleOf(csv).Package)
		}
	}
	if len(packages) == 0 {
		return nil, err
	}
	clash := &Clash{Between: pair, Packages: sets.List(packages), Certain: len(pair[0].Input.Groups) > 0 && len(pair[1].Input.Groups) > 0}
	overlap := "Their OperatorGroups overlap, so"
	if !clash.Certain {
		overlap = "If their OperatorGroups overlap, as is assumed here,"
	}
	clash.Text = fmt.Sprintf("Operators in the namespaces %q and %q both provide %s. %s OLM fails the one that comes second (%s).",
		pair[0].Name, pair[1].Name, sets.List(a.apis.Intersection(b.apis))[0], overlap, v1alpha1.CSVReasonInterOperatorGroupOwnerConflict)
	return clash, nil
}
