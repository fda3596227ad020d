package walk

import (
	"cmp"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/problem"
	"github.com/olmspec/olmspec/resolver/olmv1"
)

// ProblemV1 is what OLM v1's resolver sees in a state. The extension names its channel and selects no catalog.
func (o OLM) ProblemV1(state State) olmv1.Problem {
	extension := state.Followed()
	p := problem.V1(ocv1.CatalogFilter{PackageName: extension.Package, Channels: []string{extension.Channel}}, nil, o.Catalogs)
	if extension.Start != nil {
		p.Request.Version = extension.Start.Version
	}
	if extension.Bundle != nil {
		p.Installed = &ocv1.BundleMetadata{Name: extension.Bundle.Name, Version: extension.Bundle.Version}
	}
	return p
}

func (o OLM) resolveV1(from State, chooser *chance.Chooser) (State, error) {
	problem := o.ProblemV1(from)
	problem.Chooser = chooser
	decision, err := olmv1.Resolve(problem)
	if err != nil {
		return nil, err
	}
	extension := from.Followed()
	if extension.Bundle != nil && extension.Bundle.Name == decision.Bundle.Name && extension.Bundle.Version == decision.Bundle.Version {
		return from, nil
	}
	// A pin always gives the newest release of a version, but a cluster may have installed an earlier one, so the start wins.
	extension.Start, extension.Bundle = nil, cmp.Or(extension.Start, decision.Bundle)
	return State{extension}, nil
}
