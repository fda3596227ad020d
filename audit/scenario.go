package audit

import (
	"cmp"
	"errors"
	"strings"

	"github.com/olmspec/olmspec/audit/internal/walk"
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// featureOf writes a scenario that asserts what OLM does today, so it passes for as long as the finding holds.
func (s *scope) featureOf(f *finding) (string, error) {
	scenario := &scenariotext.Scenario{Name: f.way() + ": " + startsOf([]*finding{f})[0], Tags: []string{"@olm:" + string(s.now.API)}}
	scenario.Comment(f.explanation...)
	var err error
	switch {
	case f.Kind == ambiguousProvider:
		err = s.showProviders(scenario, f)
	case f.start.previous || f.From != "":
		err = s.installThenChange(scenario, f)
		assertTrip(scenario, f)
	default:
		scenario.Catalogs(s.reachedFrom(f.Package)...)
		s.follow(scenario.When, f, f.Channel)
		assertTrip(scenario, f)
	}
	return scenariotext.Feature(f.Package+", "+string(f.Kind)+": "+f.headline, scenario), err
}

func (s *scope) reachedFrom(packages ...string) []cluster.Source {
	return scenariotext.Cut(s.now.Catalogs, packages...)
}

// follow adds the step that asks for the finding's package.
func (s *scope) follow(step func(string), f *finding, channel string) {
	var catalog, start string
	if s.now.API == cluster.V0 && len(s.catalogs) > 1 {
		catalog = f.Catalog
	}
	if f.start.bundle != nil {
		start = f.start.bundle.Version
	}
	if f.Kind == ambiguousProvider {
		step(phrase.Subscribe.With(f.Package, channel, catalog, start, true))
	} else {
		step(phrase.Follow.With(f.Package, channel, catalog, start))
	}
}

// installThenChange starts from catalogs that hold only what is installed, so that nothing upgrades too early.
func (s *scope) installThenChange(scenario *scenariotext.Scenario, f *finding) error {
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
	for _, catalog := range s.catalogs {
		content, err := scenariotext.CatalogOf(before[catalog.Name])
		if err != nil {
			return err
		}
		sources = append(sources, cluster.Source{Name: catalog.Name, Content: content})
		contents = append(contents, content, catalog.Content)
	}
	scenario.Catalogs(sources...)
	s.follow(scenario.And, f, cmp.Or(f.From, f.Channel))
	if f.From != "" {
		scenario.When(phrase.SwitchChannel.With(f.Package, f.Channel))
	}
	// An installed bundle keeps its requirements, even if the new catalog has pruned it.
	for _, source := range s.reachedFrom(olmv0.Reach(contents, packages...)...) {
		scenario.ReplaceCatalog(source.Name, source.Content)
	}
	return nil
}

func assertTrip(scenario *scenariotext.Scenario, f *finding) {
	if f.Kind == loop {
		cycle := cycleOf(f.trip)
		scenario.Then(phrase.LoopsThrough.With(cycle[0].Package, strings.Join(versionsOf(cycle), ", ")))
		return
	}
	if path := f.path(); len(path) > 0 {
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
func (s *scope) showProviders(scenario *scenariotext.Scenario, f *finding) error {
	hops, err := s.now.Hops(walk.State{{Catalog: f.Catalog, Package: f.Package, Channel: f.Channel, Start: f.start.bundle}})
	if err != nil {
		return err
	}
	scenario.Catalogs(s.reachedFrom(f.Package)...)
	s.follow(scenario.When, f, f.Channel)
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
