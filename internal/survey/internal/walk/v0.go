package walk

import (
	"cmp"
	"slices"

	"github.com/blang/semver/v4"
	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/problem"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// The namespaces that OLM's messages name.
const (
	namespace        = "operators"
	catalogNamespace = "olm"
)

// ProblemV0 is what OLM v0's resolver sees in a state. Its Subscriptions are in the state's order.
func (o OLM) ProblemV0(state State) olmv0.Problem {
	var subs []*v1alpha1.Subscription
	var csvs []*v1alpha1.ClusterServiceVersion
	for _, operator := range state {
		if subs = append(subs, operator.subscription()); operator.Bundle != nil {
			csvs = append(csvs, operator.csv())
		}
	}
	group := &operatorsv1.OperatorGroup{ObjectMeta: metav1.ObjectMeta{Namespace: namespace}}
	return problem.V0(group, subs, csvs, problem.CatalogsV0(o.Catalogs, catalogNamespace), catalogNamespace)
}

func (o OLM) resolveV0(from State, chooser *chance.Chooser) (State, error) {
	problem := o.ProblemV0(from)
	problem.Chooser = chooser
	decision, err := olmv0.Resolve(problem)
	if err != nil {
		return nil, err
	}
	to := slices.Clone(from)
	for _, install := range decision.Installs {
		for _, subscription := range install.Subscriptions {
			moved := &to[slices.Index(problem.Subscriptions, subscription)]
			moved.Start, moved.Bundle, moved.properties = nil, install.Bundle, install.Properties
		}
		if install.Generated != nil {
			to = append(to, Operator{
				Catalog: install.Catalog.Name, Package: install.Bundle.Package, Channel: install.Channel,
				Bundle: install.Bundle, generatedAs: install.Generated.Name, properties: install.Properties,
			})
		}
	}
	// Paths that bring in the same dependencies in another order meet in one state.
	slices.SortFunc(to[1:], func(a, b Operator) int { return cmp.Compare(a.generatedAs, b.generatedAs) })
	return to, nil
}

func (o Operator) subscription() *v1alpha1.Subscription {
	s := &v1alpha1.Subscription{Spec: &v1alpha1.SubscriptionSpec{
		CatalogSource: o.Catalog, CatalogSourceNamespace: catalogNamespace, Package: o.Package, Channel: o.Channel,
		InstallPlanApproval: v1alpha1.ApprovalAutomatic,
	}}
	s.Namespace, s.Name = namespace, cmp.Or(o.generatedAs, o.Package)
	if o.Start != nil {
		s.Spec.StartingCSV = o.Start.Name
	}
	if o.Bundle != nil {
		s.Status.InstalledCSV, s.Status.CurrentCSV = o.Bundle.Name, o.Bundle.Name
	}
	return s
}

func (o Operator) csv() *v1alpha1.ClusterServiceVersion {
	csv := new(v1alpha1.ClusterServiceVersion)
	csv.Namespace, csv.Name = namespace, o.Bundle.Name
	csv.Annotations = map[string]string{olmv0.PropertiesAnnotation: o.properties}
	csv.Spec.Version.Version, _ = semver.ParseTolerant(o.Bundle.Version) // Only an invalid package has one that does not parse.
	csv.Status.Phase = v1alpha1.CSVPhaseSucceeded
	return csv
}
