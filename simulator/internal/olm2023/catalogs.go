package olm2023

import (
	"errors"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	resolver "github.com/olmspec/olmspec/resolver/olm2023"
	"github.com/olmspec/olmspec/simulator/internal/store"
	"github.com/olmspec/olmspec/simulator/internal/world"
)

// catalogShelf holds the content behind the CatalogSources, which also stand for October's Catalogs, and plays the
// registry that bundle images are pulled from.
type catalogShelf struct {
	world   *world.World
	profile resolver.Profile
	content map[types.UID]resolver.Catalog
	// published is every catalog so far, oldest first. Images outlive the catalog that listed them.
	published []resolver.Catalog
	// resolvedFrom names the catalog that an image was last selected from, since several may list it.
	resolvedFrom map[string]string
}

func (s *catalogShelf) publish(source cluster.Source) error {
	if source.Unavailable || source.Reach == cluster.RefreshFails {
		return errors.New("the 2023 API has no availability mode, and its failed refreshes are not simulated")
	}
	err := s.world.Server.Write(&v1alpha1.CatalogSource{
		ObjectMeta: metav1.ObjectMeta{Namespace: source.Namespace, Name: source.Name, Labels: source.Labels},
		Spec:       v1alpha1.CatalogSourceSpec{SourceType: v1alpha1.SourceTypeGrpc, Priority: source.Priority},
	})
	if err != nil {
		return err
	}
	uid := s.world.Store.Find(source.Ref(s.world.API)).GetUID()
	catalog := resolver.Catalog{Namespace: source.Namespace, Name: source.Name, Content: source.Content}
	s.published = append(s.published, catalog)
	switch {
	case source.Reach == cluster.Unreachable:
		delete(s.content, uid)
	case s.profile == resolver.October || source.Content.ValidateModel() == nil:
		// In April opm refuses to serve an invalid catalog, and what it served before stays cached.
		s.content[uid] = catalog
	}
	return nil
}

// revision grows with every change to a catalog, including those to content, which no object shows.
func (s *catalogShelf) revision() int {
	return len(s.published) + s.world.Store.RevisionOf(object.CatalogSource)
}

// served lists the catalogs that can be read. The others are left out without a word.
func (s *catalogShelf) served() []resolver.Catalog {
	var served []resolver.Catalog
	for _, source := range store.List[*v1alpha1.CatalogSource](s.world.Store, "") {
		if catalog, ok := s.content[source.UID]; ok {
			served = append(served, catalog)
		}
	}
	return served
}

// pull finds the bundle with an image, as it was last published.
func (s *catalogShelf) pull(image string) (resolver.Selection, bool) {
	var found resolver.Selection
	for _, catalog := range slices.Backward(s.published) {
		for _, pkg := range catalog.Content.Packages() {
			for _, bundle := range pkg.Bundles {
				if bundle.Image != image || image == "" {
					continue
				}
				found = resolver.Selection{Catalog: catalog.Name, Bundle: bundle}
				if from, resolved := s.resolvedFrom[image]; !resolved || from == catalog.Name {
					return found, true
				}
			}
		}
	}
	return found, found.Bundle != nil
}
