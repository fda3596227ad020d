// Package olmv0 simulates the controllers of OLM v0. They end in the same states as the real ones, but take turns
// where those race, so failures that real OLM shows only in passing do not appear.
//
// Upstream files are those of operator-lifecycle-manager v0.46.0.
package olmv0

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/world"
)

// Short names for the types that nearly every controller reads.
type (
	serviceVersion = v1alpha1.ClusterServiceVersion
	definition     = apiextensionsv1.CustomResourceDefinition
)

// OLM implements world.OLM.
type OLM struct {
	*world.World
	stages [][]controller

	// published is the content behind each CatalogSource, and publications counts how often any was set.
	published    map[types.UID]publication
	publications int
	// resolved is what each namespace's latest resolution read.
	resolved map[string]resolutionInput
	unpacked sets.Set[bundleImage]
	// work is what each unfinished plan has to apply. Upstream keeps this in ConfigMaps.
	work  map[types.UID][]step
	plans int
	// waiting is each unapproved plan as it was last seen.
	waiting map[types.UID]*v1alpha1.InstallPlan
	// prunedUnapproved counts the waiting plans that were pruned since the cluster last came to rest.
	prunedUnapproved int
	// madeUp has a key for each object that a plan wrote. It is true for a stand-in, which the simulator made
	// because the catalog has no manifests for the bundle.
	madeUp map[types.UID]bool
	// deployed is what each CSV's Deployments were made from. Upstream keeps a hash of it in a label.
	deployed map[types.UID]recipe
	// served is what CSVs have written for their webhooks and APIServices, and converters are those that CRDs depend on.
	served     sets.Set[servedObject]
	converters []*serviceVersion
	// foundAtWork is the adopted CSVs that have not been installed again since.
	foundAtWork sets.Set[types.UID]
	// gaveUp is the last attempt at each CSV that failed for want of rights.
	gaveUp map[types.UID]attempt
	// contests is who else wants each CSV's Deployments.
	contests map[types.UID][]contest
	// copiedFrom is the original that each copied CSV was last made from.
	copiedFrom map[types.UID]*serviceVersion
}

// controller runs when one of the kinds that it watches has been written, by itself or by another.
type controller struct {
	run     func() error
	watches []object.Kind
	seen    int
}

func watching(run func() error, kinds ...object.Kind) controller {
	return controller{run: run, watches: kinds}
}

// New returns the controllers for a world.
func New(w *world.World) *OLM {
	o := &OLM{
		World:       w,
		published:   map[types.UID]publication{},
		resolved:    map[string]resolutionInput{},
		unpacked:    sets.Set[bundleImage]{},
		work:        map[types.UID][]step{},
		waiting:     map[types.UID]*v1alpha1.InstallPlan{},
		madeUp:      map[types.UID]bool{},
		deployed:    map[types.UID]recipe{},
		served:      sets.Set[servedObject]{},
		foundAtWork: sets.Set[types.UID]{},
		gaveUp:      map[types.UID]attempt{},
		contests:    map[types.UID][]contest{},
		copiedFrom:  map[types.UID]*serviceVersion{},
	}
	csv, sub, plan, group := object.ClusterServiceVersion, object.Subscription, object.InstallPlan, object.OperatorGroup
	o.stages = [][]controller{{
		watching(o.syncCatalogSources, object.CatalogSource),
		watching(o.syncOperatorGroups, group, object.Namespace, object.ServiceAccount),
		watching(o.prunePlans, plan),
		watching(o.syncPlans, plan, group),
		watching(o.syncSubscriptionStates, sub, csv, plan, group),
		watching(o.syncSubscriptionConditions, sub, plan, object.CatalogSource),
		watching(o.syncOperatorConditions, object.OperatorCondition, csv, object.Deployment),
		watching(o.syncCSVs, csv, group, sub, object.OperatorCondition, object.Deployment, object.CustomResourceDefinition,
			object.ServiceAccount, object.Role, object.RoleBinding, object.ClusterRole, object.ClusterRoleBinding, object.Secret, object.Service, object.APIService),
		watching(o.removeClusterObjects, csv),
		watching(o.disconnectConversions, csv),
	}, {
		watching(o.resolveNamespaces, sub, csv, group, object.CatalogSource),
	}, {
		watching(o.labelComponents, sub, csv),
		watching(o.syncCopies, csv, object.Namespace),
	}}
	return o
}

// Reconcile runs the first stage that has anything to do. So installs finish before the next resolution, and
// bookkeeping is not repeated for each hop of an upgrade.
func (o *OLM) Reconcile() error {
	before := o.Store.Revision()
	for _, stage := range o.stages {
		for i := range stage {
			c := &stage[i]
			if latest := o.Store.RevisionOf(c.watches...); latest > c.seen {
				c.seen = latest
				if err := c.run(); err != nil {
					c.seen = 0
					return err
				}
			}
		}
		if o.Store.Revision() != before {
			break
		}
	}
	return nil
}

// Nudge lets the retry time of plans run out. The other controllers have already seen all that a forced
// reconcile would show them.
func (o *OLM) Nudge() error {
	o.prunedUnapproved = 0
	o.advancePlans(outOfTime)
	return nil
}

// byNamespace splits a list from the store into one for each namespace.
func byNamespace[T object.Object](objects []T) [][]T { return grouping.By(objects, T.GetNamespace) }
