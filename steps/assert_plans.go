package steps

import (
	"slices"
	"strconv"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/english"
)

func planAssertions() []Step {
	return []Step{{
		Phrase: `an install plan for "P" [at "V"] is pending` + inNamespace,
		Help:   "A plan that a Subscription refers to awaits approval, and has that bundle among its own.",
		Example: `When I subscribe to "app" with manual approval
Then an install plan for "app" at "1.1.0" is pending`,
		APIs: onlyV0, role: assertion,
		run: on((*call).waitingPlans, func(c *call, plans []*v1alpha1.InstallPlan) error {
			if !slices.ContainsFunc(plans, func(plan *v1alpha1.InstallPlan) bool { return c.plans(plan, c.arg("P"), c.arg("V")) }) {
				want := cluster.Bundle{Package: c.arg("P"), Version: c.arg("V")}
				return mismatchf("no such install plan is pending").sides(describeBundle(want), describePlans(plans)...).about(want)
			}
			return nil
		}),
	}, {
		Phrase: `there are N install plans` + inNamespace,
		Help:   "In any phase. OLM keeps no more than five in a namespace.",
		Example: `When I subscribe to "app" starting at "1.0.0"
Then there are 2 install plans`,
		APIs: onlyV0, role: assertion, denies: true,
		run: func(c *call) error {
			plans, err := cluster.List[*v1alpha1.InstallPlan](c.ctx, c.cluster, c.namespace)
			if want, _ := strconv.Atoi(c.arg("NUMBER")); err == nil && len(plans) != want {
				return mismatchf("the namespace has %s", english.Count(len(plans), "install plan")).sides(english.Count(want, "install plan"), describePlans(plans)...)
			}
			return err
		},
	}, {
		Phrase: `the install plan of "S" has steps:`,
		Help:   "All the objects that the plan applies, in any order, on the columns given: kind, name, bundle. A role or binding that OLM names with a hash has an empty name.",
		Example: `When I subscribe to "app"
Then the install plan of "app" has steps:
  | kind                  | name       |
  | ClusterServiceVersion | app.v1.1.0 |
  | ServiceAccount        | app        |
  | Role                  |            |
  | RoleBinding           |            |`,
		APIs: onlyV0, role: assertion, takes: aTable, check: checkTable(stepColumns()),
		run: on((*call).planOfSubscription, func(c *call, plan *v1alpha1.InstallPlan) error {
			steps := make([]v1alpha1.Step, len(plan.Status.Plan))
			for i, step := range plan.Status.Plan {
				if steps[i] = *step; c.hasHashedName(plan, step) {
					steps[i].Resource.Name = ""
				}
			}
			return expectTable(c, "the install plan's steps are not as stated", stepColumns(), steps)
		}),
	}}
}

// plans reports whether a plan has a package's bundle. An empty version stands for any.
func (w *World) plans(plan *v1alpha1.InstallPlan, pkg, version string) bool {
	return slices.ContainsFunc(ofPackage(w.plannedBundles(plan), pkg), func(b cluster.Bundle) bool { return version == "" || b.Version == version })
}

func stepColumns() []column[v1alpha1.Step] {
	return []column[v1alpha1.Step]{
		{"kind", func(s v1alpha1.Step) string { return s.Resource.Kind }},
		{"name", func(s v1alpha1.Step) string { return s.Resource.Name }},
		{"bundle", func(s v1alpha1.Step) string { return s.Resolving }},
	}
}

// hasHashedName finds the RBAC that OLM makes from a CSV's permissions, as against what the bundle ships.
func (c *call) hasHashedName(plan *v1alpha1.InstallPlan, step *v1alpha1.Step) bool {
	if !strings.HasPrefix(step.Resource.Group, "rbac.") {
		return false
	}
	manifests, err := c.manifestsOf(c.plannedBundle(plan, step.Resolving))
	return err != nil || !slices.ContainsFunc(manifests.Others, func(shipped *unstructured.Unstructured) bool {
		return shipped.GetKind() == step.Resource.Kind && shipped.GetName() == step.Resource.Name
	})
}
