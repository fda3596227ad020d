package explain

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/problem"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// namespace is the objects of OLM v0 in one namespace.
type namespace struct {
	olmv0.Problem
	groups     []*operatorsv1.OperatorGroup
	plans      []*v1alpha1.InstallPlan
	resolution func() resolutionV0
}

func (s State) namespace(name string) *namespace {
	n := &namespace{groups: objectsOf[*operatorsv1.OperatorGroup](s, name), plans: objectsOf[*v1alpha1.InstallPlan](s, name)}
	group := &operatorsv1.OperatorGroup{ObjectMeta: metav1.ObjectMeta{Namespace: name}}
	if len(n.groups) == 1 {
		group = n.groups[0]
	}
	subs := slices.DeleteFunc(objectsOf[*v1alpha1.Subscription](s, name), func(sub *v1alpha1.Subscription) bool { return sub.Spec == nil })
	csvs := slices.DeleteFunc(objectsOf[*v1alpha1.ClusterServiceVersion](s, name), (*v1alpha1.ClusterServiceVersion).IsCopied)
	global := cmp.Or(s.CatalogNamespace, "olm")
	n.Problem = problem.V0(group, subs, csvs, problem.CatalogsV0(s.Sources, global), global)
	n.Variants = s.Variants
	n.resolution = sync.OnceValue(func() resolutionV0 { return resolveV0(n.Problem) })
	return n
}

// explain looks first at what keeps OLM from acting on a resolution. Its message is the one on the objects.
func (n *namespace) explain(q Question) Explanation {
	if len(n.groups) != 1 {
		cause := Cause{Kind: OperatorGroups}
		for _, group := range n.groups {
			cause.Others = append(cause.Others, group.Name)
		}
		_, message := n.failedCSV(q.Package)
		return Explanation{Question: q, Stuck: true, Goal: q.Version, Causes: []Cause{cause}, Message: message}
	}
	e := n.resolution().explain(q)
	e.Message = ""
	for _, sub := range n.Subscriptions {
		if condition, failed := cluster.ResolutionFailure(sub); failed && (e.Message == "" || sub.Spec.Package == q.Package) {
			e.Message = condition.Message
		}
	}
	for _, look := range []func(string) (Cause, string){n.failedCSV, n.stalledPlan, n.failedUnpacking} {
		if obstacle, message := look(q.Package); obstacle.Kind != "" {
			rest := slices.DeleteFunc(e.Causes, func(c Cause) bool {
				return c.Kind == Next || c.Kind == Head || c.Kind == Behind || !e.Stuck && c.Kind != Required
			})
			e.Stuck, e.Causes, e.Message = true, append([]Cause{obstacle}, rest...), cmp.Or(message, e.Message)
			break
		}
	}
	return e
}

// failedCSV finds a CSV of the package that has not succeeded, and is not on its way out.
func (n *namespace) failedCSV(pkg string) (Cause, string) {
	for _, csv := range n.CSVs {
		bundle, status := cluster.BundleOf(csv), csv.Status
		if _, works := cluster.InstalledBy(csv); works || bundle.Package != pkg || status.Phase == v1alpha1.CSVPhaseDeleting {
			continue
		}
		cause := Cause{
			Kind: InstallFailed, Object: object.RefTo(csv), Bundle: Bundle{Package: pkg, Version: bundle.Version, Name: csv.Name},
			Detail: cmp.Or(string(status.Phase), "not yet looked at"),
		}
		if status.Reason != "" {
			cause.Detail += fmt.Sprintf(" (%s)", status.Reason)
		}
		if lack, ok := find(status.RequirementStatus, isLacking); ok && status.Reason == v1alpha1.CSVReasonRequirementsNotMet {
			cause.Detail += fmt.Sprintf(", over %s %q: %s", lack.Kind, lack.Name, cmp.Or(lack.Message, string(lack.Status)))
		}
		return cause, status.Message
	}
	return Cause{}, ""
}

func isLacking(r v1alpha1.RequirementStatus) bool {
	return r.Status == v1alpha1.RequirementStatusReasonNotPresent || r.Status == v1alpha1.RequirementStatusReasonPresentNotSatisfied
}

// stalledPlan finds the plan that was to install the package's next bundle, if it is not going to.
func (n *namespace) stalledPlan(pkg string) (Cause, string) {
	next, sub := n.awaited(pkg)
	if next.Name == "" {
		return Cause{}, ""
	}
	var plan *v1alpha1.InstallPlan
	for _, p := range n.plans {
		if slices.Contains(p.Spec.ClusterServiceVersionNames, next.Name) && (plan == nil || p.Spec.Generation > plan.Spec.Generation) {
			plan = p
		}
	}
	switch {
	case plan == nil && sub != nil && sub.Status.InstallPlanRef != nil && sub.Status.CurrentCSV == next.Name:
		return Cause{Kind: PlanMissing, Bundle: next, Object: object.RefTo(sub), Detail: sub.Status.InstallPlanRef.Name}, ""
	case plan == nil:
		return Cause{}, ""
	case plan.Status.Phase == v1alpha1.InstallPlanPhaseRequiresApproval:
		cause := Cause{Kind: AwaitingApproval, Bundle: next, Object: object.RefTo(plan)}
		for _, s := range n.Subscriptions {
			if s.Spec.InstallPlanApproval == v1alpha1.ApprovalManual {
				cause.Others = append(cause.Others, s.Name)
			}
		}
		return cause, ""
	case plan.Status.Phase == v1alpha1.InstallPlanPhaseComplete:
		if sub == nil || sub.Status.CurrentCSV != next.Name {
			return Cause{}, ""
		}
		return Cause{Kind: InstallFailed, Bundle: next, Object: object.ClusterServiceVersion.Ref(n.Namespace, next.Name), Detail: "gone, and its plan will not run again"}, ""
	}
	return Cause{Kind: InstallFailed, Bundle: next, Object: object.RefTo(plan), Detail: string(plan.Status.Phase)}, cluster.PlanMessage(plan)
}

// awaited is the bundle that the package's Subscription is waiting for, or else the one that resolution picks.
func (n *namespace) awaited(pkg string) (Bundle, *v1alpha1.Subscription) {
	r := n.resolution()
	sub, _ := find(n.Subscriptions, func(s *v1alpha1.Subscription) bool { return s.Spec.Package == pkg })
	if sub != nil && sub.Status.CurrentCSV != "" && !n.hasCSV(sub.Status.CurrentCSV) {
		next := Bundle{Package: pkg, Name: sub.Status.CurrentCSV}
		if p := r.packageIn(sub.Spec.CatalogSource, pkg); p != nil && p.Bundle(next.Name) != nil {
			next.Version = p.Bundle(next.Name).Version
		}
		return next, sub
	}
	if install, ok := find(r.decision.Installs, func(i olmv0.Install) bool { return i.Bundle.Package == pkg && !n.hasCSV(i.Bundle.Name) }); ok {
		return Bundle{Package: pkg, Version: install.Bundle.Version, Name: install.Bundle.Name}, sub
	}
	return Bundle{}, sub
}

func (n *namespace) hasCSV(name string) bool {
	return slices.ContainsFunc(n.CSVs, func(csv *v1alpha1.ClusterServiceVersion) bool { return csv.Name == name })
}

func (n *namespace) failedUnpacking(pkg string) (Cause, string) {
	next, sub := n.awaited(pkg)
	if sub == nil || next.Name == "" {
		return Cause{}, ""
	}
	for _, kind := range []v1alpha1.SubscriptionConditionType{v1alpha1.SubscriptionBundleUnpackFailed, v1alpha1.SubscriptionResolutionFailed} {
		// If the resolver succeeds here, the failure that OLM reports came later, while it fetched the bundle.
		if condition, _ := cluster.ConditionsOf(sub).Find(string(kind)); condition.Status == "True" && n.resolution().err == nil {
			return Cause{Kind: InstallFailed, Bundle: next, Object: object.RefTo(sub), Detail: "stopped at " + string(kind)}, condition.Message
		}
	}
	return Cause{}, ""
}
