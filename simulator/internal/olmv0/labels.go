package olmv0

import (
	"maps"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// The labels by which OLM knows its objects.
const (
	managedLabel        = "olm.managed"
	ownerLabel          = "olm.owner"
	ownerNamespaceLabel = "olm.owner.namespace"
	ownerKindLabel      = "olm.owner.kind"
	componentPrefix     = "operators.coreos.com/"

	maxLabelName = 63
)

// labelComponents marks each Subscription, its installed CSV and its latest plan as parts of one operator.
//
// Upstream: pkg/controller/operators/adoption_controller.go, ReconcileSubscription.
func (o *OLM) labelComponents() error {
	for _, sub := range store.List[*v1alpha1.Subscription](o.Store, "") {
		if sub.Spec.Package == "" {
			continue
		}
		key := componentLabel(sub)
		o.addLabel(sub, key)
		if csv := o.activeCSV(sub.Namespace, sub.Status.InstalledCSV); csv != nil {
			o.addLabel(csv, key)
		}
		o.labelPlan(sub, key)
	}
	return nil
}

// Upstream: pkg/controller/operators/adoption_controller.go, adoptInstallPlan.
func (o *OLM) labelPlan(sub *v1alpha1.Subscription, key string) {
	latest := o.planOf(sub)
	if latest == nil || metav1.HasLabel(latest.ObjectMeta, key) {
		return
	}
	for _, plan := range store.List[*v1alpha1.InstallPlan](o.Store, sub.Namespace) {
		if metav1.HasLabel(plan.ObjectMeta, key) {
			earlier := object.ShallowCopy(plan)
			earlier.Labels = maps.Clone(plan.Labels)
			delete(earlier.Labels, key)
			o.Store.Put(earlier)
		}
	}
	o.addLabel(latest, key)
}

func (o *OLM) addLabel(obj object.Object, key string) {
	if _, has := obj.GetLabels()[key]; !has {
		labeled := object.ShallowCopy(obj)
		labeled.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{key: ""}))
		o.Store.Put(labeled)
	}
}

func componentLabel(sub *v1alpha1.Subscription) string {
	name := sub.Spec.Package + "." + sub.Namespace
	if len(name) > maxLabelName {
		name = strings.TrimRight(name[:maxLabelName], "._-")
	}
	return componentPrefix + name
}

func ownerLabels(csv *serviceVersion) labels.Set {
	return labels.Set{
		managedLabel:        "true",
		ownerLabel:          csv.Name,
		ownerNamespaceLabel: csv.Namespace,
		ownerKindLabel:      v1alpha1.ClusterServiceVersionKind,
	}
}

// ownerReference has the apiVersion and kind that the owner has in memory, as upstream's has.
//
// Upstream: pkg/lib/ownerutil/util.go, NonBlockingOwner.
func ownerReference(owner object.Object) metav1.OwnerReference {
	apiVersion, kind := owner.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
	return metav1.OwnerReference{
		APIVersion: apiVersion, Kind: kind, Name: owner.GetName(), UID: owner.GetUID(),
		Controller: new(false), BlockOwnerDeletion: new(false),
	}
}

func referenceTo(obj object.Object) *corev1.ObjectReference {
	apiVersion, kind := obj.GetObjectKind().GroupVersionKind().ToAPIVersionAndKind()
	return &corev1.ObjectReference{APIVersion: apiVersion, Kind: kind, Namespace: obj.GetNamespace(), Name: obj.GetName(), UID: obj.GetUID()}
}

// ownedByAnotherCSV reports whether CSVs own obj, and csv is not among them.
func ownedByAnotherCSV(obj object.Object, csv *serviceVersion) bool {
	another := false
	for _, owner := range obj.GetOwnerReferences() {
		if owner.UID == csv.UID {
			return false
		}
		another = another || owner.Kind == v1alpha1.ClusterServiceVersionKind
	}
	return another
}

// labelledOwner returns the CSV that an object's labels name as its owner, or nil.
func (o *OLM) labelledOwner(obj object.Object) *serviceVersion {
	if owner := obj.GetLabels(); owner[ownerKindLabel] == v1alpha1.ClusterServiceVersionKind {
		return o.activeCSV(owner[ownerNamespaceLabel], owner[ownerLabel])
	}
	return nil
}

// removeClusterObjects does the work of a CSV's finalizer: a namespaced object cannot own cluster-scoped ones.
//
// Upstream: pkg/controller/operators/olm/operator.go, processFinalizer and handleClusterServiceVersionDeletion.
func (o *OLM) removeClusterObjects() error {
	for _, kind := range []object.Kind{
		object.ClusterRoleBinding, object.ClusterRole, object.MutatingWebhookConfiguration, object.ValidatingWebhookConfiguration, object.APIService,
	} {
		for _, obj := range o.Store.List(kind, "") {
			if o.labelledOwner(obj) == nil && obj.GetLabels()[ownerKindLabel] == v1alpha1.ClusterServiceVersionKind {
				o.Store.Remove(object.RefTo(obj))
			}
		}
	}
	return nil
}
