package olmv0

import (
	"cmp"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// installs turns the picks into what OLM does about them.
// Upstream: pkg/controller/registry/resolver/step_resolver.go, ResolveSteps.
func (r *resolution) installs(picks []solve.Var) ([]Install, error) {
	var installs []Install
	for _, v := range picks {
		n := r.nodes[v]
		if n.request != nil || n.installed() {
			continue
		}
		if err := n.traceable(); err != nil {
			return nil, err
		}
		install := Install{Bundle: n.entry.Bundle, Catalog: n.source.key(), Channel: n.entry.Channel, Replaces: n.replaces}
		if install.Subscriptions = r.subscriptionsTo(n); len(install.Subscriptions) == 0 {
			install.Generated = r.generatedSubscription(n)
		} else if !takeOver(install, installs) && r.upToDate(install) {
			continue
		}
		var err error
		if install.Properties, err = n.entry.Annotation(); err != nil {
			return nil, err
		}
		installs = append(installs, install)
	}
	slices.SortFunc(installs, func(a, b Install) int {
		return cmp.Or(strings.Compare(a.Bundle.Name, b.Bundle.Name), strings.Compare(a.Catalog.String(), b.Catalog.String()), strings.Compare(a.Channel, b.Channel))
	})
	return installs, nil
}

func (r *resolution) subscriptionsTo(n *node) []*v1alpha1.Subscription {
	var matches []*v1alpha1.Subscription
	for _, s := range r.Subscriptions {
		if spec := specOf(s); spec.Package == n.entry.Package && allowsChannel(spec, n.entry.Channel) && allowsCatalog(spec, n.source) {
			matches = append(matches, s)
		}
	}
	return matches
}

// takeOver takes an install's Subscriptions from the earlier installs of other bundles, and reports whether there
// were any. Only upstream's faulty backtracking picks two bundles for one Subscription.
func takeOver(install Install, earlier []Install) (took bool) {
	for i, other := range earlier {
		if other.Bundle.Package == install.Bundle.Package && other.Bundle.Name != install.Bundle.Name {
			earlier[i].Subscriptions = slices.DeleteFunc(other.Subscriptions, func(s *v1alpha1.Subscription) bool {
				return slices.Contains(install.Subscriptions, s)
			})
			took = took || len(earlier[i].Subscriptions) < len(other.Subscriptions)
		}
	}
	return took
}

// Upstream: pkg/controller/registry/resolver/step_resolver.go, hasExistingCurrentCSV.
func (r *resolution) upToDate(install Install) bool {
	name := install.Bundle.Name
	return !slices.ContainsFunc(install.Subscriptions, func(s *v1alpha1.Subscription) bool { return s.Status.CurrentCSV != name }) &&
		slices.ContainsFunc(r.CSVs, func(csv *v1alpha1.ClusterServiceVersion) bool { return csv.Name == name })
}

// Upstream: pkg/controller/registry/resolver/steps.go, NewSubscriptionStepResource.
func (r *resolution) generatedSubscription(n *node) *v1alpha1.Subscription {
	return &v1alpha1.Subscription{
		TypeMeta: metav1.TypeMeta{APIVersion: v1alpha1.SchemeGroupVersion.String(), Kind: v1alpha1.SubscriptionKind},
		ObjectMeta: metav1.ObjectMeta{
			Namespace: r.Namespace,
			Name:      strings.Join([]string{n.entry.Package, n.entry.Channel, n.source.Name, n.source.Namespace}, "-"),
		},
		Spec: &v1alpha1.SubscriptionSpec{
			CatalogSource:          n.source.Name,
			CatalogSourceNamespace: n.source.Namespace,
			Package:                n.entry.Package,
			Channel:                n.entry.Channel,
			StartingCSV:            n.entry.Name,
			InstallPlanApproval:    v1alpha1.ApprovalAutomatic,
		},
	}
}
