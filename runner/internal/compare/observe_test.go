package compare

import (
	"testing"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
)

func TestCatalogHealthIsComparedOnlyWhenItIsBad(t *testing.T) {
	sub := &v1alpha1.Subscription{Spec: &v1alpha1.SubscriptionSpec{}}
	without := len(factsOf(sub, nil))
	for status, added := range map[corev1.ConditionStatus]int{corev1.ConditionFalse: 0, corev1.ConditionTrue: 1} {
		sub.Status.Conditions = []v1alpha1.SubscriptionCondition{{Type: v1alpha1.SubscriptionCatalogSourcesUnhealthy, Status: status}}
		if got := len(factsOf(sub, nil)) - without; got != added {
			t.Errorf("%s adds %d facts, want %d", status, got, added)
		}
	}
}
