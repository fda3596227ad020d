package starter

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// packagesByDefault keeps a first feature readable when the catalog is a large one.
const packagesByDefault = 10

// linesOfWhy is how much of an explanation a note has.
const linesOfWhy = 3

var catalogFeature = filepath.Join(featuresDir, "catalog.feature")

// ForCatalog is a feature about the named packages of a catalog, or its first few. Each of its scenarios has passed
// under the APIs of its tags, and its notes say what was left out.
func ForCatalog(ctx context.Context, from source.Opened, packages []string, apis []cluster.API, on platform.Platform) (File, error) {
	catalog, path := from.Content, from.Place
	if err := catalog.ValidateModel(); err != nil {
		return File{}, err
	}
	chosen, err := choose(catalog, packages)
	if err != nil {
		return File{}, err
	}
	relative, err := fromFeatures(path)
	if err != nil {
		return File{}, err
	}
	first := slices.Min(apis)
	var topics [][]draft
	for _, pkg := range chosen {
		for _, drafts := range draftsFor(pkg) {
			topics = append(topics, slices.DeleteFunc(drafts, func(d draft) bool { return first == cluster.V1 && !d.portable }))
		}
	}
	results, err := try(ctx, first, featureText(on, from.Source, relative, slices.Concat(topics...)))
	if err != nil {
		return File{}, err
	}
	kept, notes := keep(topics, results)
	if len(kept) == 0 {
		return File{}, fmt.Errorf("%s: no package that was tried can be installed, so there is no scenario to write\n%s", path, strings.Join(notes, "\n"))
	}
	if others := len(catalog.Packages()) - len(chosen); len(packages) == 0 && others > 0 {
		notes = append(notes, fmt.Sprintf("Not tried: %s. --package names those to write about.", english.Count(others, "further package")))
	}
	if results, err = try(ctx, cluster.V1, featureText(on, from.Source, relative, kept)); err != nil {
		return File{}, err
	}
	for i := range kept {
		kept[i].onV0 = first == cluster.V0
		kept[i].onV1 = kept[i].portable && results[i].Status == reports.Passed && slices.Contains(apis, cluster.V1)
		if kept[i].onV1 {
			kept[i].heed(results[i])
		}
	}
	return File{Path: catalogFeature, Text: featureText(on, from.Source, relative, kept), Notes: notes}, nil
}

// keep takes each topic's first draft that passed. Where that is not what a user would hope for, a note says why.
func keep(topics [][]draft, results []reports.Scenario) (kept []draft, notes []string) {
	for _, drafts := range topics {
		own := results[:len(drafts)]
		results = results[len(drafts):]
		i := slices.IndexFunc(own, func(result reports.Scenario) bool { return result.Status == reports.Passed })
		if i >= 0 {
			drafts[i].heed(own[i])
			kept = append(kept, drafts[i])
		}
		if failure := own[0].Failure; failure != nil && (i < 0 || drafts[i].name != drafts[0].name) {
			why := slices.Concat(failure.Explanation, []string{failure.Message})
			name := strings.TrimSuffix(drafts[0].name+", "+own[0].Example, ", ")
			notes = append(notes, fmt.Sprintf("Left out, because it fails: %s.\n  %s", name, strings.Join(why[:min(len(why), linesOfWhy)], "\n  ")))
		}
	}
	return kept, notes
}

func choose(catalog *catalogs.Catalog, names []string) ([]*catalogs.Package, error) {
	all := catalog.Packages()
	if len(names) == 0 {
		return all[:min(len(all), packagesByDefault)], nil
	}
	var chosen []*catalogs.Package
	for _, name := range names {
		if catalog.Package(name) == nil {
			return nil, suggest.Unknown("package", name, catalog.PackageNames())
		}
		chosen = append(chosen, catalog.Package(name))
	}
	return chosen, nil
}

// fromFeatures returns a path as a step in the features folder has to write it.
func fromFeatures(path string) (string, error) {
	if !source.IsPath(path) {
		return path, nil
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	from, err := filepath.Abs(featuresDir)
	if err != nil {
		return "", err
	}
	if path, err = filepath.Rel(from, absolute); err != nil {
		path = absolute // It is on another drive.
	}
	if strings.ContainsAny(path, "\"\n") {
		return "", errors.New("a step cannot name a path with a quote or a line break in it")
	}
	return filepath.ToSlash(path), nil
}

func featureText(on platform.Platform, from source.Source, catalogPath string, drafts []draft) string {
	scenarios := []*scenariotext.Scenario{{Background: true}}
	scenarios[0].Comment("A scenario with no tag runs on OLM v0 alone. Those that also passed on OLM v1 have both tags.")
	scenarios[0].Platform(on, nil)
	scenarios[0].Given(phrase.CatalogFrom.With(from.Name, catalogPath, string(from.Mode)))
	for _, d := range drafts {
		scenarios = append(scenarios, d.scenario())
	}
	return scenariotext.Feature("Installs and upgrades from the catalog", scenarios...)
}

// try runs a feature as if it were in its place. A scenario that starts at every version has one result: its first
// that is no pass, if there is one, with the warnings of all.
func try(ctx context.Context, api cluster.API, feature string) ([]reports.Scenario, error) {
	results, err := runner.Run(ctx, runner.Options{Paths: []string{catalogFeature}, Overlay: usertext.Overlay{catalogFeature: []byte(feature)}, OLM: string(api)})
	if err != nil {
		return nil, err
	}
	var each []reports.Scenario
	for _, starts := range grouping.By(results.Scenarios, func(s reports.Scenario) int { return s.Line }) {
		one := starts[max(0, slices.IndexFunc(starts, func(s reports.Scenario) bool { return s.Status != reports.Passed }))]
		for _, start := range starts {
			one.Warnings = slices.Concat(one.Warnings, start.Warnings)
		}
		each = append(each, one)
	}
	return each, nil
}
