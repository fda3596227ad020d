package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository"
	"github.com/olmspec/olmspec/internal/survey"
)

// catalogName is the name of every catalog in OLM's messages.
const catalogName = "catalog"

// surveyed is a pair with the results of its sides. old is empty where there is no base.
type surveyed struct {
	pair
	result, old *survey.Result
}

// survey adds what goes wrong in the package's installs and upgrades.
func (p *packageCheck) survey(ctx context.Context, pairs []pair) error {
	done, err := p.surveyPairs(ctx, pairs, true)
	if err == nil && slices.ContainsFunc(done, p.acceptsFailedUpgrade) {
		done, err = p.surveyPairs(ctx, pairs, false)
	}
	if err != nil {
		return err
	}
	for _, s := range done {
		p.addSurveyed(s)
	}
	p.addMissing(done)
	p.sayNeverRan(done)
	return nil
}

// acceptsFailedUpgrade is true if an exception or a baseline accepts a start that stood in for older ones, which it may not accept.
func (p *packageCheck) acceptsFailedUpgrade(s surveyed) bool {
	var l ledger
	for _, f := range s.result.Findings {
		if f.Kind == survey.UpgradeFails && s.like != nil {
			p.admits(&l, s.sighting(p.pkg, f), s.isOld(f))
		}
	}
	return len(l.excepted)+len(l.inBaseline) > 0
}

func (s surveyed) isOld(f *survey.Finding) bool {
	return slices.ContainsFunc(s.old.Findings, func(old *survey.Finding) bool { return old.Identity == f.Identity })
}

// surveyPairs takes both sides of each pair in one go, so that they share the work. If it is narrow, it simulates only
// the starts that the change can reach.
func (p *packageCheck) surveyPairs(ctx context.Context, pairs []pair, narrow bool) ([]surveyed, error) {
	var worlds []*survey.World
	bases := map[*repository.World]int{}
	for _, each := range pairs {
		worlds = append(worlds, each.changedWorld(p.pkg))
	}
	for i, each := range pairs {
		if each.like == nil {
			continue
		}
		if _, listed := bases[each.like]; !listed {
			bases[each.like], worlds = len(worlds), append(worlds, worldOf(each.like, each.like.Released))
		}
		if narrow {
			worlds[i].Base = worlds[bases[each.like]]
		}
	}
	results, err := survey.Run(ctx, survey.Options{Worlds: worlds, Packages: []string{p.pkg}, APIs: p.apis, Switches: p.switches, Deep: true})
	if err != nil {
		return nil, err
	}
	var done []surveyed
	for i, each := range pairs {
		s := surveyed{each, results[i], new(survey.Result)}
		if each.like != nil {
			s.old = results[bases[each.like]]
		}
		done = append(done, s)
	}
	return done, nil
}

func worldOf(w *repository.World, previous *catalogs.Catalog) *survey.World {
	if previous != nil && slices.Equal(previous.Packages(), w.Catalog.Packages()) {
		previous = nil
	}
	world := &survey.World{Platform: w.Platform, Catalogs: []survey.Catalog{{Name: catalogName, Content: w.Catalog, Previous: previous}}, Assume: true}
	if w.Before != nil {
		world.Older = &survey.World{Platform: w.Before.Platform, Catalogs: []survey.Catalog{{Name: catalogName, Content: w.Before.Catalog}}}
	}
	return world
}

// changedWorld has what the base offered as its previous edition, since any of that may be installed.
func (p pair) changedWorld(pkg string) *survey.World {
	if p.now == nil {
		gone := survey.Catalog{Name: catalogName, Content: p.base.Catalog.Without(pkg), Previous: p.base.Catalog}
		return &survey.World{Platform: p.base.Platform, Catalogs: []survey.Catalog{gone}, Assume: true}
	}
	world := worldOf(p.now, cmp.Or(p.base, p.now).Released)
	world.Mend, world.CanEdit = true, p.now.CanEdit
	return world
}

func (p *packageCheck) addSurveyed(s surveyed) {
	addTally(&p.installs, s.result.Installs)
	addTally(&p.upgrades, s.result.Upgrades)
	p.switched = append(p.switched, s.result.Switched...)
	for _, doubt := range s.result.Doubts {
		p.leaveOut(about(doubt.Package, doubt.Text))
	}
	var news []*survey.Finding
	for _, f := range s.result.Findings {
		// The faults of a dependency are told under its own name.
		if f.Package != p.pkg && f.Package != "" || p.isOnlyALine(s, f) {
			continue
		}
		if p.admits(&p.ledger, s.sighting(p.pkg, f), s.isOld(f)) {
			news = append(news, f)
		}
	}
	for _, cause := range survey.Causes(news) {
		p.findings = append(p.findings, p.describe(s, cause))
	}
	if p.Features != "" {
		p.surveyed = append(p.surveyed, slices.DeleteFunc(news, p.hasScenario)...)
	}
}

// hasScenario says that another platform gave the same finding.
func (p *packageCheck) hasScenario(f *survey.Finding) bool {
	return slices.ContainsFunc(p.surveyed, func(other *survey.Finding) bool { return other.Identity == f.Identity })
}

func (s surveyed) sighting(pkg string, f *survey.Finding) sighting {
	seen := sighting{
		identity: identity{Kind: string(f.Kind), OLM: f.OLM, Package: pkg, Channel: f.Channel, From: f.From, Bundle: f.Bundle, Fault: f.Fault},
		platform: s.world().Platform, version: f.Version, cause: f.Cause,
	}
	if head := headOf(s.world().Catalog.Package(pkg), f.Channel); f.Bundle == "" && head != nil {
		seen.version = head.Version
	}
	switch f.Kind {
	case survey.UpgradeFails:
		seen.cause = f.Culprit.Bundle + " " + f.Culprit.Kind + " " + f.Culprit.Name + " " + f.Culprit.Field
	case survey.Stranded, survey.InstallsBelowHead:
		seen.cause += " in " + f.Channel
	}
	return seen
}

func neverRan(f *survey.Finding) bool { return f.NeverRan }

// isOnlyALine is true of the finding of a package that never ran on OLM v1, unless it is expected to and that is news.
func (p *packageCheck) isOnlyALine(s surveyed, f *survey.Finding) bool {
	return f.NeverRan && (!slices.Contains(p.gated, cluster.V1) || slices.ContainsFunc(s.old.Findings, neverRan))
}

// sayNeverRan gives such a package one line, with the cause on its latest platform.
func (p *packageCheck) sayNeverRan(results []surveyed) {
	var platforms []platform.Platform
	var latest *survey.Finding
	for _, s := range results {
		if i := slices.IndexFunc(s.result.Findings, neverRan); i >= 0 && p.isOnlyALine(s, s.result.Findings[i]) {
			platforms, latest = append(platforms, s.world().Platform), s.result.Findings[i]
		}
	}
	if latest != nil {
		p.leaveOut(about(p.pkg, "OLM v1 on "+spanOf(platforms)+", where it does not run. "+append(slices.Clip(latest.Why), latest.Headline)[0]))
	}
}
