package steps

import (
	"cmp"
	"fmt"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func subscriptionAssertions() []Step {
	return []Step{{
		Phrase: `the subscriptions are:`,
		Help:   "The whole truth, generated ones included, on the columns given: name, package, channel, catalog, state.",
		Example: `When I subscribe to "app"
Then the subscriptions are:
  | name | channel | state         |
  | app  | stable  | AtLatestKnown |`,
		APIs: onlyV0, role: assertion, denies: true, takes: aTable, check: checkTable(subscriptionColumns()), run: expectSubscriptions,
	}, {
		Phrase: `a subscription for "P" exists` + inNamespace,
		Help:   "By its package, so one that OLM made for a dependency counts.",
		Example: `Given "app" requires "db"
When I subscribe to "app"
Then a subscription for "db" exists`,
		APIs: onlyV0, role: assertion,
		run: on((*call).subscriptionsOfPackage, func(c *call, names []string) error {
			if len(names) == 0 {
				return mismatchf("%q has no Subscription", c.arg("P")).about(cluster.Bundle{Package: c.arg("P")})
			}
			return nil
		}),
	}, {
		Phrase: `no subscription for "P" exists` + inNamespace,
		Help:   "Under any name.",
		Example: `When I subscribe to "app"
Then no subscription for "db" exists`,
		APIs: onlyV0, role: assertion, denies: true,
		run: on((*call).subscriptionsOfPackage, func(c *call, names []string) error {
			if len(names) > 0 {
				return mismatchf("%q has a Subscription", c.arg("P")).sides("(none)", names...)
			}
			return c.checkPackageName(c.arg("P"))
		}),
	}, {
		Phrase: `subscription "S" is on channel "CH"` + inNamespace,
		Help:   "S is a Subscription's name, or else its package.",
		Example: `When I subscribe to "app"
Then subscription "app" is on channel "stable"`,
		APIs: onlyV0, role: assertion, run: expectChannel,
	}, {
		Phrase: `subscription "S" has state "STATE"` + inNamespace,
		Help:   "AtLatestKnown, UpgradeAvailable, UpgradePending or UpgradeFailed.",
		Example: `When I subscribe to "app"
Then subscription "app" has state "AtLatestKnown"`,
		APIs: onlyV0, role: assertion, run: expectSubscriptionState,
	}, {
		Phrase: phrase.PendingPlan,
		Help:   "All the bundles of the only plan that awaits approval, on the columns given: package, version, name.",
		Example: `When I subscribe to "app" with manual approval
Then the pending install plan contains:
  | package | version |
  | app     | 1.1.0   |`,
		APIs: onlyV0, role: assertion, takes: aTable, check: checkTable(planColumns()),
		run: on((*call).pendingPlan, expectPlanContent),
	}, {
		Phrase: `the install plan of "S" contains:`,
		Help:   "All the bundles of the plan that the Subscription refers to, on the same columns.",
		Example: `When I subscribe to "app"
Then the install plan of "app" contains:
  | name       |
  | app.v1.1.0 |`,
		APIs: onlyV0, role: assertion, takes: aTable, check: checkTable(planColumns()),
		run: on((*call).planOfSubscription, expectPlanContent),
	}, {
		Phrase: phrase.NoPendingPlan + inNamespace,
		Help:   "No plan in the namespace awaits approval.",
		Example: `When I subscribe to "app"
Then no install plan is pending`,
		APIs: onlyV0, role: assertion, denies: true,
		run: on((*call).pendingPlans, func(_ *call, plans []*v1alpha1.InstallPlan) error {
			if len(plans) > 0 {
				return mismatchf("an install plan is pending").sides("(none)", describePlans(plans)...)
			}
			return nil
		}),
	}, {
		Phrase: string(phrase.PlanPhase) + inNamespace,
		Help:   "RequiresApproval, Installing, Complete or Failed.",
		Example: `When I subscribe to "app"
Then the install plan of "app" has phase "Complete"`,
		APIs: onlyV0, role: assertion, checkPhase: checkPlanPhase, run: on((*call).planOfSubscription, expectPlanPhase),
	}, {
		Phrase: `the CSV of "P" [at "V"] has phase "PHASE" [with reason "R"]` + inNamespace,
		Help:   "Pending, InstallReady, Installing, Succeeded, Failed, Replacing or Deleting. With no V, the package must have just one CSV.",
		Example: `When I subscribe to "app"
Then the CSV of "app" at "1.1.0" has phase "Succeeded" with reason "InstallSucceeded"`,
		APIs: onlyV0, role: assertion, checkPhase: checkCSVPhase, run: expectCSVPhase,
	}}
}

func subscriptionColumns() []column[*v1alpha1.Subscription] {
	type sub = *v1alpha1.Subscription
	return []column[sub]{
		{"name", func(s sub) string { return s.Name }},
		{"package", func(s sub) string { return s.Spec.Package }},
		{"channel", func(s sub) string { return s.Spec.Channel }},
		{"catalog", func(s sub) string { return s.Spec.CatalogSource }},
		{"state", func(s sub) string { return string(s.Status.State) }},
	}
}

func expectSubscriptions(c *call) error {
	subs, err := cluster.List[*v1alpha1.Subscription](c.ctx, c.cluster, c.namespace)
	if err != nil {
		return err
	}
	return expectTable(c, "the subscriptions are not as stated", subscriptionColumns(), subs)
}

func (c *call) subscriptionsOfPackage() ([]string, error) {
	subs, err := c.requestsFor(c.arg("P"))
	return objectNames(subs), err
}

func expectSubscriptionState(c *call) error {
	sub, err := c.request(c.arg("S"))
	if err != nil {
		return err
	}
	if state := string(sub.(*v1alpha1.Subscription).Status.State); state != c.arg("STATE") {
		return mismatchf("Subscription %q has another state", sub.GetName()).sides(c.arg("STATE"), cmp.Or(state, "(none)")).
			about(cluster.Bundle{Package: cluster.RequestedPackage(sub)})
	}
	return nil
}

func expectPlanContent(c *call, plan *v1alpha1.InstallPlan) error {
	return expectTable(c, "the install plan's bundles are not as stated", planColumns(), c.plannedBundles(plan))
}

func (w *World) plannedBundles(plan *v1alpha1.InstallPlan) []cluster.Bundle {
	var bundles []cluster.Bundle
	for _, name := range plan.Spec.ClusterServiceVersionNames {
		bundles = append(bundles, w.plannedBundle(plan, name))
	}
	return bundles
}

// planColumns lack the catalog.
func planColumns() []column[cluster.Bundle] { return bundleColumns()[:3] }

// plannedBundle reads the plan's lookup. An inline bundle has none, and is found in the catalogs.
func (w *World) plannedBundle(plan *v1alpha1.InstallPlan, name string) cluster.Bundle {
	for _, lookup := range plan.Status.BundleLookups {
		if pkg, version, ok := cluster.DeclaredPackage(lookup.Properties); ok && lookup.Identifier == name {
			return cluster.Bundle{Name: name, Package: pkg, Version: version}
		}
	}
	if bundle := w.shelf.bundleNamed(name); bundle != nil {
		return cluster.Bundle{Name: name, Package: bundle.Package, Version: bundle.Version}
	}
	return cluster.Bundle{Name: name}
}

func expectPlanPhase(c *call, plan *v1alpha1.InstallPlan) error {
	found := cluster.Condition{Status: string(plan.Status.Phase), Message: cluster.PlanMessage(plan)}
	return c.expectState("the install plan "+describePlan(plan), "phase", c.arg("PHASE"), c.clause("R"), found)
}

func expectCSVPhase(c *call) error {
	csvs, err := c.csvsOf(c.arg("P"))
	if err != nil {
		return err
	}
	var others []string
	for _, csv := range csvs {
		if c.meansCSV(csv, len(csvs)) {
			found := cluster.Condition{Status: string(csv.Status.Phase), Reason: string(csv.Status.Reason), Message: csv.Status.Message}
			return c.expectState("CSV "+csv.Name, "phase", c.arg("PHASE"), c.clause("R"), found)
		}
		others = append(others, fmt.Sprintf("%s: %s", csv.Spec.Version, csv.Status.Phase))
	}
	if c.arg("V") == "" {
		return mismatchf("%q has %s, and not one", c.arg("P"), english.Count(len(csvs), "CSV")).sides(c.arg("PHASE"), others...).about(cluster.Bundle{Package: c.arg("P")})
	}
	return mismatchf("%q has no CSV at %s", c.arg("P"), c.arg("V")).sides(fmt.Sprintf("%s: %s", c.arg("V"), c.arg("PHASE")), others...).
		about(cluster.Bundle{Package: c.arg("P"), Version: c.arg("V")})
}
