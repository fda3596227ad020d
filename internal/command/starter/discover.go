package starter

import (
	"context"
	"slices"

	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository"
)

// Discovery is what a folder of the repository offers to write scenarios about.
type Discovery struct {
	// Place is a catalog that a step can read, for the newest Platform. It is empty if there are only other layouts.
	Place    string
	Platform platform.Platform
}

// Discover looks for the catalog of one of the packages, or else of the first that the folder has.
func Discover(ctx context.Context, dir string, packages []string) Discovery {
	repo, err := repository.Open(ctx, dir, repository.Options{})
	if err != nil {
		return Discovery{} // A check will say why.
	}
	defer repo.Close()
	var d Discovery
	readable := []repository.Layout{repository.FileBasedCatalog, repository.BundleFolders, repository.LoneBundle}
	var chosen string
	for _, found := range repo.Found() {
		if !slices.Contains(readable, found.Layout) || len(packages) > 0 && !slices.Contains(packages, found.Package) || chosen != "" && found.Package != chosen {
			continue
		}
		var newest platform.Platform
		for _, on := range found.Platforms {
			if on.Known() {
				newest = on
			}
		}
		if chosen == "" || newest.Named() && (!d.Platform.Named() || newest.KubernetesMinor() > d.Platform.KubernetesMinor()) {
			chosen, d.Place, d.Platform = found.Package, found.Path, newest
		}
	}
	return d
}
