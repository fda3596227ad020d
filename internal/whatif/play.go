package whatif

import (
	"context"
	"errors"
	"fmt"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// Play installs what is said to be installed, brings in the catalogs, makes the other requests, and approves every
// plan. It returns each distinct outcome. With chance.ErrPastLimit it returns those that it found.
func (s Setup) Play(ctx context.Context) ([]*Outcome, error) {
	var outcomes []*Outcome
	err := State{API: s.API}.Explore(ctx, func(session *Session) error {
		p := play{Setup: s, session: session, namespace: session.Site().Namespace("main")}
		o, err := p.outcome(ctx)
		if err == nil && !slices.ContainsFunc(outcomes, o.sameAs) {
			outcomes = append(outcomes, o)
		}
		return err
	})
	return outcomes, err
}

// play is one alternative of a Setup.
type play struct {
	Setup
	session   *Session
	namespace string
	notes     []string
}

func (p *play) outcome(ctx context.Context) (*Outcome, error) {
	err := p.run(ctx)
	loop, loops := errors.AsType[*cluster.LoopError](err)
	if err != nil && !loops {
		return nil, err
	}
	s := p.session
	o := &Outcome{Plans: s.Plans, Loop: loop, Namespace: p.namespace, Actions: s.Actions, Chance: s.chooser.Answers(), Notes: p.notes}
	o.End, err = s.State(ctx)
	for _, name := range append(p.Packages(), o.End.Requested(p.namespace)...) {
		o.addPackage(name, s.History.Installs)
	}
	return o, err
}

func (p *play) run(ctx context.Context) error {
	staged, err := p.staged()
	if err != nil {
		return err
	}
	if err := errors.Join(p.makeNamespace(ctx), p.publish(ctx, staged)); err != nil {
		return err
	}
	installed := slices.DeleteFunc(slices.Clone(p.Requests), func(r *Request) bool { return r.Installed == nil })
	if len(installed) > 0 {
		if ready, err := p.install(ctx, installed); err != nil || !ready {
			return err
		}
		p.session.Plans = nil
		if err := p.publish(ctx, p.Sources); err != nil {
			return err
		}
	}
	return p.ask(ctx, slices.DeleteFunc(slices.Clone(p.Requests), func(r *Request) bool { return r.Installed != nil }))
}

func (p *play) makeNamespace(ctx context.Context) error {
	objects := []object.Object{&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: p.namespace}}}
	if p.API == cluster.V0 {
		group := &operatorsv1.OperatorGroup{ObjectMeta: metav1.ObjectMeta{Name: "olmspec", Namespace: p.namespace}}
		if objects = append(objects, group); p.OwnNamespace {
			group.Spec.TargetNamespaces = []string{p.namespace}
		}
	}
	return Action{Apply: objects}.Write(ctx, p.session)
}

// install puts the installed bundles in place, and reports whether OLM could.
func (p *play) install(ctx context.Context, requests []*Request) (bool, error) {
	bare := make([]*Request, len(requests))
	for i, r := range requests {
		// These could keep the bundle from being installed, so amend adds them afterwards.
		bare[i] = new(*r)
		bare[i].Version, bare[i].StartingCSV, bare[i].Manual = "", "", false
	}
	if err := p.ask(ctx, bare); err != nil {
		return false, err
	}
	for _, r := range requests {
		if !slices.ContainsFunc(p.session.History.Installs, func(b cluster.Bundle) bool { return b.Package == r.Package }) {
			p.notef("%s %s is said to be installed, but this OLM cannot install it, so the run ends there.", r.Package, r.Installed.Version)
			if len(requests) > 1 {
				p.notef("Up to there, the catalogs offer nothing but the installed version of each installed package, and the lines above speak of those catalogs.")
			}
			return false, nil
		}
		if err := p.amend(ctx, r); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (p *play) publish(ctx context.Context, sources []cluster.Source) error {
	sources = slices.Clone(sources)
	for i := range sources {
		sources[i].Namespace = p.session.Site().CatalogNamespace()
	}
	return p.do(ctx, Action{Publish: sources})
}

func (p *play) do(ctx context.Context, action Action) error {
	if err := p.session.Do(ctx, action); err != nil {
		return err
	}
	return p.session.ApproveAll(ctx, p.namespace)
}

func (p *play) notef(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}
