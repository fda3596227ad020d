package olmv0

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// syncOperatorGroups gives each group the list of namespaces that it targets.
//
// Upstream: pkg/controller/operators/olm/operatorgroup.go, syncOperatorGroups.
func (o *OLM) syncOperatorGroups() error {
	for _, groups := range byNamespace(store.List[*operatorsv1.OperatorGroup](o.Store, "")) {
		for _, group := range groups {
			status := group.Status
			status.Conditions = slices.Clone(status.Conditions)
			flag(&status, len(groups) > 1, operatorsv1.MutlipleOperatorGroupCondition, operatorsv1.MultipleOperatorGroupsReason,
				"Multiple OperatorGroup found in the same namespace")
			if o.syncServiceAccount(group, &status) {
				if targets, valid := o.targetsOf(group); valid {
					status.Namespaces = targets
				}
			}
			if !reflect.DeepEqual(status, group.Status) {
				synced := object.ShallowCopy(group)
				synced.Status = status
				o.Store.Put(synced)
			}
		}
	}
	return nil
}

// syncServiceAccount reports whether the group has the service account that it names, if it names one.
//
// Upstream: pkg/lib/scoped/syncer.go, SyncOperatorGroup.
func (o *OLM) syncServiceAccount(group *operatorsv1.OperatorGroup, status *operatorsv1.OperatorGroupStatus) bool {
	name := group.Spec.ServiceAccountName
	status.ServiceAccountRef = nil
	if name != "" && (name == defaultAccount || o.Store.Find(object.ServiceAccount.Ref(group.Namespace, name)) != nil) {
		status.ServiceAccountRef = &corev1.ObjectReference{APIVersion: "v1", Kind: object.ServiceAccount.Kind, Namespace: group.Namespace, Name: name}
	}
	absent := name != "" && status.ServiceAccountRef == nil
	flag(status, absent, operatorsv1.OperatorGroupServiceAccountCondition, operatorsv1.OperatorGroupServiceAccountReason, "ServiceAccount "+name+" not found")
	return !absent
}

// flag sets a condition to True if raised, and otherwise removes it.
func flag(status *operatorsv1.OperatorGroupStatus, raised bool, kind, reason, message string) {
	if raised {
		status.Conditions = kube.WithCondition(status.Conditions, metav1.Condition{Type: kind, Status: metav1.ConditionTrue, Reason: reason, Message: message})
	} else {
		meta.RemoveStatusCondition(&status.Conditions, kind)
	}
}

// targetsOf gives the empty name for all namespaces. Upstream only logs a spec that is not valid.
//
// Upstream: pkg/controller/operators/olm/operatorgroup.go, getOperatorGroupTargets.
func (o *OLM) targetsOf(group *operatorsv1.OperatorGroup) (targets []string, valid bool) {
	selector, err := metav1.LabelSelectorAsSelector(group.Spec.Selector)
	switch {
	case err != nil || slices.Contains(group.Spec.TargetNamespaces, metav1.NamespaceAll):
		return nil, false
	case len(group.Spec.TargetNamespaces) > 0:
		return sets.List(sets.New(group.Spec.TargetNamespaces...)), true
	case group.Spec.Selector == nil || selector.Empty():
		return []string{metav1.NamespaceAll}, true
	}
	for _, namespace := range store.List[*corev1.Namespace](o.Store, "") {
		if selector.Matches(labels.Set(namespace.Labels)) {
			targets = append(targets, namespace.Name)
		}
	}
	return targets, true
}

// soleGroup returns a namespace's OperatorGroup, or nil unless it has exactly one.
func (o *OLM) soleGroup(namespace string) *operatorsv1.OperatorGroup {
	if groups := store.List[*operatorsv1.OperatorGroup](o.Store, namespace); len(groups) == 1 {
		return groups[0]
	}
	return nil
}

// managingGroup finds the OperatorGroup under which a plan installs. A group that targets no namespace is ignored.
//
// Upstream: pkg/lib/scoped/querier.go, queryServiceAccountFromNamespace.
func (o *OLM) managingGroup(namespace string) (*operatorsv1.OperatorGroup, error) {
	groups := slices.DeleteFunc(store.List[*operatorsv1.OperatorGroup](o.Store, namespace), func(group *operatorsv1.OperatorGroup) bool {
		return len(group.Status.Namespaces) == 0
	})
	switch {
	case len(groups) == 0:
		return nil, errors.New("no operator group found that is managing this namespace")
	case len(groups) > 1:
		return nil, fmt.Errorf("more than one operator group(s) are managing this namespace count=%d", len(groups))
	case groups[0].IsServiceAccountSpecified() && !groups[0].HasServiceAccountSynced():
		return nil, fmt.Errorf("please make sure the service account exists. sa=%s operatorgroup=%s/%s", groups[0].Spec.ServiceAccountName, namespace, groups[0].Name)
	default:
		return groups[0], nil
	}
}
