package inventory

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/internal/dump"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/suggest"
)

// The kinds that are kept. Users write the first ones, so a field that those do not have is a slip.
var (
	writtenKinds = []object.Kind{object.Subscription, object.ClusterExtension, object.OperatorGroup}
	keptKinds    = append([]object.Kind{object.ClusterServiceVersion, object.Namespace, object.CatalogSource, object.OperatorCondition}, writtenKinds...)
)

var errUnnamed = errors.New("an object needs an apiVersion, a kind and a metadata.name")

func isRead(obj *unstructured.Unstructured) bool {
	kind, _ := object.Known(obj.GroupVersionKind().GroupKind())
	return slices.Contains(keptKinds, kind) || isPolicy(obj)
}

// take keeps an object if it is of a kind that matters. at has its place.
func (r *Reader) take(into *Part, at Document, obj *unstructured.Unstructured) error {
	written := obj.GroupVersionKind()
	kind, known := object.Known(written.GroupKind())
	switch version := (dump.Document{APIVersion: obj.GetAPIVersion(), Kind: written.Kind, JSON: obj.MarshalJSON}); {
	case version.TellsVersion():
		into.OpenShiftVersion = version.OpenShiftVersion(into.OpenShiftVersion)
		return nil
	case isPolicy(obj):
		return r.takePolicy(into, at, obj)
	case !known && isMisspelt(written):
		return fmt.Errorf("%s has no kind %q", written.GroupVersion(), written.Kind)
	case !slices.Contains(keptKinds, kind):
		r.passOverKind(at, obj)
		return nil
	case kind == object.OperatorGroup && written.Version == "v1alpha2", kind == object.OperatorCondition:
		obj.SetGroupVersionKind(kind.GroupVersionKind) // These are served too, and the newer version has all their fields.
	case written != kind.GroupVersionKind:
		return fmt.Errorf("a %s has the apiVersion %s", kind.Kind, kind.GroupVersion())
	}
	if obj.GetName() == "" && obj.GetGenerateName() == "" {
		return errUnnamed
	}
	obj.SetName(cmp.Or(obj.GetName(), obj.GetGenerateName()+"generated"))
	decode, fromServer := object.Typed, obj.GetResourceVersion() != ""
	if !fromServer && slices.Contains(writtenKinds, kind) {
		decode = object.TypedStrictly
	}
	typed, err := decode(obj)
	if err != nil {
		return err
	}
	if sub, ok := typed.(*v1alpha1.Subscription); ok && sub.Spec == nil {
		return errors.New(object.RefTo(sub).String() + " names no package")
	}
	if csv, ok := typed.(*v1alpha1.ClusterServiceVersion); ok && csv.IsCopied() {
		return nil
	}
	at.Object, at.Stored = trim(typed), fromServer || hasStatus(obj)
	into.Documents = append(into.Documents, at)
	return nil
}

// hasStatus is false for the empty one that generators leave in manifests.
func hasStatus(obj *unstructured.Unstructured) bool {
	status, _ := obj.Object["status"].(map[string]any)
	return slices.ContainsFunc(slices.Collect(maps.Values(status)), func(field any) bool { return field != nil })
}

// isMisspelt tells a slip in the name of a kind that is read from a kind that just plays no part.
func isMisspelt(unknown schema.GroupVersionKind) bool {
	isLike := func(kind string) bool {
		return strings.EqualFold(kind, unknown.Kind) || suggest.IsSlip(unknown.Kind, kind)
	}
	switch unknown.Group {
	case object.Subscription.Group:
		return unknown.Kind != "Operator" && unknown.Kind != "OLMConfig"
	case policyGroup:
		return slices.ContainsFunc(policyKinds, isLike)
	}
	return slices.ContainsFunc(object.KnownKinds(), func(known object.Kind) bool { return known.Group == unknown.Group && isLike(known.Kind) })
}

// trim leaves out what is bulky, or differs between clusters that are set up alike, such as times.
func trim(obj object.Object) object.Object {
	meta := metav1.ObjectMeta{Name: obj.GetName(), Namespace: obj.GetNamespace(), Annotations: olmAnnotations(obj)}
	switch obj := obj.(type) {
	case *v1alpha1.Subscription:
		status := v1alpha1.SubscriptionStatus{InstalledCSV: obj.Status.InstalledCSV, CurrentCSV: obj.Status.CurrentCSV, State: obj.Status.State}
		for _, c := range obj.Status.Conditions {
			status.Conditions = append(status.Conditions, v1alpha1.SubscriptionCondition{Type: c.Type, Status: c.Status})
		}
		return &v1alpha1.Subscription{ObjectMeta: meta, Spec: obj.Spec, Status: status}
	case *ocv1.ClusterExtension:
		return &ocv1.ClusterExtension{ObjectMeta: meta, Spec: obj.Spec, Status: ocv1.ClusterExtensionStatus{Install: obj.Status.Install, Conditions: timeless(obj.Status.Conditions)}}
	case *operatorsv1.OperatorGroup:
		// A dump seldom has the namespaces that a selector chose from.
		if chosen := obj.Status.Namespaces; len(obj.Spec.TargetNamespaces) == 0 && !slices.Contains(chosen, metav1.NamespaceAll) {
			obj.Spec.TargetNamespaces = chosen
		}
		if !obj.Spec.StaticProvidedAPIs {
			delete(meta.Annotations, operatorsv1.OperatorGroupProvidedAPIsAnnotationKey)
		}
		return &operatorsv1.OperatorGroup{ObjectMeta: meta, Spec: obj.Spec}
	case *v1alpha1.ClusterServiceVersion:
		return trimCSV(obj, meta)
	case *v1alpha1.CatalogSource:
		return &v1alpha1.CatalogSource{ObjectMeta: meta, Spec: v1alpha1.CatalogSourceSpec{SourceType: obj.Spec.SourceType, Image: obj.Spec.Image, Priority: obj.Spec.Priority}}
	case *operatorsv2.OperatorCondition:
		return &operatorsv2.OperatorCondition{ObjectMeta: meta, Status: operatorsv2.OperatorConditionStatus{Conditions: timeless(obj.Status.Conditions)}}
	}
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: obj.GetName(), Labels: obj.GetLabels()}}
}

func trimCSV(csv *v1alpha1.ClusterServiceVersion, meta metav1.ObjectMeta) object.Object {
	spec := v1alpha1.ClusterServiceVersionSpec{
		Version: csv.Spec.Version, InstallModes: csv.Spec.InstallModes, MinKubeVersion: csv.Spec.MinKubeVersion, NativeAPIs: csv.Spec.NativeAPIs,
	}
	for _, service := range csv.Spec.APIServiceDefinitions.Owned {
		spec.APIServiceDefinitions.Owned = append(spec.APIServiceDefinitions.Owned, v1alpha1.APIServiceDescription{Group: service.Group, Version: service.Version, Kind: service.Kind})
	}
	strategy := csv.Spec.InstallStrategy.StrategySpec
	spec.InstallStrategy.StrategySpec = v1alpha1.StrategyDetailsDeployment{Permissions: strategy.Permissions, ClusterPermissions: strategy.ClusterPermissions}
	return &v1alpha1.ClusterServiceVersion{ObjectMeta: meta, Spec: spec, Status: v1alpha1.ClusterServiceVersionStatus{Phase: csv.Status.Phase}}
}

// olmAnnotations are those that OLM, or olmspec in its place, reads or writes.
func olmAnnotations(obj object.Object) map[string]string {
	kept := maps.Clone(obj.GetAnnotations())
	maps.DeleteFunc(kept, func(key, _ string) bool {
		return !strings.HasPrefix(key, "olm") && key != object.PropertiesAnnotation
	})
	if len(kept) == 0 {
		return nil
	}
	return kept
}

func timeless(conditions []metav1.Condition) []metav1.Condition {
	for i := range conditions {
		conditions[i].LastTransitionTime, conditions[i].ObservedGeneration = metav1.Time{}, 0
	}
	return conditions
}
