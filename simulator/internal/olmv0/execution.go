package olmv0

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// execute applies the steps that remain, in order, up to the first that fails. Nothing is rolled back.
//
// Upstream: pkg/controller/operators/catalog/operator.go, ExecutePlan.
func (o *OLM) execute(plan *v1alpha1.InstallPlan) error {
	plan.Status.Plan = slices.Clone(plan.Status.Plan)
	for i, step := range o.work[plan.UID] {
		listing := *plan.Status.Plan[i]
		if listing.Status == v1alpha1.StepStatusCreated || listing.Status == v1alpha1.StepStatusPresent {
			continue
		}
		plan.Status.Plan[i] = &listing
		err := o.refusal(step)
		if errors.Is(err, v1alpha1.ErrInvalidInstallPlan) {
			listing.Status = v1alpha1.StepStatusUnsupportedResource
		}
		if err == nil {
			listing.Status, err = o.apply(step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// refusal is why OLM would not apply a step now, as far as that can be told without writing.
func (o *OLM) refusal(s step) error {
	switch template := s.template.(type) {
	case *definition:
		return o.checkCRDUpgrade(template, s.bundle.manifests.Synthesized)
	case *unstructured.Unstructured:
		return o.checkManifest(template)
	case *serviceVersion:
		if template.Spec.InstallStrategy.StrategySpec.DeploymentSpecs == nil {
			faults := field.ErrorList{field.Required(field.NewPath("spec", "install", "spec", "deployments"), "")}
			return stepError("creating", template, apierrors.NewInvalid(object.ClusterServiceVersion.GroupKind(), template.Name, faults))
		}
	}
	return nil
}

func (o *OLM) apply(s step) (v1alpha1.StepStatus, error) {
	obj, err := o.instantiate(s)
	if err != nil {
		return v1alpha1.StepStatusUnknown, err
	}
	old := o.Store.Find(object.RefTo(obj))
	switch obj := obj.(type) {
	case *serviceVersion, *v1alpha1.Subscription:
		if old != nil {
			return v1alpha1.StepStatusPresent, nil
		}
	case *definition:
		o.prepareCRD(obj, s.bundle)
	case *corev1.ServiceAccount:
		if old != nil {
			inheritAccount(obj, old)
		}
	}
	if err := o.Server.Write(obj); err != nil {
		// Upstream first tries to create the object, so only a fault that needs the old one is an update's.
		verb := "creating"
		if strings.Contains(err.Error(), validation.FieldImmutableErrorMsg) {
			verb = "updating"
		}
		return v1alpha1.StepStatusUnknown, stepError(verb, obj, err)
	}
	o.madeUp[obj.GetUID()] = s.bundle.manifests.Synthesized
	if old != nil {
		return v1alpha1.StepStatusPresent, nil
	}
	return v1alpha1.StepStatusCreated, nil
}

// instantiate copies a step's template for the plan's namespace, and ties it to the CSV that now exists.
//
// Upstream: pkg/controller/operators/catalog/operator.go, getUpdatedOwnerReferences.
func (o *OLM) instantiate(s step) (object.Object, error) {
	csv := s.bundle.csv
	obj := object.ShallowCopy(s.template)
	if manifest, ok := obj.(*unstructured.Unstructured); ok {
		var err error
		if obj, err = o.fromManifest(manifest, csv); err != nil {
			return nil, err
		}
	} else if object.KindOf(obj).Namespaced {
		obj.SetNamespace(csv.Namespace)
	}
	if obj.GetLabels()[managedLabel] != "true" {
		obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{managedLabel: "true"}))
	}
	owners := slices.Clone(obj.GetOwnerReferences())
	for i, owner := range owners {
		if owner.Kind != v1alpha1.ClusterServiceVersionKind {
			continue
		}
		live := store.Get[*serviceVersion](o.Store, csv.Namespace, owner.Name)
		if live == nil {
			gone := apierrors.NewNotFound(object.ClusterServiceVersion.Resource().GroupResource(), owner.Name)
			return nil, stepError("generating ownerrefs for", obj, gone)
		}
		owners[i].UID = live.UID
	}
	obj.SetOwnerReferences(owners)
	return obj, nil
}

// inheritAccount lets the old and the new CSV of an upgrade share a service account.
//
// Upstream: pkg/controller/operators/catalog/step_ensurer.go, EnsureServiceAccount.
func inheritAccount(account *corev1.ServiceAccount, old object.Object) {
	owners := slices.Clone(old.GetOwnerReferences())
	for _, owner := range account.OwnerReferences {
		if !slices.ContainsFunc(owners, func(known metav1.OwnerReference) bool { return known.UID == owner.UID }) {
			owners = append(owners, owner)
		}
	}
	account.OwnerReferences = owners
	account.Annotations = labels.Merge(old.GetAnnotations(), account.Annotations)
}

func stepError(verb string, obj object.Object, err error) error {
	noun := strings.ToLower(object.KindOf(obj).Kind)
	switch obj.(type) {
	case *serviceVersion:
		noun = "csv"
	case *corev1.ServiceAccount:
		noun = "service account:"
	case *unstructured.Unstructured:
		noun = "unstructured object"
	case *definition:
		if verb == "creating" {
			return err
		}
		return fmt.Errorf("error updating CRD %q: %w", obj.GetName(), err)
	}
	return fmt.Errorf("error %s %s %s: %w", verb, noun, obj.GetName(), err)
}
