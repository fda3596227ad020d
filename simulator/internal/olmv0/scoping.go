package olmv0

import (
	"fmt"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
)

// clientFor has the rights of the OperatorGroup's service account, if there is one. CRDs are written with OLM's own.
//
// Upstream: pkg/controller/operators/catalog/operator.go, ExecutePlan.
func (o *OLM) clientFor(s step, account *corev1.ObjectReference) kube.Account {
	if account == nil || s.kind().Kind == object.CustomResourceDefinition.Kind {
		return o.Server.As("", "")
	}
	return o.Server.As(account.Namespace, account.Name)
}

// mayUpdate returns the error of a step whose object exists, if the account lacks the rights to update it.
//
// Upstream: pkg/controller/operators/catalog/step_ensurer.go, EnsureServiceAccount and the like.
func mayUpdate(as kube.Account, obj object.Object) error {
	ref, verb := object.RefTo(obj), "patch"
	unread := as.May(ref, "get")
	switch {
	case ref.Kind == object.ClusterServiceVersion || ref.Kind == object.Subscription:
		return nil // These are left as they are.
	case ref.Kind == object.ServiceAccount && unread != nil:
		return fmt.Errorf("error getting older version of service account: %s: %w", ref.Name, unread)
	case handlingOf(ref.Kind.Kind) == asWritten && unread != nil:
		return fmt.Errorf("error getting unstructured object %s: %w", ref.Name, unread)
	case handlingOf(ref.Kind.Kind) == asWritten:
		verb = "update"
	}
	if err := as.MayWrite(obj, "get", verb); err != nil {
		return stepError("updating", obj, err)
	}
	return nil
}

// forgetsWithoutRights decides a race. A plan's record of what it has just created is often lost to another write to
// the plan, and OLM then applies those steps again. That is where it stops, if its account may create and not update.
func (o *OLM) forgetsWithoutRights(plan *v1alpha1.InstallPlan, before []*v1alpha1.Step) error {
	account := plan.Status.AttenuatedServiceAccountRef
	if account == nil {
		return nil
	}
	for i, s := range o.work[plan.UID] {
		listing := plan.Status.Plan[i]
		if listing.Status != v1alpha1.StepStatusCreated || before[i].Status == listing.Status {
			continue
		}
		obj, _ := o.instantiate(s) // It has just been applied.
		if err := mayUpdate(o.clientFor(s, account), obj); err != nil {
			if o.Chooser.ChooseOnce("the plan's record of creating "+object.RefTo(obj).String(), []string{"kept", "lost"}) == 0 {
				return nil
			}
			listing.Status = v1alpha1.StepStatusUnknown
			return err
		}
	}
	return nil
}
