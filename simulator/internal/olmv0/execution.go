package olmv0

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// execute applies the steps that remain, in order, up to the first that fails. Nothing is rolled back.
//
// Upstream: pkg/controller/operators/catalog/operator.go, ExecutePlan.
func (o *OLM) execute(plan *v1alpha1.InstallPlan) error {
	before := plan.Status.Plan
	err := o.applySteps(plan)
	return cmp.Or(o.forgetsWithoutRights(plan, before), err)
}

func (o *OLM) applySteps(plan *v1alpha1.InstallPlan) error {
	plan.Status.Plan = slices.Clone(plan.Status.Plan)
	for i, step := range o.work[plan.UID] {
		listing := *plan.Status.Plan[i]
		if listing.Status == v1alpha1.StepStatusCreated || listing.Status == v1alpha1.StepStatusPresent {
			continue
		}
		plan.Status.Plan[i] = &listing
		if listing.Status == v1alpha1.StepStatusWaitingForAPI {
			listing.Status = o.statusOfNew(object.RefTo(step.template))
			if listing.Status == v1alpha1.StepStatusCreated || !o.forgetsCreating(step) {
				continue
			}
		}
		var err error
		if listing.Status, err = o.apply(o.clientFor(step, plan.Status.AttenuatedServiceAccountRef), step); err != nil {
			return err
		}
	}
	return nil
}

// wouldFail reports whether a step is refused, as far as that can be told before the steps ahead of it are applied.
func (o *OLM) wouldFail(s step) bool {
	obj, err := o.instantiate(s)
	if err != nil {
		return true
	}
	obj.SetOwnerReferences(nil) // The CSV has no UID yet.
	if _, err := o.Server.CheckNew(obj); err != nil {
		return true
	}
	if group := o.soleGroup(s.bundle.csv.Namespace); group != nil && o.clientFor(s, group.Status.ServiceAccountRef).May(object.RefTo(obj), "create") != nil {
		return true
	}
	old := o.Store.Find(object.RefTo(obj))
	if old == nil || s.bundle.manifests.Synthesized || o.madeUp[old.GetUID()] {
		return false
	}
	if crd, ok := obj.(*definition); ok && o.checkCRDUpgrade(crd, false) != nil {
		return true
	}
	_, err = o.Server.Check(obj)
	return err != nil
}

// apply tries to create a step's object, and updates it only if the API server says that it exists.
//
// Upstream: pkg/controller/operators/catalog/step_ensurer.go, EnsureClusterRole and the like.
func (o *OLM) apply(as kube.Account, s step) (v1alpha1.StepStatus, error) {
	obj, err := o.instantiate(s)
	if errors.Is(err, v1alpha1.ErrInvalidInstallPlan) {
		return v1alpha1.StepStatusUnsupportedResource, err
	}
	if err == nil {
		err = o.tieToCSV(obj, s.bundle.csv.Namespace)
	}
	if err != nil {
		return v1alpha1.StepStatusUnknown, err
	}
	err = as.Create(obj)
	status := o.statusOfNew(object.RefTo(obj))
	if apierrors.IsAlreadyExists(err) {
		if kind := object.KindOf(obj); kind == object.ClusterServiceVersion || kind == object.Subscription {
			return v1alpha1.StepStatusPresent, nil
		}
		status, err = v1alpha1.StepStatusPresent, o.update(as, obj, s.bundle)
	} else if err != nil {
		err = stepError("creating", obj, err)
	}
	if err != nil {
		return v1alpha1.StepStatusUnknown, err
	}
	o.madeUp[obj.GetUID()] = s.bundle.manifests.Synthesized
	return status, nil
}

// forgetsCreating says whether a plan's record of a new CRD is lost to another write to the plan, after which OLM
// applies the step again. That matters only if the CRD is not served by then.
func (o *OLM) forgetsCreating(s step) bool {
	return o.Chooser.ChooseOnce(fmt.Sprintf("the plan's record of creating CRD %q", s.template.GetName()), []string{"kept", "lost"}) == 1
}

// statusOfNew holds a plan up for as long as a CRD that it has created is not served.
func (o *OLM) statusOfNew(ref object.Ref) v1alpha1.StepStatus {
	if crd, ok := o.Store.Find(ref).(*definition); ok && !kube.IsReady(crd) {
		return v1alpha1.StepStatusWaitingForAPI
	}
	return v1alpha1.StepStatusCreated
}

func (o *OLM) update(as kube.Account, obj object.Object, bundle *unpackedBundle) error {
	if err := mayUpdate(as, obj); err != nil {
		return err
	}
	switch obj := obj.(type) {
	case *definition:
		if err := o.checkCRDUpgrade(obj, bundle.manifests.Synthesized); err != nil {
			return err
		}
		o.inheritCRD(obj, bundle)
	case *corev1.ServiceAccount:
		inheritAccount(obj, o.Store.Find(object.RefTo(obj)))
	}
	if err := o.Server.Write(obj); err != nil {
		return stepError("updating", obj, err)
	}
	return nil
}

// instantiate copies a step's template for the plan's namespace.
func (o *OLM) instantiate(s step) (object.Object, error) {
	csv := s.bundle.csv
	obj := object.ShallowCopy(s.template)
	if manifest, ok := obj.(*unstructured.Unstructured); ok {
		err := o.checkManifest(manifest)
		if err == nil {
			obj, err = o.fromManifest(manifest, csv)
		}
		if err != nil {
			return nil, err
		}
	} else if object.KindOf(obj).Namespaced {
		obj.SetNamespace(csv.Namespace)
	}
	if obj.GetLabels()[managedLabel] != "true" {
		obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{managedLabel: "true"}))
	}
	if crd, ok := obj.(*definition); ok {
		crd.Annotations = labels.Merge(crd.Annotations, alongside(csv))
	}
	return obj, nil
}

// tieToCSV points an object's owner references at the CSVs that now exist.
//
// Upstream: pkg/controller/operators/catalog/operator.go, getUpdatedOwnerReferences.
func (o *OLM) tieToCSV(obj object.Object, namespace string) error {
	owners := slices.Clone(obj.GetOwnerReferences())
	for i, owner := range owners {
		if owner.Kind != v1alpha1.ClusterServiceVersionKind {
			continue
		}
		live := store.Get[*serviceVersion](o.Store, namespace, owner.Name)
		if live == nil {
			gone := apierrors.NewNotFound(object.ClusterServiceVersion.Resource().GroupResource(), owner.Name)
			return ownerError(obj, gone)
		}
		owners[i].UID = live.UID
	}
	obj.SetOwnerReferences(owners)
	return nil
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
	case *corev1.Service, *corev1.ConfigMap:
		verb, noun = "updating", noun+":" // Upstream says so of a creation too.
	case *unstructured.Unstructured:
		if noun == "secret" {
			verb, noun = "updating", "secret:"
		} else {
			noun = "unstructured object"
		}
	case *definition:
		if verb == "creating" {
			return err
		}
		return fmt.Errorf("error updating CRD %q: %w", obj.GetName(), err)
	}
	return fmt.Errorf("error %s %s %s: %w", verb, noun, obj.GetName(), err)
}
