package starter

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// packagesByDefault keeps a first feature readable when the catalog is a large one.
const packagesByDefault = 10

// ForCatalog is a feature about the named packages of a catalog, or its first few. Each of its scenarios has passed.
func ForCatalog(ctx context.Context, from source.Opened, packages []string) (File, error) {
	catalog, path := from.Content, from.Place
	if err := catalog.Validate(); err != nil {
		return File{}, err
	}
	chosen, err := choose(catalog, packages)
	if err != nil {
		return File{}, err
	}
	absolute, relative, err := pathsTo(path)
	if err != nil {
		return File{}, err
	}
	var topics [][]draft
	for _, pkg := range chosen {
		topics = append(topics, draftsFor(pkg)...)
	}
	passed, err := try(ctx, cluster.V0, featureText(from.Source, absolute, slices.Concat(topics...)))
	if err != nil {
		return File{}, err
	}
	var kept []draft
	for _, drafts := range topics {
		if i := slices.Index(passed[:len(drafts)], true); i >= 0 {
			kept = append(kept, drafts[i])
		}
		passed = passed[len(drafts):]
	}
	if len(kept) == 0 {
		return File{}, fmt.Errorf("%s: no package that was tried comes to rest when it is installed", path)
	}
	if passed, err = try(ctx, cluster.V1, featureText(from.Source, absolute, kept)); err != nil {
		return File{}, err
	}
	for i := range kept {
		kept[i].onV1 = kept[i].portable && passed[i]
	}
	return File{filepath.Join(featuresDir, "catalog.feature"), featureText(from.Source, relative, kept)}, nil
}

func choose(catalog *catalogs.Catalog, names []string) ([]*catalogs.Package, error) {
	all := catalog.Packages()
	if len(names) == 0 {
		return all[:min(len(all), packagesByDefault)], nil
	}
	var known []string
	for _, pkg := range all {
		known = append(known, pkg.Name)
	}
	var chosen []*catalogs.Package
	for _, name := range names {
		if catalog.Package(name) == nil {
			return nil, suggest.Unknown("package", name, known)
		}
		chosen = append(chosen, catalog.Package(name))
	}
	return chosen, nil
}

// pathsTo returns the catalog's path, and the same as seen from the features folder.
func pathsTo(path string) (absolute, relative string, err error) {
	if !source.IsPath(path) {
		return path, path, nil
	}
	if absolute, err = filepath.Abs(path); err != nil {
		return "", "", err
	}
	if strings.ContainsAny(absolute, "\"\n") {
		return "", "", errors.New("a step cannot name a path with a quote or a line break in it")
	}
	from, err := filepath.Abs(featuresDir)
	if err != nil {
		return "", "", err
	}
	if relative, err = filepath.Rel(from, absolute); err != nil {
		// It is on another drive.
		relative = absolute
	}
	return absolute, relative, nil
}

func featureText(from source.Source, catalogPath string, drafts []draft) string {
	var text strings.Builder
	text.WriteString("Feature: Installs and upgrades from the catalog\n\n  # A scenario with no tag runs on OLM v0 alone. Those that also passed on OLM v1 have both tags.\n")
	fmt.Fprintf(&text, "\n  Background:\n    Given a catalog %q from \"%s\"%s\n", from.Name, filepath.ToSlash(catalogPath), strings.TrimSuffix(fmt.Sprintf(" in mode %q", from.Mode), ` in mode ""`))
	for _, d := range drafts {
		if d.onV1 {
			text.WriteString("\n  @olm:v0 @olm:v1")
		}
		fmt.Fprintf(&text, "\n  Scenario: %s\n    %s\n", d.name, strings.Join(d.steps, "\n    "))
	}
	return text.String()
}

// try runs a feature, and says which of its scenarios passed.
func try(ctx context.Context, api cluster.API, feature string) ([]bool, error) {
	dir, err := os.MkdirTemp("", "olmspec-init-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "drafts.feature"), []byte(feature), 0o600); err != nil {
		return nil, err
	}
	results, err := runner.Run(ctx, runner.Options{Paths: []string{dir}, OLM: string(api)})
	if err != nil {
		return nil, err
	}
	passed := make([]bool, len(results.Scenarios))
	for i, scenario := range results.Scenarios {
		passed[i] = scenario.Status == reports.Passed
	}
	return passed, nil
}
