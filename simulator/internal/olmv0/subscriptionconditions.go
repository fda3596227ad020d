package olmv0

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"

	"github.com/olmspec/olmspec/simulator/internal/store"
)

// syncSubscriptionConditions reports on each Subscription's catalogs and plan.
func (o *OLM) syncSubscriptionConditions() error {
	for _, subs := range byNamespace(store.List[*v1alpha1.Subscription](o.Store, "")) {
		health := o.catalogHealth(subs[0].Namespace)
		for _, sub := range subs {
			d := draft{Subscription: sub}
			d.reportHealth(health)
			d.reportDeprecations(o.subscribedPackage(sub))
			if sub.Status.InstallPlanRef != nil {
				d.reportPlan(o.planOf(sub))
			}
			d.save(o.Store)
		}
	}
	return nil
}

// catalogHealth says nothing about connections: upstream only checks that the registry's objects exist.
//
// Upstream: pkg/controller/operators/catalog/subscription/reconciler.go, catalogHealth.
func (o *OLM) catalogHealth(namespace string) []v1alpha1.SubscriptionCatalogHealth {
	near := o.catalogsNear(namespace)
	slices.SortFunc(near, func(a, b *v1alpha1.CatalogSource) int { return strings.Compare(a.Namespace+a.Name, b.Namespace+b.Name) })
	var health []v1alpha1.SubscriptionCatalogHealth
	for _, catalog := range near {
		health = append(health, v1alpha1.SubscriptionCatalogHealth{CatalogSourceRef: referenceTo(catalog), Healthy: catalog.Status.Reason == ""})
	}
	return health
}

// Upstream: pkg/controller/operators/catalog/subscription/state.go, UpdateHealth.
func (d *draft) reportHealth(health []v1alpha1.SubscriptionCatalogHealth) {
	if !slices.EqualFunc(d.Status.CatalogHealth, health, v1alpha1.SubscriptionCatalogHealth.Equals) {
		d.edit().CatalogHealth = health
	}
	const kind = v1alpha1.SubscriptionCatalogSourcesUnhealthy
	targeted := slices.IndexFunc(health, func(h v1alpha1.SubscriptionCatalogHealth) bool {
		return h.CatalogSourceRef.Namespace == d.Spec.CatalogSourceNamespace && h.CatalogSourceRef.Name == d.Spec.CatalogSource
	})
	switch {
	case len(health) == 0:
		d.raise(kind, v1alpha1.NoCatalogSourcesFound, "dependency resolution requires at least one catalogsource")
	case targeted < 0:
		d.raise(kind, v1alpha1.UnhealthyCatalogSourceFound, d.targetedCatalogIs("missing"))
	case !health[targeted].Healthy:
		d.raise(kind, v1alpha1.UnhealthyCatalogSourceFound, d.targetedCatalogIs("unhealthy"))
	case slices.ContainsFunc(health, func(h v1alpha1.SubscriptionCatalogHealth) bool { return !h.Healthy }):
		d.raise(kind, v1alpha1.UnhealthyCatalogSourceFound, d.Status.GetCondition(kind).Message)
	default:
		d.set(v1alpha1.SubscriptionCondition{
			Type: kind, Status: corev1.ConditionFalse,
			Reason: v1alpha1.AllCatalogSourcesHealthy, Message: "all available catalogsources are healthy",
		})
	}
}

func (d *draft) targetedCatalogIs(state string) string {
	return fmt.Sprintf("targeted catalogsource %s/%s %s", d.Spec.CatalogSourceNamespace, d.Spec.CatalogSource, state)
}

// reportPlan mirrors the plan that the Subscription refers to, which is nil if it is gone.
//
// Upstream: pkg/controller/operators/catalog/subscription/state.go, InstallPlanNotFound and CheckInstallPlanStatus.
func (d *draft) reportPlan(plan *v1alpha1.InstallPlan) {
	const pending, failed, gone = v1alpha1.SubscriptionInstallPlanPending, v1alpha1.SubscriptionInstallPlanFailed, v1alpha1.SubscriptionInstallPlanMissing
	if plan == nil {
		if d.Status.State != v1alpha1.SubscriptionStateUpgradePending {
			d.raise(gone, v1alpha1.ReferencedInstallPlanNotFound, "")
		} else if d.has(pending) || d.has(failed) {
			// Upstream resets the status, so that a new plan is made, but saves that only if a condition changes too.
			status := d.edit()
			status.InstallPlanRef, status.Install, status.CurrentCSV, status.State = nil, nil, "", v1alpha1.SubscriptionStateNone
		}
		d.remove(pending, failed)
		return
	}
	installed := plan.Status.GetCondition(v1alpha1.InstallPlanInstalled)
	switch plan.Status.Phase {
	case v1alpha1.InstallPlanPhaseComplete:
		d.remove(gone, pending, failed)
	case v1alpha1.InstallPlanPhaseFailed:
		d.remove(gone, pending)
		d.raise(failed, string(installed.Reason), installed.Message)
	default:
		d.remove(gone, failed)
		d.raise(pending, cmp.Or(string(plan.Status.Phase), v1alpha1.InstallPlanNotYetReconciled), installed.Message)
	}
}
