package steps

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func planSteps() []Step {
	return []Step{{
		Phrase: `I approve the pending install plan` + inNamespace,
		Help:   "It is an error if there is none, or if there are several.",
		Example: `Given I subscribe to "app" with manual approval
When I approve the pending install plan
Then "app" is installed at "1.1.0"`,
		APIs: onlyV0, run: on((*call).pendingPlan, approve),
	}, {
		Phrase: string(phrase.ApprovePlan) + ` [at "V"]` + inNamespace,
		Help:   "Approves the plan that the Subscription refers to. With V, it is an error if that plan is for another version.",
		Example: `Given I subscribe to "app" with manual approval
When I approve the install plan of "app"
Then "app" is installed at "1.1.0"`,
		APIs: onlyV0,
		run: on((*call).planOfSubscription, func(c *call, plan *v1alpha1.InstallPlan) error {
			sub, err := c.request(c.arg("S"))
			if err != nil {
				return err
			}
			if version, given := c.optional("V"); given && !c.plans(plan, cluster.RequestedPackage(sub), version) {
				return fmt.Errorf("the install plan is %s, and not for %s", describePlan(plan), version)
			}
			return approve(c, plan)
		}),
	}, {
		Phrase: `I approve all install plans` + inNamespace,
		Help:   "Each that a Subscription waits for, and those that follow, until none waits. It is an error if there is none.",
		Example: `Given I subscribe to "app" starting at "1.0.0" with manual approval
When I approve all install plans
Then "app" went through "1.0.0, 1.1.0"`,
		APIs: onlyV0, run: approveAll,
	}, {
		Phrase: `I delete the install plan of "S"`,
		Help:   "A Subscription that waits for its plan is then resolved anew.",
		Example: `Given I subscribe to "app" with manual approval
And I set the approval of subscription "app" to "Automatic"
When I delete the install plan of "app"
Then "app" is installed at "1.1.0"`,
		APIs: onlyV0,
		run: on((*call).planOfSubscription, func(c *call, plan *v1alpha1.InstallPlan) error {
			return deleteObject(c, object.RefTo(plan))
		}),
	}}
}

func approve(c *call, plan *v1alpha1.InstallPlan) error {
	if plan.Spec.Approved {
		return fmt.Errorf("the install plan %s is approved already", describePlan(plan))
	}
	return setField(c, object.RefTo(plan), "spec.approved", true)
}

func (c *call) pendingPlans() ([]*v1alpha1.InstallPlan, error) {
	plans, err := cluster.List[*v1alpha1.InstallPlan](c.ctx, c.cluster, c.namespace)
	return slices.DeleteFunc(plans, func(plan *v1alpha1.InstallPlan) bool {
		return plan.Status.Phase != v1alpha1.InstallPlanPhaseRequiresApproval
	}), err
}

func (c *call) pendingPlan() (*v1alpha1.InstallPlan, error) {
	plans, err := c.pendingPlans()
	switch {
	case err != nil:
		return nil, err
	case len(plans) == 0:
		return nil, c.absent("no install plan is pending")
	case len(plans) > 1:
		return nil, c.absent(`%d install plans are pending: %s; name one as the install plan of "S"`, len(plans), strings.Join(describePlans(plans), ", "))
	}
	return plans[0], nil
}

func (c *call) planOfSubscription() (*v1alpha1.InstallPlan, error) {
	sub, err := c.request(c.arg("S"))
	if err != nil {
		return nil, err
	}
	ref := sub.(*v1alpha1.Subscription).Status.InstallPlanRef
	if ref == nil {
		return nil, c.absent("Subscription %q has no install plan", sub.GetName())
	}
	plan, exists, err := cluster.Find(c.ctx, c.cluster, object.InstallPlan.Ref(c.namespace, ref.Name))
	if err != nil {
		return nil, err
	}
	if !exists {
		return nil, c.absent("the install plan of Subscription %q no longer exists", sub.GetName())
	}
	return plan.(*v1alpha1.InstallPlan), nil
}

// describePlan goes by content, since a plan's name is random.
func describePlan(plan *v1alpha1.InstallPlan) string {
	return "[" + strings.Join(slices.Sorted(slices.Values(plan.Spec.ClusterServiceVersionNames)), ", ") + "]"
}

func describePlans(plans []*v1alpha1.InstallPlan) []string {
	return slices.Sorted(slices.Values(each(plans, describePlan)))
}
