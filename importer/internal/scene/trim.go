package scene

import (
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// trimNamespace keeps what OLM decides on. The rest is bulky, and may be private: environment variables, the
// manifests in a plan, and other tools' annotations.
func trimNamespace(objects []object.Object) []object.Object {
	subs := object.Those[*v1alpha1.Subscription](objects)
	var trimmed []object.Object
	// The repair that keeps the first group comes first, and the oldest is the likeliest to be the right one.
	groups := object.Those[*operatorsv1.OperatorGroup](objects)
	slices.SortStableFunc(groups, func(a, b *operatorsv1.OperatorGroup) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	})
	for _, group := range groups {
		trimmed = append(trimmed, trimGroup(group))
	}
	for _, sub := range subs {
		trimmed = append(trimmed, trimSubscription(sub))
	}
	for _, plan := range object.Those[*v1alpha1.InstallPlan](objects) {
		if plan.Status.Phase != v1alpha1.InstallPlanPhaseComplete || slices.ContainsFunc(subs, func(sub *v1alpha1.Subscription) bool { return refersTo(sub, plan) }) {
			trimmed = append(trimmed, trimPlan(plan))
		}
	}
	for _, csv := range object.Those[*v1alpha1.ClusterServiceVersion](objects) {
		trimmed = append(trimmed, trimCSV(csv, subs))
	}
	for _, gate := range object.Those[*operatorsv2.OperatorCondition](objects) {
		if len(gate.Spec.Conditions)+len(gate.Spec.Overrides)+len(gate.Status.Conditions) > 0 {
			spec := operatorsv2.OperatorConditionSpec{Conditions: gate.Spec.Conditions, Overrides: gate.Spec.Overrides}
			trimmed = append(trimmed, &operatorsv2.OperatorCondition{ObjectMeta: trimMeta(gate), Spec: spec, Status: gate.Status})
		}
	}
	return trimmed
}

const generatedByAnnotation = "olm.generated-by"

func refersTo(sub *v1alpha1.Subscription, plan *v1alpha1.InstallPlan) bool {
	if ref := sub.Status.InstallPlanRef; ref != nil {
		return ref.Name == plan.Name
	}
	return sub.Annotations[generatedByAnnotation] == plan.Name
}

func trimMeta(obj object.Object, annotations ...string) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{Name: obj.GetName(), Namespace: obj.GetNamespace()}
	for _, key := range annotations {
		if value, set := obj.GetAnnotations()[key]; set {
			metav1.SetMetaDataAnnotation(&meta, key, value)
		}
	}
	return meta
}

// trimGroup turns a selector into the namespaces that it chose, whose labels a dump may lack.
func trimGroup(group *operatorsv1.OperatorGroup) *operatorsv1.OperatorGroup {
	trimmed := &operatorsv1.OperatorGroup{
		ObjectMeta: trimMeta(group, operatorsv1.OperatorGroupProvidedAPIsAnnotationKey, olmv0.ExcludeGlobalAnnotation),
		Spec:       group.Spec,
		Status:     operatorsv1.OperatorGroupStatus{Namespaces: group.Status.Namespaces},
	}
	trimmed.Spec.ServiceAccountName = ""
	if chosen := group.Status.Namespaces; group.Spec.Selector != nil && len(chosen) > 0 && chosen[0] != metav1.NamespaceAll {
		trimmed.Spec.Selector, trimmed.Spec.TargetNamespaces = nil, chosen
	}
	return trimmed
}

func trimSubscription(sub *v1alpha1.Subscription) *v1alpha1.Subscription {
	trimmed := sub.DeepCopy()
	trimmed.ObjectMeta, trimmed.Spec.Config = trimMeta(sub, generatedByAnnotation), nil
	status := &trimmed.Status
	status.CatalogHealth, status.Install, status.LastUpdated = nil, nil, metav1.Time{}
	if ref := status.InstallPlanRef; ref != nil {
		ref.UID, ref.ResourceVersion = "", ""
	}
	for i := range status.Conditions {
		status.Conditions[i].LastHeartbeatTime, status.Conditions[i].LastTransitionTime = nil, nil
	}
	return trimmed
}

func trimPlan(plan *v1alpha1.InstallPlan) *v1alpha1.InstallPlan {
	trimmed := &v1alpha1.InstallPlan{ObjectMeta: trimMeta(plan), Spec: plan.Spec, Status: v1alpha1.InstallPlanStatus{Phase: plan.Status.Phase}}
	if plan.Status.Phase == v1alpha1.InstallPlanPhaseComplete {
		return trimmed
	}
	for _, owner := range plan.OwnerReferences {
		trimmed.OwnerReferences = append(trimmed.OwnerReferences, metav1.OwnerReference{APIVersion: owner.APIVersion, Kind: owner.Kind, Name: owner.Name})
	}
	trimmed.Status.Message = plan.Status.Message
	for _, c := range plan.Status.Conditions {
		c.LastUpdateTime, c.LastTransitionTime = nil, nil
		trimmed.Status.Conditions = append(trimmed.Status.Conditions, c)
	}
	for _, lookup := range plan.Status.BundleLookups {
		lookup.Conditions = nil
		trimmed.Status.BundleLookups = append(trimmed.Status.BundleLookups, lookup)
	}
	return trimmed
}

func trimExtension(ext *ocv1.ClusterExtension) *ocv1.ClusterExtension {
	trimmed := &ocv1.ClusterExtension{
		ObjectMeta: trimMeta(ext),
		Spec:       ocv1.ClusterExtensionSpec{Namespace: ext.Spec.Namespace, Source: ext.Spec.Source, Install: ext.Spec.Install, Config: watchedBy(ext)},
	}
	trimmed.Status.Conditions, trimmed.Status.Install = ext.Status.Conditions, ext.Status.Install
	return trimmed
}
