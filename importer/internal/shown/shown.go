// Package shown reads what the conditions in a dump say by themselves. It needs no catalog and no other object, so it
// has something to say about one pasted Subscription.
package shown

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/object"
)

// Problems reads the objects of one namespace, or the extensions. It gives first causes only: an install that failed
// also makes OLM report that resolution fails, and that the working CSV belongs to no Subscription.
func Problems(objects []object.Object) []explain.Explanation {
	r := readingOf(objects)
	if r.operatorGroups(); len(r.found) == 0 {
		r.failedPlans()
	}
	if len(r.found) == 0 {
		r.failedCSVs()
		r.failedUnpacking()
		r.missingPlans()
		r.failedResolution()
	}
	r.approvals()
	for _, ext := range object.Those[*ocv1.ClusterExtension](objects) {
		r.extension(ext)
	}
	return r.found
}

type reading struct {
	subs  []*v1alpha1.Subscription
	plans []*v1alpha1.InstallPlan
	csvs  []*v1alpha1.ClusterServiceVersion
	found []explain.Explanation
}

func readingOf(objects []object.Object) *reading {
	return &reading{
		subs:  object.Those[*v1alpha1.Subscription](objects),
		plans: object.Those[*v1alpha1.InstallPlan](objects),
		csvs:  object.Those[*v1alpha1.ClusterServiceVersion](objects),
	}
}

// add keeps one problem for each object at fault. Subscriptions that share a plan all report its failure.
func (r *reading) add(on object.Object, pkg string, cause explain.Cause, message string) {
	if !slices.ContainsFunc(r.found, func(e explain.Explanation) bool { return e.Culprit().Object == cause.Object }) {
		question := explain.Question{Namespace: on.GetNamespace(), Package: pkg}
		r.found = append(r.found, explain.Explanation{Question: question, Stuck: true, Causes: []explain.Cause{cause}, Message: message})
	}
}

func condition(sub *v1alpha1.Subscription, kind v1alpha1.SubscriptionConditionType) (cluster.Condition, bool) {
	c, _ := cluster.ConditionsOf(sub).Find(string(kind))
	return c, c.Status == "True"
}

// Groups is what OLM says of a namespace's OperatorGroups.
type Groups string

// OLM speaks of them only where it does not find exactly one.
const (
	NoGroup       Groups = "no OperatorGroup"
	SeveralGroups Groups = "several OperatorGroups"
)

// OperatorGroups is empty if OLM has no complaint.
func OperatorGroups(objects []object.Object) Groups {
	r := readingOf(objects)
	if r.operatorGroups(); len(r.found) == 0 {
		return ""
	}
	return Groups(r.found[0].Culprit().Detail)
}

// operatorGroups believes only what OLM keeps up to date. A plan that failed keeps its message after a group is added.
// Upstream: pkg/lib/scoped/querier.go, queryServiceAccountFromNamespace.
func (r *reading) operatorGroups() {
	add := func(on object.Object, groups Groups, message string) {
		r.add(on, on.GetName(), explain.Cause{Kind: explain.OperatorGroups, Detail: string(groups)}, message)
	}
	for _, csv := range r.csvs {
		switch csv.Status.Reason {
		case v1alpha1.CSVReasonNoOperatorGroup:
			add(csv, NoGroup, csv.Status.Message)
		case v1alpha1.CSVReasonTooManyOperatorGroups:
			add(csv, SeveralGroups, csv.Status.Message)
		}
	}
	for plan := range r.awaited {
		switch message := cluster.PlanMessage(plan); {
		case plan.Status.Phase != v1alpha1.InstallPlanPhaseInstalling:
		case strings.Contains(message, "no operator group found"):
			add(plan, NoGroup, message)
		case strings.Contains(message, "more than one operator group"):
			add(plan, SeveralGroups, message)
		}
	}
}

func (r *reading) failedPlans() {
	r.plansIn(v1alpha1.InstallPlanPhaseFailed, explain.InstallFailed)
}

// LostPlan reports whether a Subscription says that the plan for which it waits is gone.
func LostPlan(sub *v1alpha1.Subscription) bool {
	_, missing := condition(sub, v1alpha1.SubscriptionInstallPlanMissing)
	return missing && sub.Status.InstallPlanRef != nil && sub.Status.State == v1alpha1.SubscriptionStateUpgradePending
}

func (r *reading) missingPlans() {
	for _, sub := range r.subs {
		if LostPlan(sub) && !slices.ContainsFunc(r.csvs, func(csv *v1alpha1.ClusterServiceVersion) bool { return csv.Name == sub.Status.CurrentCSV }) {
			r.add(sub, sub.Spec.Package, explain.Cause{Kind: explain.PlanMissing, Object: object.RefTo(sub), Detail: sub.Status.InstallPlanRef.Name}, "")
		}
	}
}

func (r *reading) approvals() {
	r.plansIn(v1alpha1.InstallPlanPhaseRequiresApproval, explain.AwaitingApproval)
}

func (r *reading) plansIn(phase v1alpha1.InstallPlanPhase, kind explain.Kind) {
	for plan, bundle := range r.awaited {
		if plan.Status.Phase == phase {
			cause := explain.Cause{Kind: kind, Bundle: bundle, Object: object.RefTo(plan), Detail: string(phase)}
			r.add(plan, cmp.Or(bundle.Package, bundle.Name), cause, cluster.PlanMessage(plan))
		}
	}
}

// awaited yields the plans that Subscriptions wait for. With no Subscription to go by, those of the last generation count.
func (r *reading) awaited(yield func(*v1alpha1.InstallPlan, explain.Bundle) bool) {
	for _, sub := range r.subs {
		if plan := r.planOf(sub); plan != nil && !yield(plan, explain.Bundle{Package: sub.Spec.Package, Name: sub.Status.CurrentCSV}) {
			return
		}
	}
	for _, plan := range r.plans {
		if len(r.subs) > 0 || slices.ContainsFunc(r.plans, func(other *v1alpha1.InstallPlan) bool { return other.Spec.Generation > plan.Spec.Generation }) {
			continue
		}
		if !yield(plan, explain.Bundle{Name: cmp.Or(strings.Join(plan.Spec.ClusterServiceVersionNames, ", "), "a bundle")}) {
			return
		}
	}
}

func (r *reading) planOf(sub *v1alpha1.Subscription) *v1alpha1.InstallPlan {
	for _, plan := range r.plans {
		if ref := sub.Status.InstallPlanRef; ref != nil && ref.Name == plan.Name {
			return plan
		}
	}
	return Plan(sub)
}

// Plan is the unfinished plan that a Subscription's conditions tell of, or nil.
// Upstream: pkg/controller/operators/catalog/subscription/state.go, CheckInstallPlanStatus.
func Plan(sub *v1alpha1.Subscription) *v1alpha1.InstallPlan {
	if sub.Status.InstallPlanRef == nil {
		return nil
	}
	plan := &v1alpha1.InstallPlan{Spec: v1alpha1.InstallPlanSpec{
		ClusterServiceVersionNames: []string{sub.Status.CurrentCSV}, Generation: sub.Status.InstallPlanGeneration,
		Approval: v1alpha1.ApprovalAutomatic, Approved: true,
	}}
	plan.Name, plan.Namespace = sub.Status.InstallPlanRef.Name, sub.Namespace
	failure, failed := condition(sub, v1alpha1.SubscriptionInstallPlanFailed)
	// This one lingers for minutes after the plan is complete.
	wait, waits := condition(sub, v1alpha1.SubscriptionInstallPlanPending)
	switch {
	case failed:
		plan.Status.Phase, plan.Status.Message = v1alpha1.InstallPlanPhaseFailed, failure.Message
	case !waits || sub.Status.State != v1alpha1.SubscriptionStateUpgradePending:
		return nil
	case wait.Reason == string(v1alpha1.InstallPlanPhaseRequiresApproval):
		plan.Spec.Approval, plan.Spec.Approved, plan.Status.Phase = v1alpha1.ApprovalManual, false, v1alpha1.InstallPlanPhaseRequiresApproval
	default:
		plan.Status.Phase, plan.Status.Message = v1alpha1.InstallPlanPhaseInstalling, wait.Message
	}
	return plan
}

func (r *reading) failedCSVs() {
	for _, csv := range r.csvs {
		if phase := csv.Status.Phase; phase == v1alpha1.CSVPhaseFailed || phase == v1alpha1.CSVPhasePending {
			bundle := cluster.BundleOf(csv)
			r.add(csv, bundle.Package, explain.Cause{
				Kind: explain.InstallFailed, Object: object.RefTo(csv), Bundle: explain.Bundle{Package: bundle.Package, Version: bundle.Version, Name: csv.Name},
				Detail: string(phase) + " (" + string(csv.Status.Reason) + ")",
			}, csv.Status.Message)
		}
	}
}

// failedUnpacking names one Subscription only. OLM marks them all, and does not say whose bundle it was.
func (r *reading) failedUnpacking() {
	for _, sub := range r.subs {
		if c, failed := condition(sub, v1alpha1.SubscriptionBundleUnpackFailed); failed {
			cause := explain.Cause{Kind: explain.InstallFailed, Object: object.RefTo(sub), Bundle: explain.Bundle{Name: "a bundle"}, Detail: "stopped at " + c.Type}
			r.add(sub, sub.Spec.Package, cause, c.Message)
			return
		}
	}
}

// Upstream: pkg/controller/registry/resolver/variable_types.go, NewBundleVariableFromOperator.
var unreferenced = regexp.MustCompile(`clusterserviceversion (\S+) exists and is not referenced by a subscription`)

// Unreferenced names the CSVs that a Subscription's failed resolution says exist without a Subscription.
func Unreferenced(sub *v1alpha1.Subscription) []string {
	failure, _ := cluster.ResolutionFailure(sub)
	var names []string
	for _, match := range unreferenced.FindAllStringSubmatch(failure.Message, -1) {
		names = append(names, match[1])
	}
	return names
}

func (r *reading) failedResolution() {
	at := slices.IndexFunc(r.subs, func(sub *v1alpha1.Subscription) bool { _, failed := cluster.ResolutionFailure(sub); return failed })
	if at < 0 {
		return
	}
	failure, _ := cluster.ResolutionFailure(r.subs[at])
	if slices.ContainsFunc(r.found, func(e explain.Explanation) bool {
		return e.Culprit().Object.Kind == object.ClusterServiceVersion && strings.Contains(failure.Message, stem(e.Culprit().Object.Name)+".")
	}) {
		return // It follows from a CSV that failed.
	}
	// Every Subscription has the same message, which names those that have a part in it.
	sub := r.subs[max(at, slices.IndexFunc(r.subs, func(sub *v1alpha1.Subscription) bool {
		return strings.Contains(failure.Message, "subscription "+sub.Name+" ")
	}))]
	orphans := Unreferenced(r.subs[at])
	for _, name := range orphans {
		cause := explain.Cause{Kind: explain.OrphanedCSV, By: explain.Bundle{Name: name}, Object: object.ClusterServiceVersion.Ref(sub.Namespace, name)}
		if successor := slices.IndexFunc(r.subs, func(other *v1alpha1.Subscription) bool {
			return other.Status.InstalledCSV != name && stem(other.Status.InstalledCSV) == stem(name)
		}); successor >= 0 {
			next := r.subs[successor].Status.InstalledCSV
			cause = explain.Cause{
				Kind: explain.InstallFailed, Bundle: explain.Bundle{Name: next}, Object: object.ClusterServiceVersion.Ref(sub.Namespace, next),
				Detail: "not done replacing " + name + "; its status says why",
			}
		}
		r.add(sub, sub.Spec.Package, cause, failure.Message)
	}
	if len(orphans) == 0 {
		r.add(sub, sub.Spec.Package, explain.Cause{Kind: explain.Unresolvable, Object: object.RefTo(sub), Detail: failure.Message}, "")
	}
}

// stem is a CSV's name without its version.
func stem(name string) string {
	before, _, _ := strings.Cut(name, ".")
	return before
}

func (r *reading) extension(ext *ocv1.ClusterExtension) {
	progress, reported := cluster.ConditionsOf(ext).Find(ocv1.TypeProgressing)
	if !reported || progress.Reason != ocv1.ReasonRetrying && progress.Reason != ocv1.ReasonBlocked {
		return
	}
	pkg := cluster.RequestedPackage(ext)
	if _, unresolved := cluster.ResolutionFailure(ext); unresolved {
		r.add(ext, pkg, explain.Cause{Kind: explain.Unresolvable, Object: object.RefTo(ext), Detail: progress.Message}, "")
		return
	}
	r.add(ext, pkg, explain.Cause{Kind: explain.InstallFailed, Object: object.RefTo(ext), Bundle: explain.Bundle{Name: "a bundle of " + pkg}, Detail: progress.Reason}, progress.Message)
}
