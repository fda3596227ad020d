package survey

import (
	"cmp"
	"errors"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/survey/internal/walk"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// featureOf writes a scenario that asserts what OLM does today, so it passes for as long as the finding holds. It
// returns the files by their paths: the feature, and any catalogs that it loads.
func (v *view) featureOf(f *Finding, name string) (map[string]string, error) {
	scenario := &scenariotext.Scenario{Name: f.way() + ": " + startsOf([]*Finding{f})[0], Tags: []string{"@olm:" + string(v.now.API)}}
	scenario.Comment(f.Why...)
	files := map[string]string{}
	var err error
	switch {
	case f.failure != nil:
		scenario.Name = f.Headline
		files, err = replayFailure(scenario, f.failure, name)
	case f.Kind == AmbiguousProvider:
		err = v.showProviders(scenario, f)
	case !f.start.plain():
		err = v.installThenChange(scenario, f)
		assertTrip(scenario, f)
	default:
		scenario.Catalogs(v.reachedFrom(f.Package)...)
		v.follow(scenario.When, f, f.Channel)
		assertTrip(scenario, f)
	}
	if err != nil {
		return nil, err
	}
	files[name+featureExtension] = scenariotext.Feature(f.Package+", "+string(f.Kind)+": "+f.Headline, scenario)
	return files, nil
}

func (v *view) reachedFrom(packages ...string) []cluster.Source {
	return scenariotext.Cut(v.now.Catalogs, packages...)
}

// follow adds the step that asks for the finding's package.
func (v *view) follow(step func(string), f *Finding, channel string) {
	var catalog, start string
	if v.now.API == cluster.V0 && len(v.now.Catalogs) > 1 {
		catalog = f.Catalog
	}
	if f.start.bundle != nil {
		start = f.start.bundle.Version
	}
	if f.Kind == AmbiguousProvider {
		step(phrase.Subscribe.With(f.Package, channel, catalog, start, true))
	} else {
		step(phrase.Follow.With(f.Package, channel, catalog, start))
	}
}

// installThenChange starts from catalogs that hold only what is installed, so that nothing upgrades too early.
func (v *view) installThenChange(scenario *scenariotext.Scenario, f *Finding) error {
	before, packages := map[string][]*catalogs.Package{}, []string{}
	for i, operator := range f.trip.States[0] {
		if i == 0 {
			operator.Channel = cmp.Or(f.From, f.Channel)
		}
		before[operator.Catalog] = append(before[operator.Catalog], &catalogs.Package{
			Name: operator.Package, DefaultChannel: operator.Channel, Bundles: []*catalogs.Bundle{operator.Bundle},
			Channels: []*catalogs.Channel{{Name: operator.Channel, Entries: []catalogs.Entry{{Name: operator.Bundle.Name}}}},
		})
		packages = append(packages, operator.Package)
	}
	var sources []cluster.Source
	var contents []*catalogs.Catalog
	for _, catalog := range v.now.Catalogs {
		content, err := scenariotext.CatalogOf(before[catalog.Name])
		if err != nil {
			return err
		}
		sources = append(sources, cluster.Source{Name: catalog.Name, Content: content})
		contents = append(contents, content, catalog.Content)
	}
	scenario.Catalogs(sources...)
	v.follow(scenario.And, f, cmp.Or(f.From, f.Channel))
	if f.From != "" {
		scenario.When(phrase.SwitchChannel.With(f.Package, f.Channel))
	}
	// An installed bundle keeps its requirements, even if the new catalog has pruned it.
	for _, source := range v.reachedFrom(olmv0.Reach(contents, packages...)...) {
		scenario.ReplaceCatalog(source.Name, source.Content)
	}
	return nil
}

func assertTrip(scenario *scenariotext.Scenario, f *Finding) {
	if f.Kind == Loop {
		cycle := cycleOf(f.trip)
		scenario.Then(phrase.LoopsThrough.With(cycle[0].Package, strings.Join(versionsOf(cycle), ", ")))
		return
	}
	if path := f.Path(); len(path) > 0 {
		scenario.Then(phrase.WentThrough.With(f.Package, strings.Join(versionsOf(path), ", ")))
	} else {
		scenario.Then(phrase.NothingInstalled)
	}
	assertResolution(scenario, f.trip.Err)
}

// assertResolution leaves out the parts of a message that name a namespace, since each scenario has its own.
func assertResolution(scenario *scenariotext.Scenario, err error) {
	switch ends := deadEnds(err); {
	case err == nil:
		scenario.Then(phrase.ResolutionSucceeds)
	case len(ends) > 0:
		scenario.Then(phrase.ResolutionFails.With(ends[0].String()))
	case errors.As(err, new(*olmv0.UnsatisfiableError)):
		scenario.Then(phrase.ResolutionFails.With("constraints not satisfiable"))
	default:
		scenario.Then(phrase.ResolutionFails.With(""))
		scenario.Then(phrase.MessageContainsLines)
		scenario.DocString(err.Error())
	}
}

// showProviders asserts the first plan, which shows the provider that wins today.
func (v *view) showProviders(scenario *scenariotext.Scenario, f *Finding) error {
	hops, err := v.now.Hops(walk.State{{Catalog: f.Catalog, Package: f.Package, Channel: f.Channel, Start: f.start.bundle}})
	if err != nil {
		return err
	}
	scenario.Catalogs(v.reachedFrom(f.Package)...)
	v.follow(scenario.When, f, f.Channel)
	if hops[0].Err != nil {
		assertResolution(scenario, hops[0].Err)
		return nil //nolint:nilerr // The failure is what the scenario shows.
	}
	plan := [][]string{{"package", "version"}}
	for _, operator := range hops[0].To {
		plan = append(plan, []string{operator.Package, operator.Bundle.Version})
	}
	scenario.Then(phrase.PendingPlan)
	scenario.Table(plan)
	return nil
}
