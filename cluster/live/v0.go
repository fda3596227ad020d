package live

import (
	"context"
	"fmt"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/rollout"
	"github.com/olmspec/olmspec/internal/object"
)

type olmV0 struct {
	*Cluster
	// planned holds the cluster-scoped objects that plans have named. The plans may be gone by the end.
	planned []object.Ref
}

func (*olmV0) kinds() []object.Kind {
	return []object.Kind{object.Subscription, object.InstallPlan, object.ClusterServiceVersion, object.OperatorGroup, object.CatalogSource}
}

func (*olmV0) adapt(context.Context, *unstructured.Unstructured) error { return nil }

func (*olmV0) unreported(context.Context, object.Object, object.Object) ([]object.Object, error) {
	return nil, nil
}

// annotate has nothing to add, since published CSVs say where they came from. It notes what plans create.
func (o *olmV0) annotate(obj object.Object) {
	plan, ok := obj.(*v1alpha1.InstallPlan)
	if !ok {
		return
	}
	for _, step := range plan.Status.Plan {
		kind, known := object.Known(schema.GroupKind{Group: step.Resource.Group, Kind: step.Resource.Kind})
		if ref := kind.Ref("", step.Resource.Name); known && !kind.Namespaced && !slices.Contains(o.planned, ref) {
			o.planned = append(o.planned, ref)
		}
	}
}

func (o *olmV0) awaited(obj object.Object) string {
	switch obj := obj.(type) {
	case *v1alpha1.Subscription:
		if len(obj.Status.Conditions) == 0 && obj.Status.State == "" {
			return "has no status yet"
		} else if o.unpacking(obj) {
			return strings.TrimSpace("waits for a bundle to be unpacked. " + obj.Status.GetCondition(v1alpha1.SubscriptionBundleUnpacking).Message)
		}
	case *v1alpha1.InstallPlan:
		if executing(obj) {
			return strings.TrimSpace(fmt.Sprintf("is in phase %q. %s", obj.Status.Phase, obj.Status.Message))
		}
	case *v1alpha1.ClusterServiceVersion:
		switch phase := obj.Status.Phase; phase {
		case v1alpha1.CSVPhaseNone, v1alpha1.CSVPhaseInstallReady, v1alpha1.CSVPhaseDeleting:
			if phase != v1alpha1.CSVPhaseInstallReady || !o.lacksInstaller(obj.Namespace) {
				return fmt.Sprintf("is in phase %q", phase)
			}
		default:
		}
	case *batchv1.Job:
		if obj.Labels[UnpackLabel] != "" && !finished(obj) && !neverEnds(obj) {
			return "is unpacking a bundle"
		}
	case *appsv1.Deployment:
		if obj.Labels["olm.owner"] != "" && rollingOut(obj) {
			return "is neither available nor past its progress deadline"
		}
	}
	return ""
}

// unpacking reports whether a Subscription really waits for a bundle, as its BundleUnpacking says. The condition lingers when a pass over the
// namespace stops early.
func (o *olmV0) unpacking(sub *v1alpha1.Subscription) bool {
	holds := func(condition v1alpha1.SubscriptionConditionType) bool {
		return sub.Status.GetCondition(condition).Status == corev1.ConditionTrue
	}
	if !holds(v1alpha1.SubscriptionBundleUnpacking) || holds(v1alpha1.SubscriptionBundleUnpackFailed) || holds(v1alpha1.SubscriptionResolutionFailed) {
		return false
	}
	if slices.ContainsFunc(o.journal.ofKind(object.Job), neverEnds) {
		return false
	}
	resolves := slices.ContainsFunc(o.inNamespace(object.Subscription, sub.Namespace), func(obj object.Object) bool {
		status := obj.(*v1alpha1.Subscription).Status
		return status.InstallPlanRef == nil || status.State != v1alpha1.SubscriptionStateUpgradePending
	})
	return resolves && len(o.inNamespace(object.OperatorGroup, sub.Namespace)) == 1
}

func (o *olmV0) inNamespace(kind object.Kind, namespace string) []object.Object {
	return slices.DeleteFunc(o.journal.ofKind(kind), func(obj object.Object) bool { return obj.GetNamespace() != namespace })
}

// lacksInstaller reports whether a namespace's OperatorGroup names a service account that does not exist. A CSV
// there stays InstallReady.
func (o *olmV0) lacksInstaller(namespace string) bool {
	return slices.ContainsFunc(o.inNamespace(object.OperatorGroup, namespace), func(obj object.Object) bool {
		group := obj.(*operatorsv1.OperatorGroup)
		return group.IsServiceAccountSpecified() && !group.HasServiceAccountSynced()
	})
}

// executing reports whether a plan is on its way to Complete or Failed. Some faults hold it in Installing for ever.
func executing(plan *v1alpha1.InstallPlan) bool {
	status := plan.Status
	if status.GetCondition(v1alpha1.InstallPlanInstalled).Reason == v1alpha1.InstallPlanReasonInstallCheckFailed {
		return false
	}
	if len(status.Plan)+len(status.BundleLookups) == 0 {
		return status.Phase == v1alpha1.InstallPlanPhaseNone && len(plan.OwnerReferences) > 0 // OLM ignores any other plan without steps
	}
	switch status.Phase {
	case v1alpha1.InstallPlanPhaseRequiresApproval:
		return plan.Spec.Approved
	case v1alpha1.InstallPlanPhaseInstalling:
		return !strings.Contains(status.Message, "is forbidden")
	default:
		return false
	}
}

func rollingOut(deployment *appsv1.Deployment) bool {
	status := deployment.Status
	if status.ObservedGeneration < deployment.Generation {
		return true
	}
	wanted := *deployment.Spec.Replicas
	return !rollout.PastDeadline(deployment) && (status.Replicas != wanted || status.UpdatedReplicas != wanted || status.AvailableReplicas != wanted)
}

// nudge touches the Subscriptions, which makes OLM refresh their conditions and then pass over their namespace.
// OLM looks at a finished unpack Job, and at a plan that waits for a CRD, only every five seconds.
func (o *olmV0) nudge(ctx context.Context, hurrying bool) error {
	if err := o.expireVainPulls(ctx); err != nil {
		return err
	}
	var targets []object.Ref
	namespaces := sets.New[string]()
	for _, obj := range o.journal.ofKind(object.Subscription) {
		if !hurrying {
			targets = append(targets, object.RefTo(obj))
		} else if o.unpacking(obj.(*v1alpha1.Subscription)) && o.madeNamespace(obj.GetNamespace()) {
			namespaces.Insert(obj.GetNamespace())
		}
	}
	for namespace := range namespaces {
		targets = append(targets, object.Namespace.Ref("", namespace))
	}
	for _, obj := range o.journal.ofKind(object.InstallPlan) {
		status := obj.(*v1alpha1.InstallPlan).Status
		if status.Phase == v1alpha1.InstallPlanPhaseInstalling && (!hurrying || status.NeedsRequeue() || status.Message != "") {
			targets = append(targets, object.RefTo(obj))
		}
	}
	if !hurrying {
		targets = append(targets, o.groupsOfForbiddenCSVs()...)
	}
	for _, ref := range targets {
		if err := o.touch(ctx, ref); err != nil {
			return err
		}
	}
	return nil
}

// groupsOfForbiddenCSVs lists the OperatorGroups of the CSVs that lack rights and have not been tried again in this step.
// OLM does that at each sync of the group. Left to itself, that comes at any time within five minutes.
func (o *olmV0) groupsOfForbiddenCSVs() []object.Ref {
	namespaces := sets.New[string]()
	for _, e := range o.journal.entries {
		if csv, ok := e.obj.(*v1alpha1.ClusterServiceVersion); ok && csv.Status.Reason == v1alpha1.CSVReasonComponentFailedNoRetry && e.visits[e.state] == 1 {
			namespaces.Insert(csv.Namespace)
		}
	}
	var groups []object.Ref
	for _, group := range o.journal.ofKind(object.OperatorGroup) {
		if namespaces.Has(group.GetNamespace()) {
			groups = append(groups, object.RefTo(group))
		}
	}
	return groups
}

func (o *olmV0) installed(ctx context.Context) ([]object.Ref, error) {
	var refs []object.Ref
	// Requests go first, so that OLM does not put back what they asked for.
	for _, kind := range []object.Kind{object.Subscription, object.InstallPlan, object.ClusterServiceVersion} {
		objects, err := o.List(ctx, kind, "")
		if err != nil {
			return nil, err
		}
		for _, obj := range objects {
			if _, copied := obj.GetLabels()[v1alpha1.CopiedLabelKey]; !copied && (o.madeNamespace(obj.GetNamespace()) || o.fromOwnCatalog(obj)) {
				refs = append(refs, object.RefTo(obj))
			}
		}
	}
	refs = append(refs, o.planned...)

	// OLM keeps a cluster-scoped Operator, named <package>.<namespace>, for whatever was subscribed to.
	kind := object.Kind{GroupVersionKind: object.OperatorGroup.GroupVersion().WithKind("Operator"), Plural: "operators"}
	operators, err := o.dynamic.Resource(kind.Resource()).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, err
	}
	for _, operator := range operators.Items {
		if name := operator.GetName(); o.madeNamespace(name[strings.LastIndex(name, ".")+1:]) {
			refs = append(refs, kind.Ref("", name))
		}
	}
	return refs, nil
}

func (o *olmV0) fromOwnCatalog(obj object.Object) bool {
	if sub, ok := obj.(*v1alpha1.Subscription); ok {
		return sub.Spec != nil && slices.Contains(o.made, object.CatalogSource.Ref(sub.Spec.CatalogSourceNamespace, sub.Spec.CatalogSource))
	}
	return slices.ContainsFunc(o.published, func(source cluster.Source) bool {
		return source.Name == obj.GetAnnotations()[cluster.CatalogAnnotation]
	})
}
