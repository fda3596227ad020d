package olmv0

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/problem"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

const generatedByAnnotation = "olm.generated-by"

// syncSubscriptionStates is the first half of upstream's pass over a namespace: it compares each Subscription's
// currentCSV with the CSVs that exist.
func (o *OLM) syncSubscriptionStates() error {
	for _, subs := range byNamespace(store.List[*v1alpha1.Subscription](o.Store, "")) {
		group := o.resolvingGroup(subs[0].Namespace)
		if group == nil {
			continue
		}
		for _, sub := range subs {
			if !awaitsAdoption(sub) {
				o.syncState(sub, problem.FailsForward(group))
			} else if !o.adopt(sub) {
				break
			}
		}
	}
	return nil
}

// Upstream: pkg/controller/operators/catalog/operator.go, ensureSubscriptionCSVState.
func (o *OLM) syncState(sub *v1alpha1.Subscription, failForward bool) {
	if sub.Status.CurrentCSV == "" {
		return
	}
	state, installed := v1alpha1.SubscriptionState(v1alpha1.SubscriptionStateUpgradePending), sub.Status.InstalledCSV
	// A copy from another namespace counts too.
	if store.Get[*serviceVersion](o.Store, sub.Namespace, sub.Status.CurrentCSV) != nil {
		state, installed = v1alpha1.SubscriptionStateAtLatest, sub.Status.CurrentCSV
	} else if plan := o.planOf(sub); failForward && plan != nil && plan.Status.Phase == v1alpha1.InstallPlanPhaseFailed {
		state = v1alpha1.SubscriptionStateFailed
	}
	if state != sub.Status.State {
		synced := object.ShallowCopy(sub)
		synced.Status.State, synced.Status.InstalledCSV = state, installed
		o.Store.Put(synced)
	}
}

// awaitsAdoption reports a generated Subscription that does not yet refer to its plan. While there is one,
// upstream's pass ends before it resolves.
func awaitsAdoption(sub *v1alpha1.Subscription) bool {
	return sub.Status.InstallPlanRef == nil && metav1.HasAnnotation(sub.ObjectMeta, generatedByAnnotation)
}

// adopt ties a generated Subscription to its plan, and reports whether that still exists. Upstream saves the tie
// only once the CSV exists.
//
// Upstream: pkg/controller/operators/catalog/operator.go, ensureSubscriptionInstallPlanState.
func (o *OLM) adopt(sub *v1alpha1.Subscription) bool {
	plan := store.Get[*v1alpha1.InstallPlan](o.Store, sub.Namespace, sub.Annotations[generatedByAnnotation])
	if plan != nil && store.Get[*serviceVersion](o.Store, sub.Namespace, sub.Spec.StartingCSV) != nil {
		adopted := object.ShallowCopy(sub)
		referTo(plan, &adopted.Status)
		adopted.Status.State = v1alpha1.SubscriptionStateAtLatest
		adopted.Status.CurrentCSV, adopted.Status.InstalledCSV = sub.Spec.StartingCSV, sub.Spec.StartingCSV
		o.Store.Put(adopted)
	}
	return plan != nil
}

func referTo(plan *v1alpha1.InstallPlan, status *v1alpha1.SubscriptionStatus) {
	status.InstallPlanRef = referenceTo(plan)
	status.Install = v1alpha1.NewInstallPlanReference(status.InstallPlanRef)
}

// planOf returns the plan that a Subscription refers to, or nil.
func (o *OLM) planOf(sub *v1alpha1.Subscription) *v1alpha1.InstallPlan {
	if sub.Status.InstallPlanRef == nil {
		return nil
	}
	return store.Get[*v1alpha1.InstallPlan](o.Store, sub.Namespace, sub.Status.InstallPlanRef.Name)
}
