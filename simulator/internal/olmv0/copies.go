package olmv0

import (
	"maps"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// syncCopies keeps a copy of each CSV in the other namespaces that it targets. Copies run nothing, but their names
// are taken: a Subscription there believes that the bundle is installed.
//
// Upstream: pkg/controller/operators/olm/operatorgroup.go, ensureCSVsInNamespaces.
func (o *OLM) syncCopies() error {
	namespaces := store.List[*corev1.Namespace](o.Store, "")
	for _, csv := range store.List[*serviceVersion](o.Store, "") {
		if metav1.HasLabel(csv.ObjectMeta, v1alpha1.CopiedLabelKey) && o.isDangling(csv) {
			delete(o.copiedFrom, csv.UID)
			if err := o.Server.Delete(object.RefTo(csv)); err != nil {
				return err
			}
		}
	}
	for _, csv := range o.activeCSVs("") {
		if csv.IsUncopiable() {
			continue
		}
		targets := targetsOfCSV(csv)
		for _, namespace := range namespaces {
			if namespace.Name != csv.Namespace && covers(targets, namespace.Name) {
				o.copyTo(namespace.Name, csv)
			}
		}
	}
	return nil
}

// isDangling reports a copy that OLM deletes at once. It looks for stale copies only while it makes new ones, and
// otherwise leaves them to a resync some minutes later.
//
// Upstream: pkg/controller/operators/olm/operator.go, removeDanglingChildCSVs.
func (o *OLM) isDangling(copied *serviceVersion) bool {
	original := o.activeCSV(copied.Annotations[operatorsv1.OperatorGroupNamespaceAnnotationKey], copied.Name)
	if original == nil {
		return true
	}
	targets := targetsOfCSV(original)
	copying := !original.IsUncopiable() && !slices.Equal(targets, []string{original.Namespace})
	return copying && !covers(targets, copied.Namespace)
}

// Upstream: pkg/controller/operators/olm/operatorgroup.go, csvCopyPrototype.
func (o *OLM) copyTo(namespace string, csv *serviceVersion) {
	old := store.Get[*serviceVersion](o.Store, namespace, csv.Name)
	if old != nil && (old.Labels[v1alpha1.CopiedLabelKey] != csv.Namespace || o.copiedFrom[old.UID] == csv) {
		return
	}
	copied := object.ShallowCopy(csv)
	copied.ObjectMeta = metav1.ObjectMeta{
		Name: csv.Name, Namespace: namespace,
		Labels:      labels.Merge(csv.Labels, labels.Set{v1alpha1.CopiedLabelKey: csv.Namespace}),
		Annotations: maps.Clone(csv.Annotations),
	}
	maps.DeleteFunc(copied.Labels, func(key, _ string) bool { return strings.HasPrefix(key, componentPrefix) })
	delete(copied.Annotations, operatorsv1.OperatorGroupTargetsAnnotationKey)
	copied.Status.Reason = v1alpha1.CSVReasonCopied
	copied.Status.Message = "The operator is running in " + csv.Namespace + " but is managing this namespace"
	o.Store.Put(copied)
	o.copiedFrom[copied.UID] = csv
}
