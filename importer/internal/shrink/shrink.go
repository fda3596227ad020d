// Package shrink cuts a failure down to a few table rows with invented names. The scenario that it writes has only
// ordinary steps, so it runs on real OLM too. Every cut is checked by running the scenario.
package shrink

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/importer/internal/rehearse"
	"github.com/olmspec/olmspec/importer/internal/scene"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

// ErrBeyondTables says that the failure rests on something that only the objects themselves can state.
var ErrBeyondTables = errors.New("no scenario of tables and ordinary steps fails in the same way")

// symptom is what makes two failures the same, besides the packages at fault.
type symptom struct {
	culprit explain.Kind
	// failure is the reason that OLM gives for a failed resolution, if it reports one.
	failure string
	// present says that some version of the package is on the cluster.
	present bool
}

func symptomOf(state explain.State, e explain.Explanation) symptom {
	s := symptom{culprit: e.Culprit().Kind}
	for _, obj := range state.Objects {
		if failure, failed := cluster.ResolutionFailure(obj); failed && cluster.RequestedPackage(obj) == e.Package {
			s.failure = failure.Reason
		}
		bundle, _ := cluster.InstalledBy(obj)
		if csv, isCSV := obj.(*v1alpha1.ClusterServiceVersion); isCSV && csv.Status.Reason != v1alpha1.CSVReasonInstallCheckFailed {
			bundle = cluster.BundleOf(csv)
		}
		s.present = s.present || bundle.Package == e.Package
	}
	return s
}

// Minimize returns the smallest scenario that it can find in which a package is stuck as an explanation of the
// scene says.
func Minimize(ctx context.Context, from *scene.Scene, e explain.Explanation) (*scenariotext.Scenario, error) {
	want := symptomOf(from.State, e)
	r := reducer{fails: func(s sketch) bool { return ctx.Err() == nil && perform(ctx, s, want) != nil }}
	// The packages that the explanation cites nearly always suffice.
	for _, packages := range [][]string{e.Packages(), slices.Concat(e.Packages(), from.Requested(from.Namespace))} {
		start := sketchOf(from, packages)
		start.stuck, start.about, start.by = e.Package, e.Culprit().Bundle.Package, e.Culprit().By.Package
		if r.best = start.renamed(); !r.fails(r.best) {
			continue
		}
		r.reduce()
		r.try(func(s *sketch) { *s = s.renamed() })
		if p := perform(ctx, r.best, want); p != nil {
			p.story.Name = strings.TrimSuffix(p.culprit.String(), ".")
			return &p.story.Scenario, rehearse.Stage{}.Conclude(ctx, &p.story.Scenario, p.ends, p.explanation)
		}
	}
	return nil, errors.Join(ctx.Err(), ErrBeyondTables)
}

type performance struct {
	story       *story
	ends        []rehearse.End
	explanation explain.Explanation
	culprit     explain.Cause
}

// perform runs a sketch's story. It returns nil unless that ends in the symptom, whichever way chance goes.
func perform(ctx context.Context, s sketch, want symptom) *performance {
	story, err := tell(s)
	if err != nil {
		return nil
	}
	ends, err := rehearse.Stage{}.Run(ctx, s.api, &story.Scenario)
	if err != nil {
		return nil
	}
	p := &performance{story: story, ends: ends}
	for _, end := range ends {
		for _, source := range story.sources {
			if source.Namespace = end.CatalogNamespace; slices.ContainsFunc(s.catalogs, func(c catalog) bool { return c.Name == source.Name && c.local }) {
				source.Namespace = end.Namespace
			}
			end.Sources = append(end.Sources, source)
		}
		p.explanation = end.Explain(explain.Question{Namespace: end.Namespace, Package: s.stuck})
		p.culprit = p.explanation.Culprit()
		requested := slices.Contains(end.Requested(end.Namespace), s.stuck)
		if !requested || !p.explanation.Stuck || symptomOf(end.State, p.explanation) != want || p.culprit.Bundle.Package != s.about || p.culprit.By.Package != s.by {
			return nil
		}
	}
	return p
}
