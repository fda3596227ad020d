package steps

import (
	"errors"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/versions"
)

// waitingPlans lists the pending plans that a Subscription refers to. OLM has left the others behind.
func (c *call) waitingPlans() ([]*v1alpha1.InstallPlan, error) {
	subs, err := cluster.List[*v1alpha1.Subscription](c.ctx, c.cluster, c.namespace)
	if err != nil {
		return nil, err
	}
	plans, err := c.pendingPlans()
	plans = slices.DeleteFunc(plans, func(plan *v1alpha1.InstallPlan) bool {
		return plan.Spec.Approved || !slices.ContainsFunc(subs, func(sub *v1alpha1.Subscription) bool {
			return sub.Status.InstallPlanRef != nil && sub.Status.InstallPlanRef.Name == plan.Name
		})
	})
	slices.SortStableFunc(plans, func(a, b *v1alpha1.InstallPlan) int { return b.Spec.Generation - a.Spec.Generation })
	return plans, err
}

// approveWhile approves the newest plan that is wanted and lets OLM settle, until none is. It returns how many there were.
func (c *call) approveWhile(wanted func(*v1alpha1.InstallPlan) (bool, error)) (int, error) {
	var approved []string
	for {
		plan, err := c.firstWaiting(wanted)
		if plan == nil || err != nil {
			return len(approved), err
		}
		installed, err := c.installed()
		if err != nil {
			return len(approved), err
		}
		// Beside other bundles, the same plan may lead somewhere else.
		situation := fmt.Sprint(describePlan(plan), installed)
		if slices.Contains(approved, situation) {
			return len(approved), fmt.Errorf("upgrade loop: the plan %s comes a second time", describePlan(plan))
		}
		approved = append(approved, situation)
		if err := c.thenSettle(approve(c, plan)); err != nil {
			return len(approved), err
		}
	}
}

func (c *call) firstWaiting(wanted func(*v1alpha1.InstallPlan) (bool, error)) (*v1alpha1.InstallPlan, error) {
	plans, err := c.waitingPlans()
	for _, plan := range plans {
		if found, err := wanted(plan); found || err != nil {
			return plan, err
		}
	}
	return nil, err
}

func approveAll(c *call) error {
	count, err := c.approveWhile(func(*v1alpha1.InstallPlan) (bool, error) { return true, nil })
	if err == nil && count == 0 {
		return errors.New("no install plan is pending")
	}
	return err
}

// approvePlansOf approves a package's plans. With a limit, it stops when that is installed or the next plan would pass it.
func (c *call) approvePlansOf(pkg, limit string) error {
	if err := c.Settle(c.ctx); err != nil {
		return err
	}
	manual, err := c.manualPackages()
	if err != nil {
		return err
	}
	_, err = c.approveWhile(func(plan *v1alpha1.InstallPlan) (bool, error) {
		installed, err := c.installed()
		arrived := slices.ContainsFunc(ofPackage(installed, pkg), func(b cluster.Bundle) bool { return b.Version == limit })
		own := ofPackage(c.plannedBundles(plan), pkg)
		if arrived || len(own) == 0 || limit != "" && versions.Compare(own[0].Version, limit) > 0 {
			return false, err
		}
		for _, other := range c.plannedBundles(plan) {
			if other.Package != pkg && slices.Contains(manual, other.Package) {
				c.warnf("this also takes %q to %s in spite of its manual approval, since a namespace has one plan for all", other.Package, other.Version)
			}
		}
		return true, err
	})
	return err
}

// manualPackages lists those whose Subscriptions have manual approval.
func (c *call) manualPackages() ([]string, error) {
	subs, err := cluster.List[*v1alpha1.Subscription](c.ctx, c.cluster, c.namespace)
	subs = slices.DeleteFunc(subs, func(sub *v1alpha1.Subscription) bool { return !isManual(sub) })
	return each(subs, func(sub *v1alpha1.Subscription) string { return sub.Spec.Package }), err
}
