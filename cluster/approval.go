package cluster

import (
	"context"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/internal/object"
)

// ApproveNext approves the plan of the first Subscription in a namespace that waits for one, and returns that
// Subscription's name. It is empty if none waits. A plan that no Subscription refers to any more is left alone.
func ApproveNext(ctx context.Context, c Cluster, namespace string) (subscription string, err error) {
	subs, err := List[*v1alpha1.Subscription](ctx, c, namespace)
	for _, sub := range subs {
		if sub.Status.InstallPlanRef == nil {
			continue
		}
		ref := object.InstallPlan.Ref(namespace, sub.Status.InstallPlanRef.Name)
		plan, exists, err := Find(ctx, c, ref)
		if err != nil {
			return "", err
		}
		if exists && !plan.(*v1alpha1.InstallPlan).Spec.Approved {
			_, err := c.Patch(ctx, ref, []byte(`{"spec":{"approved":true}}`))
			return sub.Name, err
		}
	}
	return "", err
}
