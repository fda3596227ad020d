package dryrun

import (
	"context"
	"errors"
	"fmt"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/simulator"
)

// play is one dry run under one API. It tells its story as it goes, in the steps that do the same.
type play struct {
	*Input
	api cluster.API
	// ownNamespace is for operators that cannot watch all namespaces.
	ownNamespace bool
	// tellCatalogs states or swaps the catalogs in the story. It is nil if nobody will read that.
	tellCatalogs func(sources []cluster.Source, swap bool)
	story        scenariotext.Scenario

	cluster   cluster.Cluster
	chooser   *chance.Chooser
	namespace string
	published []cluster.Source
	history   cluster.History
	// plans are those made since the installed bundles were in place.
	plans []Plan
	loop  *cluster.LoopError
	// restless says that the last step itself never settled.
	restless bool
	notes    []string
}

// errOver ends a play early, with an outcome.
var errOver = errors.New("the play is over")

func (p *play) run(ctx context.Context) error {
	for _, act := range []func(context.Context) error{p.open, p.setStage, p.askForTheRest} {
		if err := act(ctx); errors.Is(err, errOver) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (p *play) open(ctx context.Context) (err error) {
	p.chooser = chance.Replay(nil)
	if p.cluster, err = (simulator.Backend{}).Open(ctx, cluster.Options{API: p.api, Chooser: p.chooser}); err != nil {
		return err
	}
	p.namespace = p.cluster.Site().Namespace("main")
	if _, err = p.cluster.Apply(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: p.namespace}}); err != nil || p.api != cluster.V0 {
		return err
	}
	group := &operatorsv1.OperatorGroup{ObjectMeta: metav1.ObjectMeta{Name: "olmspec", Namespace: p.namespace}}
	if p.ownNamespace {
		group.Spec.TargetNamespaces = []string{p.namespace}
		p.story.Given("the operator group targets its own namespace")
	}
	_, err = p.cluster.Apply(ctx, group)
	return err
}

// setStage installs what is said to be installed, and then brings in the true catalogs.
func (p *play) setStage(ctx context.Context) error {
	staged, err := p.staged(p.api)
	if err == nil {
		err = p.publish(ctx, staged)
	}
	installed := slices.DeleteFunc(slices.Clone(p.requests), func(r *request) bool { return r.installed == nil })
	if err != nil || len(installed) == 0 {
		return err
	}
	if err := p.ask(ctx, p.story.Given, installed, true); err != nil {
		return err
	}
	for _, r := range installed {
		if !slices.ContainsFunc(p.history.Installs, func(b cluster.Bundle) bool { return b.Package == r.pkg }) {
			p.notes = append(p.notes, fmt.Sprintf("%s %s is said to be installed, but this OLM cannot install it, so the run ends there.", r.pkg, r.installed.version))
			if len(installed) > 1 {
				p.notes = append(p.notes, "Up to there, the catalogs offer nothing but the installed version of each installed package, and the lines above speak of those catalogs.")
			}
			return errOver
		}
		if err := p.amend(ctx, r); err != nil {
			return err
		}
	}
	p.plans = nil
	return p.publish(ctx, p.sources)
}

func (p *play) askForTheRest(ctx context.Context) error {
	fresh := slices.DeleteFunc(slices.Clone(p.requests), func(r *request) bool { return r.installed != nil })
	if len(fresh) == 0 {
		return nil
	}
	return p.ask(ctx, p.story.When, fresh, false)
}

func (p *play) publish(ctx context.Context, sources []cluster.Source) error {
	if p.tellCatalogs != nil {
		p.tellCatalogs(sources, p.published != nil)
	}
	p.published = slices.Clone(sources)
	for i := range p.published {
		p.published[i].Namespace = p.cluster.Site().CatalogNamespace()
	}
	if err := p.cluster.Publish(ctx, p.published...); err != nil {
		return err
	}
	return p.settle(ctx)
}

// settle lets OLM work, and approves each plan that waits.
func (p *play) settle(ctx context.Context) error {
	for {
		changes, err := p.cluster.Settle(ctx)
		p.record(changes)
		loop, looped := errors.AsType[*cluster.LoopError](err)
		if err == nil {
			loop = cluster.DeadlockedLoop(changes)
		} else if !looped {
			return err
		}
		if loop != nil {
			p.loop, p.restless = loop, true
		}
		if p.loop != nil {
			return errOver
		}
		waiting, err := cluster.ApproveNext(ctx, p.cluster, p.namespace)
		if err != nil || waiting == "" {
			return err
		}
		p.story.And("I approve the install plan of %s", waiting)
	}
}

func (p *play) record(changes []cluster.Change) {
	for _, change := range changes {
		if loop := p.history.Record(change); p.loop == nil {
			p.loop = loop
		}
		if plan, ok := change.After.(*v1alpha1.InstallPlan); ok && change.Before == nil {
			p.plans = append(p.plans, Plan{Bundles: plan.Spec.ClusterServiceVersionNames, NeedsApproval: !plan.Spec.Approved})
		}
	}
}
