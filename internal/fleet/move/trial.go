package move

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/whatif"
)

// trial is the whole upgrade, played with some detours, in one alternative of chance.
type trial struct {
	detours   []detour
	steps     []Step
	obstacles []Obstacle
	// positions has, for each stage, where each package is when the work there is done.
	positions []map[string]position
	outcome   *whatif.Outcome
	notes     []string
}

// try returns the alternative with the most obstacles.
func (s *search) try(ctx context.Context, detours []detour) (worst *trial, _ error) {
	s.trials++
	p, alternatives := s.newPlayer(detours), 0
	err := s.setup.Follow(ctx, func(session *whatif.Session) error { return p.play(ctx, session) }, func(o *whatif.Outcome) {
		p.finish(o)
		if alternatives++; worst == nil || len(p.obstacles) > len(worst.obstacles) {
			worst = p.trial
		}
		p = s.newPlayer(detours)
	})
	if err == nil && alternatives > 1 {
		worst.notes = append(worst.notes, fmt.Sprintf("Chance has a say. All %d ways were played, and none is worse than this one, but the plans that OLM makes may differ.", alternatives))
	}
	return worst, err
}

func (t *trial) approved() (plans []whatif.Plan) {
	for _, step := range t.steps {
		for _, task := range step.Work {
			plans = append(plans, whatif.Plan{Bundles: task.Approves, NeedsApproval: task.Approves != nil})
		}
	}
	return plans
}

// player makes a trial.
type player struct {
	*search
	*trial
	session *whatif.Session
	// stage is the one that is being played.
	stage int
	// told counts the installs that a step has told of, and latest has each package's last.
	told   int
	latest map[string]cluster.Bundle
	// troubles has those that each stage ended with.
	troubles [][]Obstacle
}

func (s *search) newPlayer(detours []detour) *player {
	return &player{search: s, trial: &trial{detours: detours}, latest: map[string]cluster.Bundle{}}
}

func (p *player) play(ctx context.Context, session *whatif.Session) error {
	p.session = session
	for i, stage := range p.stages {
		p.stage, p.steps = i, append(p.steps, Step{Platform: stage.Platform.String(), Title: stage.Platform.Title()})
		if i > 0 {
			if err := session.Upgrade(ctx, stage.Platform, stage.Sources); err != nil {
				return err
			}
		}
		p.steps[i].ByItself = p.newHops()
		if err := p.work(ctx); err != nil {
			return err
		}
		if err := p.look(ctx); err != nil {
			return err
		}
	}
	return nil
}

// newHops tells of the installs since the last call, but for those that were there from the start.
func (p *player) newHops() (all []Hops) {
	installs := p.session.History.Installs[p.told:]
	p.told += len(installs)
	for _, bundles := range grouping.By(installs, func(b cluster.Bundle) string { return b.Package }) {
		hops := Hops{Package: bundles[0].Package, From: p.latest[bundles[0].Package].Version}
		p.latest[hops.Package] = bundles[len(bundles)-1]
		if r := p.request(hops.Package); hops.From == "" && r.Installed != nil {
			hops.From, bundles = bundles[0].Version, bundles[1:]
		}
		for _, bundle := range bundles {
			hops.Through = append(hops.Through, bundle.Version)
		}
		if len(bundles) > 0 {
			all = append(all, hops)
		}
	}
	return all
}

// request is an empty one for a dependency.
func (s *search) request(pkg string) *whatif.Request {
	if at := slices.IndexFunc(s.setup.Requests, func(r *whatif.Request) bool { return r.Package == pkg }); at >= 0 {
		return s.setup.Requests[at]
	}
	return &whatif.Request{Package: pkg}
}

// work does all that falls to this stage.
func (p *player) work(ctx context.Context) (err error) {
	if p.stage == 0 {
		err = p.approveUntil(ctx, "It is not installed yet.", func() bool {
			return !slices.ContainsFunc(p.setup.Requests, func(r *whatif.Request) bool { return r.Installed == nil && p.latest[r.Package].Name == "" })
		})
	} else {
		err = p.discardDeadEnds(ctx)
	}
	for _, d := range p.detours {
		if err == nil && d.holds && d.holdStage == p.stage {
			err = p.hold(ctx, d)
		}
		for i, l := range d.legs {
			if err == nil && l.stage == p.stage {
				err = p.travel(ctx, d, i)
			}
		}
	}
	return err
}

// discardDeadEnds deletes a plan that waits from an earlier catalog, if the new one leads on from what is installed but
// not from what the plan has. OLM keeps such a plan, and to approve it would strand the operator.
func (p *player) discardDeadEnds(ctx context.Context) error {
	stage := p.stages[p.stage]
	for _, pkg := range slices.Sorted(maps.Keys(p.latest)) {
		at, err := p.position(ctx, pkg)
		if err != nil {
			return err
		}
		l := leg{source: whatif.Setup{Sources: stage.Sources}.Home(pkg, at.catalog), channel: at.channel}
		if !at.waits || !l.leadsOn(at.bundle) || l.leadsOn(p.bundleOf(cluster.Bundle{Package: pkg, Name: at.planned})) {
			continue
		}
		if err := p.discard(ctx, at, fmt.Sprintf("It is for %s, from which no edge leads on in the catalog of %s.", at.planned, stage.Platform.Title())); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) discard(ctx context.Context, at position, why string) error {
	return p.do(ctx, Task{Text: "delete the plan that was waiting for " + at.request.String(), Why: why}, whatif.Action{Target: at.request, Discard: true})
}

// hold keeps a package from upgrading by itself.
func (p *player) hold(ctx context.Context, d detour) error {
	at, err := p.position(ctx, d.pkg)
	switch {
	case err != nil || at.held || at.bundle == nil:
		return err
	case p.setup.API == cluster.V1:
		return p.patch(ctx, at, d.why, fmt.Sprintf("pin %s to %s", at.request, at.bundle.Version), requestFields{Version: at.bundle.Version})
	}
	return p.patch(ctx, at, d.why, fmt.Sprintf("set the approval of %s to Manual", at.request), requestFields{Approval: v1alpha1.ApprovalManual})
}

// travel switches to a leg's channel, and lets the package go as far as the leg has to take it.
func (p *player) travel(ctx context.Context, d detour, leg int) error {
	l := d.legs[leg]
	at, err := p.position(ctx, d.pkg)
	if err != nil || at.request.Name == "" {
		return err
	}
	var fields requestFields
	var changes []string
	if l.source.Name != at.catalog && p.setup.API == cluster.V0 {
		fields.Source, fields.SourceNamespace = l.source.Name, cmp.Or(l.source.Namespace, p.session.Site().CatalogNamespace())
		changes = append(changes, fmt.Sprintf("catalog %q", l.source.Name))
	}
	if l.channel != at.channel {
		fields.Channel, changes = l.channel, append(changes, fmt.Sprintf("channel %q", l.channel))
	}
	if p.setup.API == cluster.V1 && at.held && (l.exit != at.bundle || len(changes) > 0) {
		fields.Version = "<=" + l.exit.Version // An exact version would need an edge straight to it.
		changes = append(changes, fmt.Sprintf("version %q", fields.Version))
	}
	if len(changes) > 0 {
		err = p.patch(ctx, at, d.why, fmt.Sprintf("switch %s to %s", at.request, strings.Join(changes, " and ")), fields)
	}
	// OLM keeps to a plan that it has made, whatever the Subscription says by then.
	if err == nil && len(changes) > 0 && at.waits {
		err = p.discard(ctx, at, d.why)
	}
	if err != nil || p.setup.API == cluster.V1 {
		return err
	}
	return p.approveUntil(ctx, d.why, func() bool {
		bundle := p.bundleOf(p.latest[l.watched])
		return bundle != nil && l.arrived(bundle)
	})
}

// requestFields are changes to a Subscription's spec. An extension has only a channel and a version.
type requestFields struct {
	Source          string            `json:"source,omitempty"`
	SourceNamespace string            `json:"sourceNamespace,omitempty"`
	Channel         string            `json:"channel,omitempty"`
	Approval        v1alpha1.Approval `json:"installPlanApproval,omitempty"`
	Channels        []string          `json:"channels,omitempty"`
	Version         string            `json:"version,omitempty"`
}

func (p *player) patch(ctx context.Context, at position, why, text string, fields requestFields) error {
	path := "spec"
	if p.setup.API == cluster.V1 {
		path, fields.Channels, fields.Channel = "spec.source.catalog", strings.Fields(fields.Channel), ""
	}
	value, _ := json.Marshal(fields) // Strings always encode.
	readable := strings.ReplaceAll(string(value), `\u003c`, "<")
	return p.do(ctx, Task{Text: text, Why: why}, whatif.Action{Target: at.request, Patch: object.PatchAt(path, []byte(readable))})
}

func (p *player) do(ctx context.Context, task Task, action whatif.Action) error {
	err := p.session.Do(ctx, action)
	p.record(task, action)
	return err
}

func (p *player) record(task Task, action whatif.Action) {
	task.Command, task.Then = action.Command(), p.newHops()
	p.steps[p.stage].Work = append(p.steps[p.stage].Work, task)
}

func (p *player) approveUntil(ctx context.Context, why string, done func() bool) error {
	if p.setup.API == cluster.V1 {
		return nil
	}
	return p.session.ApproveWhile(ctx, p.setup.Namespace, func(last *whatif.Approval) bool {
		if last != nil {
			p.record(Task{Text: "approve the plan of " + strings.Join(last.Bundles, ", "), Why: why, Approves: last.Bundles}, last.Action)
		}
		return !done()
	})
}

// bundleOf finds an installed bundle in the catalogs, or makes one of what is known. It is nil if nothing is installed.
func (s *search) bundleOf(installed cluster.Bundle) *catalogs.Bundle {
	if installed.Name == "" {
		return nil
	}
	made := &catalogs.Bundle{Package: installed.Package, Name: installed.Name, Version: installed.Version}
	if r := s.request(installed.Package); r.Installed != nil && r.Installed.Version == installed.Version {
		made.Properties = r.Installed.Properties
		return cmp.Or(s.setup.Known(r), made)
	}
	for _, stage := range s.stages {
		for _, source := range (whatif.Setup{Sources: stage.Sources}).Having(installed.Package) {
			if bundle := source.Content.Package(installed.Package).Bundle(installed.Name); bundle != nil {
				return bundle
			}
		}
	}
	return made
}
