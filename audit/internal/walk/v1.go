package walk

import (
	"cmp"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/resolver/olmv1"
)

// ProblemV1 is what OLM v1's resolver sees in a state. The extension names its channel and selects no catalog.
func (o OLM) ProblemV1(state State) olmv1.Problem {
	extension := state.Followed()
	problem := olmv1.Problem{Request: ocv1.CatalogFilter{PackageName: extension.Package, Channels: []string{extension.Channel}}}
	for _, catalog := range o.Catalogs {
		problem.Catalogs = append(problem.Catalogs, olmv1.Catalog{Name: catalog.Name, Content: catalog.Content})
	}
	if extension.Start != nil {
		problem.Request.Version = extension.Start.Version
	}
	if extension.Bundle != nil {
		problem.Installed = &ocv1.BundleMetadata{Name: extension.Bundle.Name, Version: extension.Bundle.Version}
	}
	return problem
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
	// A pin cannot tell the releases of one version apart, but each was the newest once.
	extension.Start, extension.Bundle = nil, cmp.Or(extension.Start, decision.Bundle)
	return State{extension}, nil
}
