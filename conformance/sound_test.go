package conformance

import (
	"slices"
	"sync"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

var inspector = sync.OnceValue(oracle.New)

// breaksConstraints reports whether an outcome is no solution, for a problem that has one. Upstream is the judge: it
// gets the resulting namespace and nothing to upgrade to, so it has to find every constraint met as things stand.
func breaksConstraints(p olmv0.Problem, outcome oracle.Outcome) bool {
	if outcome.Failure != "" {
		return true
	}
	for i, install := range outcome.Installs {
		if i > 0 && install.Name == outcome.Installs[i-1].Name {
			return true // A namespace cannot show one bundle chosen twice.
		}
	}
	if p.FailForward { // These were left out of the problem, and go when their successor does.
		p.CSVs = slices.DeleteFunc(slices.Clone(p.CSVs), func(csv *v1alpha1.ClusterServiceVersion) bool {
			return csv.Status.Phase == v1alpha1.CSVPhaseReplacing
		})
	}
	p = outcome.Apply(p)
	var placeholders []catalogs.Row
	for i, s := range p.Subscriptions {
		s = s.DeepCopy()
		s.Spec.CatalogSource, s.Spec.CatalogSourceNamespace, s.Spec.Channel, s.Spec.StartingCSV = "placeholders", p.Namespace, "", ""
		p.Subscriptions[i], placeholders = s, append(placeholders, catalogs.Row{Package: s.Spec.Package, Version: "0.0.1"})
	}
	content, err := catalogs.FromRows(placeholders)
	if err != nil {
		panic(err)
	}
	inspector().Publish([]olmv0.Catalog{{Name: "placeholders", Namespace: p.Namespace, Content: content}}, nil)
	result := inspector().Resolve(p)
	return result.Failure != "" || len(result.Installs) > 0
}
