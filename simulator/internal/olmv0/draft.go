package olmv0

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// draft edits a Subscription's status, and copies it only if something changes. Most passes change nothing.
type draft struct {
	*v1alpha1.Subscription
	edited bool
}

func (d *draft) edit() *v1alpha1.SubscriptionStatus {
	if !d.edited {
		d.Subscription, d.edited = object.ShallowCopy(d.Subscription), true
		d.Status.Conditions = slices.Clone(d.Status.Conditions)
	}
	return &d.Status
}

func (d *draft) has(kind v1alpha1.SubscriptionConditionType) bool {
	for i := range d.Status.Conditions {
		if d.Status.Conditions[i].Type == kind {
			return true
		}
	}
	return false
}

func (d *draft) set(condition v1alpha1.SubscriptionCondition) {
	if !d.Status.GetCondition(condition.Type).Equals(condition) {
		d.edit().SetCondition(condition)
	}
}

// raise sets a condition to True.
func (d *draft) raise(kind v1alpha1.SubscriptionConditionType, reason, message string) {
	d.set(v1alpha1.SubscriptionCondition{Type: kind, Status: corev1.ConditionTrue, Reason: reason, Message: message})
}

func (d *draft) remove(kinds ...v1alpha1.SubscriptionConditionType) {
	if slices.ContainsFunc(kinds, d.has) {
		d.edit().RemoveConditions(kinds...)
	}
}

func (d *draft) save(objects *store.Store) {
	if d.edited {
		objects.Put(d.Subscription)
	}
}
