package olmv0

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
	resolver "github.com/olmspec/olmspec/resolver/olmv0"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// Adopt takes over objects that were found on another cluster.
func (o *OLM) Adopt(seeded []object.Ref) error {
	var plans []*v1alpha1.InstallPlan
	for _, ref := range seeded {
		var err error
		switch obj := o.Store.Find(ref).(type) {
		case *v1alpha1.Subscription:
			if obj.Spec == nil {
				err = fmt.Errorf("%s has no spec", ref)
			}
		case *serviceVersion:
			err = o.adoptCSV(obj)
		case *v1alpha1.InstallPlan:
			plans = append(plans, obj)
		}
		if err != nil {
			return err
		}
	}
	for _, plan := range plans {
		if err := o.adoptPlan(plan); err != nil {
			return err
		}
	}
	return nil
}

// adoptCSV makes up what a CSV's plan and OLM would have made for it, except what its status says is missing.
func (o *OLM) adoptCSV(csv *serviceVersion) error {
	missing := sets.New[string]()
	for _, found := range csv.Status.RequirementStatus {
		if found.Status == notPresent {
			missing.Insert(found.Name)
		}
	}
	phase := csv.Status.Phase
	worked := phase == v1alpha1.CSVPhaseSucceeded || phase == v1alpha1.CSVPhaseReplacing
	if status, _ := checkKubeVersion(csv.Spec.MinKubeVersion); worked && status != present {
		csv = object.ShallowCopy(csv)
		csv.Spec.MinKubeVersion = "" // Its own cluster was new enough.
		o.Store.Put(csv)
	}
	apis := csv.GetAllCRDDescriptions()
	for _, api := range csv.Spec.NativeAPIs {
		if worked && !o.Server.Serves(schema.GroupVersionKind(api)) {
			apis = append(apis, v1alpha1.CRDDescription{Name: strings.ToLower(api.Kind) + "s." + api.Group, Version: api.Version, Kind: api.Kind})
		}
	}
	for _, crd := range catalogs.StandInCRDs(apis) {
		if !missing.Has(crd.Name) {
			o.adoptCRD(crd)
		}
	}
	for _, template := range rbacFor(csv, sets.New(defaultAccount)) {
		obj, err := o.instantiate(step{&unpackedBundle{csv: csv}, template})
		if err == nil {
			err = o.tieToCSV(obj, csv.Namespace)
		}
		if err != nil {
			return err
		}
		if o.Store.Find(object.RefTo(obj)) == nil && !missing.Has(obj.GetName()) {
			o.Store.Put(obj)
		}
	}
	if stuck := csv.Status.Reason == v1alpha1.CSVReasonInstallCheckFailed || phase == v1alpha1.CSVPhaseInstalling; worked || stuck {
		o.adoptDeployments(csv, stuck)
	}
	return nil
}

// adoptCRD adds a stand-in, or adds its versions to another CSV's stand-in.
func (o *OLM) adoptCRD(crd *definition) {
	if old := store.Get[*definition](o.Store, "", crd.Name); old != nil {
		if !o.madeUp[old.UID] {
			return
		}
		keepVersions(crd, old)
	}
	o.Store.Put(crd)
	o.madeUp[crd.UID] = true
}

func (o *OLM) adoptDeployments(csv *serviceVersion, stuck bool) {
	specs := csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs
	for i := range specs {
		deployment := deploymentFor(csv, &specs[i], nil)
		if stuck {
			metav1.SetMetaDataAnnotation(&deployment.Spec.Template.ObjectMeta, catalogs.NeverReadyAnnotation, "true")
		}
		// A successor has taken over its predecessor's Deployment of the same name.
		if o.Store.Find(object.RefTo(deployment)) == nil || csv.Status.Phase != v1alpha1.CSVPhaseReplacing {
			o.Store.Put(deployment)
		}
	}
	o.Server.RollOut()
}

// adoptPlan rebuilds the steps of an unfinished plan. One whose bundles no catalog has any more never moves.
func (o *OLM) adoptPlan(plan *v1alpha1.InstallPlan) error {
	var serial int
	if _, err := fmt.Sscanf(plan.Name, "install-%d", &serial); err == nil {
		o.plans = max(o.plans, serial)
	}
	if phase := plan.Status.Phase; phase == v1alpha1.InstallPlanPhaseComplete || phase == v1alpha1.InstallPlanPhaseFailed {
		return nil
	}
	installs, ok := o.installsOf(plan)
	if !ok {
		return nil
	}
	bundles, err := o.unpack(plan.Namespace, installs)
	if err != nil {
		return err
	}
	o.storePlan(object.ShallowCopy(plan), o.orderSteps(bundles, plan.Name))
	return nil
}

// installsOf takes a plan's bundles from a resolution, or from its lookups where the catalogs have moved on.
func (o *OLM) installsOf(plan *v1alpha1.InstallPlan) ([]resolver.Install, bool) {
	var resolved, installs []resolver.Install
	if group := o.soleGroup(plan.Namespace); group != nil {
		problem := o.problemOf(group, store.List[*v1alpha1.Subscription](o.Store, plan.Namespace))
		problem.Chooser = nil
		decision, _ := resolver.Resolve(problem) // If it fails, the plan's lookups may still name the bundles.
		resolved = decision.Installs
	}
	for _, lookup := range plan.Status.BundleLookups {
		if install, ok := o.lookUp(lookup); ok {
			resolved = append(resolved, install)
		}
	}
	for _, name := range plan.Spec.ClusterServiceVersionNames {
		at := slices.IndexFunc(resolved, func(i resolver.Install) bool { return i.Bundle.Name == name })
		if at < 0 {
			return nil, false
		}
		installs = append(installs, resolved[at])
	}
	return installs, true
}

func (o *OLM) lookUp(lookup v1alpha1.BundleLookup) (resolver.Install, bool) {
	ref := lookup.CatalogSourceRef
	if ref == nil {
		return resolver.Install{}, false
	}
	catalog := store.Get[*v1alpha1.CatalogSource](o.Store, ref.Namespace, ref.Name)
	if catalog == nil || o.published[catalog.UID].Content == nil {
		return resolver.Install{}, false
	}
	for _, p := range o.published[catalog.UID].Content.Packages() {
		if bundle := p.Bundle(lookup.Identifier); bundle != nil {
			source := types.NamespacedName{Namespace: ref.Namespace, Name: ref.Name}
			return resolver.Install{Bundle: bundle, Catalog: source, Replaces: lookup.Replaces, Properties: lookup.Properties}, true
		}
	}
	return resolver.Install{}, false
}
