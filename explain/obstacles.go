package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// obstacle finds what keeps OLM from installing the bundle that it chose for a package, and OLM's message about it.
// A failed plan comes first, since it leaves a CSV that lacks what it needs.
func (n *namespace) obstacle(pkg string) (Cause, string) {
	for _, look := range []func(string) (Cause, string){n.failedPlan, n.failedCSV, n.stalledPlan, n.failedUnpacking} {
		if cause, message := look(pkg); cause.Kind != "" {
			return cause, message
		}
	}
	return Cause{}, ""
}

// failedPlan finds a plan that has failed or is retrying after an error: that of a CSV of the package that does not
// work, or else that of the bundle that its Subscription is at.
func (n *namespace) failedPlan(pkg string) (Cause, string) {
	current, sub := n.awaited(pkg)
	var bundles []Bundle
	for _, csv := range n.CSVs {
		bundle := Bundle{Package: cluster.BundleOf(csv).Package, Version: csv.Spec.Version.String(), Name: csv.Name}
		if sub != nil && sub.Status.CurrentCSV == csv.Name {
			current = Bundle{Package: pkg, Version: bundle.Version, Name: csv.Name}
		} else if bundle.Package == pkg && !n.works(csv.Name) {
			bundles = append(bundles, bundle)
		}
	}
	for _, bundle := range append(bundles, current) {
		plan := n.latestPlanWith(bundle.Name)
		if plan == nil || whatif.ErrorOf(plan) == "" {
			continue
		}
		// A plan can fail after it has made a CSV that then works. That is this package's trouble only if it is no other's.
		if !n.works(bundle.Name) || !slices.ContainsFunc(plan.Spec.ClusterServiceVersionNames, func(name string) bool { return !n.works(name) }) {
			message := whatif.ErrorOf(plan)
			return Cause{Kind: InstallFailed, Bundle: bundle, Object: object.RefTo(plan), Detail: string(plan.Status.Phase), Error: message}, message
		}
	}
	return Cause{}, ""
}

func (n *namespace) latestPlanWith(csv string) (latest *v1alpha1.InstallPlan) {
	for _, plan := range n.plans {
		if slices.Contains(plan.Spec.ClusterServiceVersionNames, csv) && (latest == nil || plan.Spec.Generation > latest.Spec.Generation) {
			latest = plan
		}
	}
	return latest
}

// csv is nil if the namespace has none of that name.
func (n *namespace) csv(name string) *v1alpha1.ClusterServiceVersion {
	csv, _ := find(n.CSVs, func(csv *v1alpha1.ClusterServiceVersion) bool { return csv.Name == name })
	return csv
}

func (n *namespace) hasCSV(name string) bool { return n.csv(name) != nil }

func (n *namespace) works(name string) bool {
	if csv := n.csv(name); csv != nil {
		_, works := cluster.InstalledBy(csv)
		return works
	}
	return false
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
	plan := n.latestPlanWith(next.Name)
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

func (n *namespace) failedUnpacking(pkg string) (Cause, string) {
	next, sub := n.awaited(pkg)
	if sub == nil || next.Name == "" {
		return Cause{}, ""
	}
	for _, kind := range []v1alpha1.SubscriptionConditionType{v1alpha1.SubscriptionBundleUnpackFailed, v1alpha1.SubscriptionResolutionFailed} {
		// If the resolver succeeds here, the failure that OLM reports came later, while it fetched the bundle.
		if condition, _ := cluster.ConditionsOf(sub).Find(string(kind)); condition.Status == "True" && n.resolution().err == nil {
			detail := "stopped at " + string(kind)
			if strings.Contains(condition.Message, "BackoffLimitExceeded") { // OLM's advice is all about pulling.
				detail += ", as it does if the manifests take over 1 MiB, gzipped and in base64, or if manifests/ has a folder"
			}
			return Cause{Kind: InstallFailed, Bundle: next, Object: object.RefTo(sub), Detail: detail}, condition.Message
		}
	}
	return Cause{}, ""
}
