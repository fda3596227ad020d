package explain

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// dependency is the resolution that first picked a package for another's sake. Once it is installed, all that
// OLM sees is the Subscription that it generated, so that resolution has to be played again.
type dependency struct {
	resolutionV0
	chosen olmv0.Verdict
	// source is the catalog that it really came from.
	source string
}

func (r resolutionV0) asDependency(pkg string) (dependency, bool) {
	sub, ok := find(r.Subscriptions, func(s *v1alpha1.Subscription) bool { return cluster.RequestedPackage(s) == pkg && isGenerated(s) })
	if !ok {
		return dependency{}, false
	}
	problem := withoutCSV(r.Problem, sub.Status.InstalledCSV)
	// Dropping the other Subscriptions keeps their CSVs from upgrading, so the requirer found is the installed bundle.
	problem.Subscriptions = slices.DeleteFunc(slices.Clone(r.Subscriptions), func(s *v1alpha1.Subscription) bool {
		return s == sub || s.Status.InstalledCSV != ""
	})
	d, ok := pickAgain(problem, sub)
	if !ok || !d.chosen.Requirer.Installed() {
		return d, ok
	}
	// The requirer's own catalog comes first only while the requirer is still to be installed.
	requirer := d.chosen.Requirer.Name
	problem = withoutCSV(problem, requirer)
	for _, s := range r.Subscriptions {
		if s.Spec != nil && s.Status.InstalledCSV == requirer {
			fresh := object.ShallowCopy(s)
			fresh.Spec, fresh.Status = s.Spec.DeepCopy(), v1alpha1.SubscriptionStatus{}
			fresh.Spec.StartingCSV, problem.Subscriptions = requirer, append(problem.Subscriptions, fresh)
		}
	}
	if earlier, ok := pickAgain(problem, sub); ok {
		return earlier, true
	}
	return d, true
}

func pickAgain(problem olmv0.Problem, generated *v1alpha1.Subscription) (dependency, bool) {
	r := resolveV0(problem)
	chosen, ok := find(r.decision.Verdicts(generated.Spec.Package), func(v olmv0.Verdict) bool { return v.Reason == olmv0.Chosen })
	return dependency{r, chosen, generated.Spec.CatalogSource}, ok && chosen.Requirer.Name != ""
}

func (d dependency) why(installed Bundle) Cause {
	return Cause{Kind: Required, Bundle: installed, By: d.bundle(d.chosen.Requirer), ByNeeds: need(d.chosen.Requirement)}
}

// whyNot is nil if the resolution goes another way today, and so says nothing about what happened.
func (d dependency) whyNot(goal olmv0.Ref) []Cause {
	verdicts := d.decision.Verdicts(goal.Package)
	if d.chosen.Catalog.Name != d.source {
		if kind, _ := d.preference(olmv0.LostOnCatalogName); kind == LostByChance {
			return []Cause{{Kind: kind, Bundle: d.bundle(goal), By: Bundle{Package: goal.Package, Catalog: d.source}}}
		}
		return nil
	}
	if v, ok := find(verdicts, func(v olmv0.Verdict) bool { return v.Ref == goal }); ok && v.Reason != olmv0.Chosen {
		return d.causesOf(v)
	}
	return nil
}

func withoutCSV(problem olmv0.Problem, name string) olmv0.Problem {
	problem.CSVs = slices.DeleteFunc(slices.Clone(problem.CSVs), func(csv *v1alpha1.ClusterServiceVersion) bool { return csv.Name == name })
	return problem
}

func isGenerated(sub *v1alpha1.Subscription) bool {
	return metav1.HasAnnotation(sub.ObjectMeta, "olm.generated-by")
}
