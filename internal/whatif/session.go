package whatif

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/cluster/ability"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
)

// mostApprovals ends a run of plans that never installs anything, and so is never seen as a loop.
const mostApprovals = 10_000

// Session is a cluster, with a record of what was done to it and what OLM did. Setting Cluster is enough for Settle,
// on any back end.
type Session struct {
	cluster.Cluster
	// Actions are those of Do and ApproveAll.
	Actions []Action
	History cluster.History
	Plans   []Plan
	// Warnings are the simulator's doubts, such as that it does not model something. Each is a lower-case clause.
	Warnings []string
	// Work is the writes so far, which is what a Budget counts.
	Work int
	// Moving says that the cluster did not come to rest when it was last settled.
	Moving bool

	// state has the catalogs as they are now, and the objects as they were at the start.
	state   State
	chooser *chance.Chooser
	// changes are those since the last action other than an approval. A loop is looked for in these.
	changes []cluster.Change
}

// Plan is an InstallPlan as OLM made it.
type Plan struct {
	Bundles       []string `json:"bundles"`
	NeedsApproval bool     `json:"needsApproval"`
}

// Action is one change to a cluster. If only Target is set, that object is deleted.
type Action struct {
	Target  object.Ref
	Patch   []byte
	Apply   []object.Object
	Publish []cluster.Source
	// Approve and Discard are for the plan that Target, a Subscription, is waiting for by then.
	Approve, Discard bool
}

// Write makes the change, and does not wait for OLM.
func (a Action) Write(ctx context.Context, c cluster.Cluster) (err error) {
	switch {
	case a.Approve:
		_, err = cluster.ApproveNext(ctx, c, a.Target.Namespace)
	case a.Discard:
		err = discardPlan(ctx, c, a.Target)
	case a.Publish != nil:
		err = c.Publish(ctx, a.Publish...)
	case a.Apply != nil:
		for i := 0; i < len(a.Apply) && err == nil; i++ {
			_, err = c.Apply(ctx, a.Apply[i])
		}
	case a.Patch != nil:
		_, err = c.Patch(ctx, a.Target, a.Patch)
	default:
		err = c.Delete(ctx, a.Target)
	}
	return err
}

func discardPlan(ctx context.Context, c cluster.Cluster, subscription object.Ref) error {
	found, _, err := cluster.Find(ctx, c, subscription)
	if sub, ok := found.(*v1alpha1.Subscription); ok && sub.Status.InstallPlanRef != nil {
		return c.Delete(ctx, object.InstallPlan.Ref(sub.Namespace, sub.Status.InstallPlanRef.Name))
	}
	return cmp.Or(err, fmt.Errorf("%s has no plan", subscription))
}

// Do makes a change and settles.
func (s *Session) Do(ctx context.Context, a Action) error {
	if err := a.Write(ctx, s.Cluster); err != nil {
		return fmt.Errorf("OLM %s refuses the request: %w", s.state.API, err)
	}
	kept := slices.DeleteFunc(slices.Clone(s.state.Sources), func(old cluster.Source) bool {
		ref := old.Ref(s.state.API)
		return ref == a.Target || slices.ContainsFunc(a.Publish, func(source cluster.Source) bool { return source.Ref(s.state.API) == ref })
	})
	s.state.Sources, s.Actions = append(kept, a.Publish...), append(s.Actions, a)
	_, err := s.Settle(ctx)
	return err
}

// Settle waits for OLM. An upgrade loop is a *cluster.LoopError, whether it goes round for ever or ends in a deadlock.
func (s *Session) Settle(ctx context.Context) ([]cluster.Change, error) {
	s.History.BeginStep()
	s.changes = nil
	err := s.settle(ctx)
	return s.changes, err
}

// ApproveAll approves a namespace's plans, and settles after each, until none waits. It finds loops as Settle does.
func (s *Session) ApproveAll(ctx context.Context, namespace string) error {
	return s.ApproveUntil(ctx, namespace, "")
}

// ApproveUntil is ApproveAll, but stops once it has installed the named bundle.
func (s *Session) ApproveUntil(ctx context.Context, namespace, bundle string) error {
	before := len(s.History.Installs)
	return s.ApproveWhile(ctx, namespace, func(*Approval) bool {
		return !slices.ContainsFunc(s.History.Installs[before:], func(b cluster.Bundle) bool { return b.Name == bundle })
	})
}

// Approval is that of one plan.
type Approval struct {
	Action
	Bundles []string
}

// ApproveWhile is ApproveAll, but asks before each approval whether to go on. It hands over the last one, if any.
func (s *Session) ApproveWhile(ctx context.Context, namespace string, goOn func(last *Approval) bool) error {
	var last *Approval
	for range mostApprovals {
		if !goOn(last) {
			return nil
		}
		waiting, err := cluster.ApproveNext(ctx, s.Cluster, namespace)
		if err != nil || waiting == "" {
			return err
		}
		last = &Approval{Action: Action{Target: object.Subscription.Ref(namespace, waiting), Approve: true}}
		s.Actions = append(s.Actions, last.Action)
		before := len(s.changes)
		if err := s.settle(ctx); err != nil {
			return err
		}
		for _, change := range s.changes[before:] {
			if plan, ok := change.Before.(*v1alpha1.InstallPlan); ok && !plan.Spec.Approved && last.Bundles == nil {
				last.Bundles = plan.Spec.ClusterServiceVersionNames
			}
		}
	}
	return fmt.Errorf("plans were still waiting at the limit of %d approvals", mostApprovals)
}

// Upgrade takes a simulated cluster to a platform that has the given catalogs, and settles. It asks nobody's leave.
func (s *Session) Upgrade(ctx context.Context, to platform.Platform, sources []cluster.Source) error {
	if err := s.Cluster.(ability.Upgradable).Upgrade(ctx, to); err != nil {
		return err
	}
	s.state.Platform = to
	return s.Do(ctx, s.publishing(sources))
}

// publishing makes the catalogs that have no namespace global.
func (s *Session) publishing(sources []cluster.Source) Action {
	sources = slices.Clone(sources)
	for i := range sources {
		sources[i].Namespace = cmp.Or(sources[i].Namespace, s.Site().CatalogNamespace())
	}
	return Action{Publish: sources}
}

func (s *Session) settle(ctx context.Context) error {
	if err := budgetOf(ctx).allow(); err != nil {
		return err
	}
	changes, err := s.Cluster.Settle(ctx)
	work := workOf(changes)
	budgetOf(ctx).spend(work)
	s.Work += work
	s.changes, s.Moving = append(s.changes, changes...), err != nil
	for _, change := range changes {
		if loop := s.History.Record(change); loop != nil && err == nil {
			err = loop
		}
		if plan, ok := change.After.(*v1alpha1.InstallPlan); ok && change.Before == nil {
			s.Plans = append(s.Plans, Plan{Bundles: plan.Spec.ClusterServiceVersionNames, NeedsApproval: !plan.Spec.Approved})
		}
	}
	if loop := cluster.DeadlockedLoop(s.changes); loop != nil && err == nil {
		return loop
	}
	return err
}

// State reads the cluster as it is now.
func (s *Session) State(ctx context.Context) (State, error) { return s.state.Read(ctx, s.Cluster, nil) }
