package whatif

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/usertext"
)

// Play installs what is said to be installed, brings in the catalogs, makes the other requests, and approves every
// plan. It returns each distinct outcome. With chance.ErrPastLimit it returns those that it found.
func (s Setup) Play(ctx context.Context) (outcomes []*Outcome, err error) {
	err = s.Follow(ctx, nil, func(o *Outcome) {
		if !slices.ContainsFunc(outcomes, o.sameAs) {
			outcomes = append(outcomes, o)
		}
	})
	return outcomes, err
}

// Follow is Play for a caller that carries on from there, and makes the approvals itself. In each alternative it calls
// carryOn, unless upgrades loop before that, and then done.
func (s Setup) Follow(ctx context.Context, carryOn func(*Session) error, done func(*Outcome)) error {
	if s.API == cluster.V1 && !s.Platform.HasOLMv1() {
		return fmt.Errorf("%s has no OLM v1", s.Platform.Title())
	}
	s.Namespace = cmp.Or(s.Namespace, DefaultNamespace)
	return State{API: s.API, Platform: s.Platform, Found: cluster.Found{CatalogNamespace: s.CatalogNamespace}}.Explore(ctx, func(session *Session) error {
		p := play{Setup: s, session: session, carryOn: carryOn}
		o, err := p.outcome(ctx)
		if err == nil {
			done(o)
		}
		return err
	})
}

// play is one alternative of a Setup.
type play struct {
	Setup
	session *Session
	// carryOn is nil if every plan is to be approved.
	carryOn func(*Session) error
	notes   usertext.Notes
}

func (p *play) outcome(ctx context.Context) (*Outcome, error) {
	err := p.run(ctx)
	if err == nil && p.carryOn != nil {
		err = p.carryOn(p.session)
	}
	loop, loops := errors.AsType[*cluster.LoopError](err)
	if err != nil && !loops {
		return nil, err
	}
	s := p.session
	for _, warning := range s.Warnings {
		p.notes.Addf("Warning: %s.", warning)
	}
	o := &Outcome{Plans: s.Plans, Loop: loop, Namespace: p.Namespace, Actions: s.Actions, Chance: s.chooser.Answers(), Notes: p.notes}
	o.End, err = s.State(ctx)
	for _, name := range append(p.Packages(), o.End.Requested(p.Namespace)...) {
		o.addPackage(name, s.History.Installs)
	}
	return o, err
}

func (p *play) run(ctx context.Context) error {
	var installed, fresh []*Request
	for _, r := range p.Requests {
		if p.noteUnused(r); r.Installed != nil {
			installed = append(installed, r)
		} else {
			fresh = append(fresh, r)
		}
	}
	if err := p.makeNamespace(ctx); err != nil {
		return err
	}
	if err := p.publish(ctx, installed); err != nil {
		return err
	}
	if len(installed) > 0 {
		refused, err := p.install(ctx, installed)
		if err != nil {
			return err
		}
		// One that OLM refuses stays alone in its catalog, so that the outcome shows the refusal and not a newer version.
		if len(refused) < len(installed) {
			p.session.Plans = nil
			if err := p.publish(ctx, refused); err != nil {
				return err
			}
		}
	}
	return p.ask(ctx, fresh)
}

func (p *play) makeNamespace(ctx context.Context) error {
	names := []string{p.Namespace}
	for _, r := range p.Requests {
		names = append(names, cmp.Or(r.Extension.Namespace, p.Namespace))
	}
	groups := p.Groups
	if p.API != cluster.V0 {
		groups = nil
	} else if len(groups) == 0 {
		groups = append(groups, Group())
	}
	for _, group := range groups {
		names = append(names, group.Spec.TargetNamespaces...)
	}
	var objects []object.Object
	for _, name := range sets.List(sets.New(names...).Delete("")) {
		objects = append(objects, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	for _, namespace := range p.Namespaces {
		objects = append(objects, namespace)
	}
	for _, group := range groups {
		group = object.ShallowCopy(group)
		group.Namespace, objects = p.Namespace, append(objects, group)
	}
	return Action{Apply: objects}.Write(ctx, p.session)
}

// install puts the installed bundles in place, and returns the requests for which OLM could not.
func (p *play) install(ctx context.Context, requests []*Request) (refused []*Request, err error) {
	bare := make([]*Request, len(requests))
	for i, r := range requests {
		// These could keep the bundle from being installed, so amend adds them afterwards.
		bare[i] = new(*r)
		bare[i].Version, bare[i].StartingCSV, bare[i].Manual = "", "", false
	}
	if err := p.ask(ctx, bare); err != nil {
		return nil, err
	}
	for _, r := range requests {
		if !slices.ContainsFunc(p.session.History.Installs, func(b cluster.Bundle) bool { return b.Package == r.Package }) {
			refused = append(refused, r)
			p.notes.Addf("%s %s is said to be installed, but this OLM cannot install it. In the lines above, the catalogs offer nothing but the installed version of it.",
				r.Package, r.Installed.Version)
		} else if err := p.amend(ctx, r); err != nil {
			return nil, err
		}
	}
	return refused, nil
}

// publish brings in the catalogs, with only the installed bundle of each of the given requests' packages.
func (p *play) publish(ctx context.Context, held []*Request) error {
	sources, err := p.staged(held)
	if err != nil {
		return err
	}
	return p.do(ctx, p.session.publishing(sources))
}

func (p *play) do(ctx context.Context, action Action) error {
	if err := p.session.Do(ctx, action); err != nil || p.carryOn != nil {
		return err
	}
	return p.session.ApproveAll(ctx, p.Namespace)
}
