package olmv0

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// keptPlans is how many plans OLM keeps in a namespace.
const keptPlans = 5

// retryTime says whether a failing plan is still within the time for which OLM retries it.
type retryTime bool

const (
	inTime    retryTime = true
	outOfTime retryTime = false
)

func (o *OLM) syncPlans() error {
	o.advancePlans(inTime)
	return nil
}

func (o *OLM) advancePlans(retry retryTime) {
	for _, plan := range store.List[*v1alpha1.InstallPlan](o.Store, "") {
		if _, ours := o.work[plan.UID]; !ours {
			continue
		}
		if phase := plan.Status.Phase; phase == v1alpha1.InstallPlanPhaseComplete || phase == v1alpha1.InstallPlanPhaseFailed {
			delete(o.work, plan.UID)
			continue
		}
		// Upstream does not look at a waiting plan again until it is written, unless its last look failed.
		if o.waiting[plan.UID] == plan {
			continue
		}
		o.advancePlan(object.ShallowCopy(plan), retry)
		if plan.Status.Phase == v1alpha1.InstallPlanPhaseRequiresApproval && len(plan.Status.Conditions) == 0 {
			o.waiting[plan.UID] = plan
		}
	}
}

// Upstream: pkg/controller/operators/catalog/operator.go, syncInstallPlans.
func (o *OLM) advancePlan(plan *v1alpha1.InstallPlan, retry retryTime) {
	status := &plan.Status
	status.Conditions = slices.Clone(status.Conditions)
	group, fault := o.managingGroup(plan.Namespace)
	if fault != nil {
		status.SetCondition(notInstalled(v1alpha1.InstallPlanReasonInstallCheckFailed, fault.Error()))
		o.Store.Put(plan)
		return
	}
	if status.GetCondition(v1alpha1.InstallPlanInstalled).Reason == v1alpha1.InstallPlanReasonInstallCheckFailed {
		status.SetCondition(notInstalled("Unknown", ""))
	}
	status.AttenuatedServiceAccountRef = cmp.Or(group.Status.ServiceAccountRef, status.AttenuatedServiceAccountRef)
	if status.Phase != v1alpha1.InstallPlanPhaseRequiresApproval {
		o.attempt(plan, retry)
	} else if plan.Spec.Approved {
		status.Phase = v1alpha1.InstallPlanPhaseInstalling
	}
	o.Store.Put(plan)
}

// Upstream: pkg/controller/operators/catalog/operator.go, transitionInstallPlanState.
func (o *OLM) attempt(plan *v1alpha1.InstallPlan, retry retryTime) {
	status := &plan.Status
	switch err := o.execute(plan); {
	case err == nil && status.NeedsRequeue():
	case err == nil:
		status.Phase, status.Message = v1alpha1.InstallPlanPhaseComplete, ""
		status.SetCondition(v1alpha1.ConditionMet(v1alpha1.InstallPlanInstalled, nil))
	case retry == inTime || apierrors.IsForbidden(err): // Someone may yet grant what is missing.
		status.Message = "retrying execution due to error: " + err.Error()
	default:
		failPlan(status, v1alpha1.InstallPlanReasonComponentFailed, err)
	}
}

func failPlan(status *v1alpha1.InstallPlanStatus, reason v1alpha1.InstallPlanConditionReason, err error) {
	status.Phase, status.Message = v1alpha1.InstallPlanPhaseFailed, err.Error()
	status.SetCondition(notInstalled(reason, err.Error()))
}

func notInstalled(reason v1alpha1.InstallPlanConditionReason, message string) v1alpha1.InstallPlanCondition {
	return v1alpha1.ConditionFailed(v1alpha1.InstallPlanInstalled, reason, message, nil)
}

// prunePlans deletes the oldest plans of a namespace, whether or not they are finished.
//
// Upstream: pkg/controller/operators/catalog/operator.go, gcInstallPlans.
func (o *OLM) prunePlans() error {
	for _, plans := range byNamespace(store.List[*v1alpha1.InstallPlan](o.Store, "")) {
		if len(plans) <= keptPlans {
			continue
		}
		slices.SortStableFunc(plans, func(a, b *v1alpha1.InstallPlan) int { return cmp.Compare(a.Spec.Generation, b.Spec.Generation) })
		for _, plan := range plans[:len(plans)-keptPlans] {
			o.Store.Remove(object.RefTo(plan))
			delete(o.work, plan.UID)
			if plan.Status.Phase != v1alpha1.InstallPlanPhaseRequiresApproval {
				continue
			}
			// Its Subscriptions ask for a new plan, which prunes the next.
			if o.prunedUnapproved++; o.prunedUnapproved > keptPlans*len(o.Store.List(object.Subscription, "")) {
				return fmt.Errorf("namespace %q never settles: OLM keeps %d install plans and more wait for approval, so it deletes and remakes them for ever", plan.Namespace, keptPlans)
			}
		}
	}
	return nil
}
