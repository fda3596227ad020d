package olmv0

import (
	"errors"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/internal/problem"
	resolver "github.com/olmspec/olmspec/resolver/olmv0"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// resolveNamespaces is the second half of upstream's pass over a namespace: from resolution to a plan.
//
// Upstream: pkg/controller/operators/catalog/operator.go, syncResolvingNamespace.
func (o *OLM) resolveNamespaces() error {
	for _, subs := range byNamespace(store.List[*v1alpha1.Subscription](o.Store, "")) {
		group := o.resolvingGroup(subs[0].Namespace)
		if group == nil || slices.ContainsFunc(subs, awaitsAdoption) || !slices.ContainsFunc(subs, wantsResolution) {
			continue
		}
		input := o.inputOf(group, subs)
		if input.equal(o.resolved[group.Namespace]) {
			continue
		}
		plans := o.plans
		if err := o.resolve(o.problemOf(group, subs)); err != nil {
			return err
		}
		o.resolved[group.Namespace] = input
		if o.plans != plans {
			// Deleting the plan brings the same input back, and then another plan is due.
			delete(o.resolved, group.Namespace)
		}
	}
	return nil
}

// Upstream: pkg/controller/operators/catalog/operator.go, nothingToUpdate.
func wantsResolution(sub *v1alpha1.Subscription) bool {
	return sub.Status.InstallPlanRef == nil || sub.Status.State != v1alpha1.SubscriptionStateUpgradePending
}

func (o *OLM) problemOf(group *operatorsv1.OperatorGroup, subs []*v1alpha1.Subscription) resolver.Problem {
	var catalogs []resolver.Catalog
	for _, catalog := range o.catalogsNear(group.Namespace) {
		content, err := o.contentOf(catalog)
		catalogs = append(catalogs, resolver.Catalog{Name: catalog.Name, Namespace: catalog.Namespace, Priority: catalog.Spec.Priority, Content: content, Err: err})
	}
	p := problem.V0(group, subs, store.List[*serviceVersion](o.Store, group.Namespace), catalogs, o.CatalogNamespace)
	p.Variants, p.Chooser, p.Warn = o.Variants, o.Chooser, o.Warn
	return p
}

func (o *OLM) resolve(problem resolver.Problem) error {
	drafts := make([]draft, len(problem.Subscriptions))
	for i, sub := range problem.Subscriptions {
		drafts[i].Subscription = sub
	}
	decision, err := resolver.Resolve(problem)
	if _, pastLimit := errors.AsType[*resolver.LimitError](err); pastLimit {
		return err
	}
	if _, unsatisfiable := errors.AsType[*resolver.UnsatisfiableError](err); unsatisfiable {
		raiseOnAll(drafts, v1alpha1.SubscriptionResolutionFailed, "ConstraintsNotSatisfiable", err.Error())
	} else if err != nil {
		raiseOnAll(drafts, v1alpha1.SubscriptionResolutionFailed, errorPreventedResolution, err.Error())
	} else if err := o.act(decision, drafts); err != nil {
		return err
	}
	for i := range drafts {
		drafts[i].save(o.Store)
	}
	return nil
}

const errorPreventedResolution = "ErrorPreventedResolution"

// act unpacks the chosen bundles, and makes a plan if they give any Subscription a new target.
func (o *OLM) act(decision resolver.Decision, drafts []draft) error {
	bundles, err := o.unpack(drafts[0].Namespace, decision.Installs)
	if err != nil {
		return err
	}
	if o.reportUnpacking(bundles, drafts) {
		return nil
	}
	targets := newTargets(decision)
	var plan *v1alpha1.InstallPlan
	if len(targets) > 0 {
		plan = o.createPlan(bundles, drafts)
	}
	for i := range drafts {
		d := &drafts[i]
		d.remove(v1alpha1.SubscriptionResolutionFailed)
		target, moved := targets[d.Name]
		if !moved {
			// Upstream clears these only on Subscriptions without a new target. The others keep them for one more pass.
			d.remove(v1alpha1.SubscriptionBundleUnpacking, v1alpha1.SubscriptionBundleUnpackFailed)
			continue
		}
		status := d.edit()
		referTo(plan, status)
		status.CurrentCSV, status.State, status.InstallPlanGeneration = target, v1alpha1.SubscriptionStateUpgradePending, plan.Spec.Generation
	}
	return nil
}

// newTargets gives the new currentCSV of each Subscription that gets one, by name.
//
// Upstream: pkg/controller/registry/resolver/step_resolver.go, ResolveSteps.
func newTargets(decision resolver.Decision) map[string]string {
	targets := map[string]string{}
	for _, install := range decision.Installs {
		for _, sub := range install.Subscriptions {
			if sub.Status.CurrentCSV != install.Bundle.Name {
				targets[sub.Name] = install.Bundle.Name
			}
		}
	}
	return targets
}

func raiseOnAll(drafts []draft, kind v1alpha1.SubscriptionConditionType, reason, message string) {
	for i := range drafts {
		drafts[i].raise(kind, reason, message)
	}
}
