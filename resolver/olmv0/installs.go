package olmv0

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// installs turns the picks into what OLM does about them.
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
		for _, s := range r.Subscriptions {
			if spec := specOf(s); spec.Package == n.entry.Package && allowsChannel(spec, n.entry.Channel) && allowsCatalog(spec, n.source) {
				install.Subscriptions = append(install.Subscriptions, s)
			}
		}
		if len(install.Subscriptions) == 0 {
			install.Generated = r.generatedSubscription(n)
		} else if r.upToDate(install) {
			continue
		}
		var err error
		if install.Properties, err = n.entry.Annotation(); err != nil {
			return nil, err
		}
		installs = append(installs, install)
	}
	slices.SortStableFunc(installs, func(a, b Install) int { return strings.Compare(a.Bundle.Name, b.Bundle.Name) })
	return installs, nil
}

func (r *resolution) upToDate(install Install) bool {
	name := install.Bundle.Name
	return !slices.ContainsFunc(install.Subscriptions, func(s *v1alpha1.Subscription) bool { return s.Status.CurrentCSV != name }) &&
		slices.ContainsFunc(r.CSVs, func(csv *v1alpha1.ClusterServiceVersion) bool { return csv.Name == name })
}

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

// choose settles on one of a part's outcomes. It asks only about those that a user could tell apart.
func (r *resolution) choose(part solve.Part) []solve.Var {
	if len(part.Outcomes) == 1 {
		return part.Outcomes[0]
	}
	var distinct [][]solve.Var
	var options []string
	seen := map[string]bool{}
	for _, picks := range part.Outcomes {
		if option := r.wordOutcome(picks); !seen[option] {
			seen[option] = true
			distinct, options = append(distinct, picks), append(options, option)
		}
	}
	question := "what the resolver picks in namespace " + r.Namespace
	if part.Backtracks {
		question += " after it backtracks"
	}
	return distinct[r.Chooser.ChooseOnce(question, options)]
}

func (r *resolution) wordOutcome(picks []solve.Var) string {
	installs, err := r.installs(picks)
	if err != nil {
		return "it fails with: " + err.Error()
	}
	texts := make([]string, len(installs))
	for i, install := range installs {
		texts[i] = fmt.Sprintf("%s from catalog %s", install.Bundle.Name, install.Catalog)
		if install.Replaces != "" {
			texts[i] += " replacing " + install.Replaces
		}
		if install.Generated != nil {
			texts[i] += " on channel " + install.Channel
		}
		for _, s := range install.Subscriptions {
			texts[i] += " for subscription " + s.Name
		}
	}
	return cmp.Or(strings.Join(texts, ", "), "nothing new")
}
