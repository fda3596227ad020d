package whatif

import (
	"cmp"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// ErrorOf is OLM's message about what has gone wrong with a plan, CSV, Subscription or extension, or else empty.
func ErrorOf(obj object.Object) string {
	switch obj := obj.(type) {
	case *v1alpha1.InstallPlan:
		// While a plan is installing, its message is the error that it is retrying after.
		if phase := obj.Status.Phase; phase == v1alpha1.InstallPlanPhaseFailed || phase == v1alpha1.InstallPlanPhaseInstalling && obj.Status.Message != "" {
			return cmp.Or(cluster.PlanMessage(obj), "it gives no reason")
		}
	case *v1alpha1.ClusterServiceVersion:
		waits := obj.Status.Reason == v1alpha1.CSVReasonRequirementsNotMet || obj.Status.Reason == v1alpha1.CSVReasonOperatorConditionNotUpgradeable
		if !obj.IsCopied() && (obj.Status.Phase == v1alpha1.CSVPhaseFailed || waits) {
			return obj.Status.Message
		}
	case *v1alpha1.Subscription:
		for _, c := range obj.Status.Conditions {
			if c.Status == "True" && (c.Type == v1alpha1.SubscriptionResolutionFailed || c.Type == v1alpha1.SubscriptionBundleUnpackFailed) {
				return c.Message
			}
		}
	case *ocv1.ClusterExtension:
		if c, _ := cluster.ConditionsOf(obj).Find(ocv1.TypeProgressing); c.Reason != ocv1.ReasonSucceeded {
			return c.Message
		}
	}
	return ""
}
