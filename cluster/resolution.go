package cluster

import (
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/object/operator2023"
)

// RequestedPackage returns the package that a Subscription, ClusterExtension or Operator asks for.
func RequestedPackage(request object.Object) string {
	switch request := request.(type) {
	case *v1alpha1.Subscription:
		if request.Spec != nil {
			return request.Spec.Package
		}
	case *ocv1.ClusterExtension:
		if request.Spec.Source.Catalog != nil {
			return request.Spec.Source.Catalog.PackageName
		}
	case *operator2023.Operator:
		return request.Spec.PackageName
	}
	return ""
}

// ResolutionFailure returns the condition by which a Subscription, ClusterExtension or Operator reports that no
// bundle could be chosen for it, if it does.
func ResolutionFailure(request object.Object) (Condition, bool) {
	for _, c := range ConditionsOf(request) {
		var failed bool
		switch c.Type {
		case string(v1alpha1.SubscriptionResolutionFailed):
			failed = c.Status == "True"
		case ocv1.TypeProgressing:
			failed = c.Reason != ocv1.ReasonSucceeded && !strings.HasPrefix(c.Message, "error for resolved bundle")
		case "Resolved":
			failed = c.Status != "True"
		case "Ready":
			failed = c.Reason == "ResolutionFailed" || c.Reason == "BundleLookupFailed" || c.Reason == "InvalidSpec"
		}
		if failed {
			return c, true
		}
	}
	return Condition{}, false
}

// PlanMessage is the message of a plan's Installed condition, or else its status message.
func PlanMessage(plan *v1alpha1.InstallPlan) string {
	for _, c := range plan.Status.Conditions {
		if c.Type == v1alpha1.InstallPlanInstalled && c.Message != "" {
			return c.Message
		}
	}
	return plan.Status.Message
}
