package olmv0

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// createPlan makes one plan for all that a pass resolved. Every Subscription of the namespace owns it, and any
// of them can make it wait for approval.
//
// Upstream: pkg/controller/operators/catalog/operator.go, createInstallPlan.
func (o *OLM) createPlan(bundles []*unpackedBundle, subs []draft) *v1alpha1.InstallPlan {
	o.plans++
	plan := &v1alpha1.InstallPlan{
		ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("install-%05d", o.plans), GenerateName: "install-", Namespace: subs[0].Namespace},
		Spec:       v1alpha1.InstallPlanSpec{Approval: v1alpha1.ApprovalAutomatic, Approved: true},
		Status:     v1alpha1.InstallPlanStatus{Phase: v1alpha1.InstallPlanPhaseInstalling},
	}
	for _, sub := range subs {
		plan.OwnerReferences = append(plan.OwnerReferences, ownerReference(sub.Subscription))
		plan.Spec.Generation = max(plan.Spec.Generation, sub.Status.InstallPlanGeneration+1)
		if sub.Spec.InstallPlanApproval == v1alpha1.ApprovalManual {
			plan.Spec.Approval, plan.Spec.Approved = v1alpha1.ApprovalManual, false
			plan.Status.Phase = v1alpha1.InstallPlanPhaseRequiresApproval
		}
	}
	for _, earlier := range store.List[*v1alpha1.InstallPlan](o.Store, plan.Namespace) {
		plan.Spec.Generation = max(plan.Spec.Generation, earlier.Spec.Generation+1)
	}
	for _, bundle := range bundles {
		list(bundle, plan)
	}
	steps := o.orderSteps(bundles, plan.Name)
	o.doubtSize(steps)
	o.storePlan(plan, steps)
	return plan
}

// doubtSize warns of a plan that may be too large for etcd. It holds the whole manifests of a bundle that has no image.
//
// Upstream: pkg/controller/registry/resolver/steps.go, NewStepResourceFromObject.
func (o *OLM) doubtSize(steps []step) {
	const safe = 1 << 20
	size := 0
	for _, s := range steps {
		if s.bundle.inline() {
			manifest, _ := json.Marshal(s.template) // It was decoded from JSON.
			size += len(manifest)
		}
	}
	if size > safe {
		o.Warn("an install plan holds over 1 MiB of inline manifests; past etcd's limit of 1.5 MiB, which is not modelled for plans, OLM cannot store it")
	}
}

// storePlan lists the steps in a plan's status, writes the plan, and keeps the steps for its execution.
func (o *OLM) storePlan(plan *v1alpha1.InstallPlan, steps []step) {
	plan.Status.Plan = nil
	for _, step := range steps {
		plan.Status.Plan = append(plan.Status.Plan, step.listing())
	}
	o.Store.Put(plan)
	o.work[plan.UID] = steps
}

// list adds a bundle to a plan's CSV names and lookups. A faulty bundle gets this far only under the variant
// PlanFailsOnCSVAPIVersion, and fails the plan at once.
func list(bundle *unpackedBundle, plan *v1alpha1.InstallPlan) {
	plan.Spec.ClusterServiceVersionNames = append(plan.Spec.ClusterServiceVersionNames, bundle.csv.Name)
	if !slices.Contains(plan.Status.CatalogSources, bundle.Catalog.Name) {
		plan.Status.CatalogSources = append(plan.Status.CatalogSources, bundle.Catalog.Name)
	}
	if !bundle.inline() {
		plan.Status.BundleLookups = append(plan.Status.BundleLookups, v1alpha1.BundleLookup{
			Path:             bundle.Bundle.Image,
			Identifier:       bundle.Bundle.Name,
			Replaces:         bundle.Replaces,
			CatalogSourceRef: &corev1.ObjectReference{Namespace: bundle.Catalog.Namespace, Name: bundle.Catalog.Name},
			Properties:       bundle.Properties,
		})
	}
	if bundle.fault != nil {
		failPlan(&plan.Status, v1alpha1.InstallPlanReasonInstallCheckFailed, bundle.fault)
	}
}

// orderSteps puts inline bundles and generated Subscriptions first, CSVs and CRDs leading, then each image bundle.
//
// Upstream: pkg/controller/operators/catalog/operator.go, unpackBundles.
func (o *OLM) orderSteps(bundles []*unpackedBundle, planName string) []step {
	var early []step
	var late [][]step
	for _, bundle := range bundles {
		if bundle.inline() {
			early = append(early, stepsOf(bundle)...)
		} else {
			late = append(late, stepsOf(bundle))
		}
		if bundle.Generated != nil {
			sub := object.ShallowCopy(bundle.Generated)
			sub.Annotations = labels.Set{generatedByAnnotation: planName}
			early = append(early, step{bundle, sub})
		}
	}
	slices.SortStableFunc(early, func(a, b step) int { return cmp.Compare(a.rank(), b.rank()) })
	return append(early, slices.Concat(o.orderAroundFailure(late)...)...)
}

// orderAroundFailure matters because a plan stops at its first failing step, and upstream lists bundles in map
// order: chance decides which of the others have been applied by then.
func (o *OLM) orderAroundFailure(bundles [][]step) [][]step {
	if len(bundles) < 2 {
		return bundles
	}
	var sound, failing [][]step
	var names []string
	for _, steps := range bundles {
		if slices.ContainsFunc(steps, o.wouldFail) {
			failing, names = append(failing, steps), append(names, steps[0].bundle.csv.Name)
		} else {
			sound = append(sound, steps)
		}
	}
	if failing == nil {
		return bundles
	}
	first := o.Chooser.Choose("the first bundle to fail its install plan", names)
	failing[0], failing[first] = failing[first], failing[0]
	var before [][]step
	for _, steps := range sound {
		question := fmt.Sprintf("the install plan lists %s", steps[0].bundle.csv.Name)
		if o.Chooser.Choose(question, []string{"before " + names[first], "after " + names[first]}) == 0 {
			before = append(before, steps)
		} else {
			failing = append(failing, steps)
		}
	}
	return append(before, failing...)
}
