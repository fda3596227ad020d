// Package asfound writes a scene as a scenario that starts from its objects as they were found.
package asfound

import (
	"fmt"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/importer/internal/scene"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

// Write adds the Given steps to a scenario, and returns the text of the file of objects that they name.
func Write(scenario *scenariotext.Scenario, s *scene.Scene, objectsFile string) (string, error) {
	p := places{s}
	sources := scenariotext.Cut(s.Sources, packagesOf(s)...)
	for i := range sources {
		sources[i].Name = p.catalog(sources[i].Namespace, sources[i].Name)
	}
	for _, source := range sources {
		if source.Content == nil {
			scenario.Comment(fmt.Sprintf("The content of catalog %q is not known. Its empty table is never read; fill it in before you bring it back.", source.Name))
		}
	}
	scenario.Platform(s.Platform, s.Gates)
	scenario.Catalogs(sources...)
	for _, source := range sources {
		if source.Namespace != s.CatalogNamespace {
			scenario.And(phrase.Local.With(source.Name))
		}
		for _, failed := range s.NeverReady() {
			if source.Content != nil && source.Content.Package(failed.Package) != nil && source.Content.Package(failed.Package).BundleAt(failed.Version) != nil {
				scenario.And(phrase.NeverReady.With(failed.Package, failed.Version, source.Name))
			}
		}
	}
	if s.API == cluster.V0 && len(object.Those[*operatorsv1.OperatorGroup](s.Objects)) == 0 {
		scenario.And(phrase.DeleteOperatorGroup)
	}
	scenario.When(phrase.FindsObjectsIn.With(objectsFile))
	return p.manifests(s.Objects)
}

// packagesOf names all that is asked for or installed.
func packagesOf(s *scene.Scene) []string {
	packages := s.Requested(s.Namespace)
	for _, obj := range s.Objects {
		if bundle, installed := cluster.InstalledBy(obj); installed && !slices.Contains(packages, bundle.Package) {
			packages = append(packages, bundle.Package)
		}
	}
	return packages
}
