package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/fleet/move"
	"github.com/olmspec/olmspec/internal/platform"
)

// Target is where a fleet's platform is to go.
type Target struct {
	Platform platform.Platform
	Changes  []Change
	// API, if set, takes the place of the one that each namespace was written for.
	API cluster.API
}

// Change is a catalog's content from a platform on.
type Change struct {
	From platform.Platform
	// Catalog is its name on the command line.
	Catalog string
	Content *catalogs.Catalog
}

// Upgrade is the order of work for each namespace of a fleet.
type Upgrade struct {
	*Fleet
	Target
	Answers map[*Namespace]Answer[Planned]
	Clashes []*Clash
}

// Planned is the plan of one namespace.
type Planned struct {
	*move.Plan
	footprint footprint
}

// Upgrade plans the way of each cluster, from its own platform.
func (f *Fleet) Upgrade(ctx context.Context, to Target) (*Upgrade, error) {
	to.Changes = slices.SortedStableFunc(slices.Values(to.Changes), func(a, b Change) int { return cmp.Compare(a.From.KubernetesMinor(), b.From.KubernetesMinor()) })
	u := &Upgrade{Fleet: f, Target: to}
	f.noteDoubts()
	var err error
	if u.Answers, err = Ask(ctx, f.Namespaces, func(n *Namespace) (Planned, error) { return to.plan(ctx, n) }); err != nil {
		return nil, err
	}
	u.Clashes, err = f.clashes(ctx, func(n *Namespace) footprint { return u.Answers[n].Value.footprint })
	return u, err
}

// Possible reports whether all that could be checked has an order of work.
func (u *Upgrade) Possible() bool {
	return !anyCertain(u.Clashes) &&
		!slices.ContainsFunc(u.Namespaces, func(n *Namespace) bool { return u.Answers[n].Fault == nil && len(u.Answers[n].Value.Obstacles) > 0 })
}

func (t Target) plan(ctx context.Context, n *Namespace) (Planned, error) {
	route, err := t.routeFrom(n.Input.Platform)
	if err != nil {
		return Planned{}, err
	}
	stages := make([]move.Stage, len(route))
	for i, on := range route {
		stages[i] = move.Stage{Platform: on, Sources: n.Input.On(t.contentsOn(on)).Sources}
	}
	setup, notes := n.Input.On(t.contentsOn(route[0])).SetupFor(cmp.Or(t.API, n.Input.API))
	plan, end, err := move.Find(ctx, setup, stages)
	if err != nil {
		return Planned{}, err
	}
	plan.Notes = slices.Concat(n.Input.Notes(), notes, t.unchanged(n, route[1:]), plan.Notes)
	return Planned{plan, footprintOf(end)}, nil
}

// routeFrom starts with the platform that a cluster has, which is all for one that is there already.
func (t Target) routeFrom(start platform.Platform) ([]platform.Platform, error) {
	if !start.Named() {
		return nil, errors.New("no dump tells the platform that the cluster is on; name it with --platform")
	} else if start.Title() == t.Platform.Title() {
		return []platform.Platform{start}, nil
	}
	route, err := start.Route(t.Platform)
	return append([]platform.Platform{start}, route...), err
}

func (t Target) contentsOn(on platform.Platform) map[string]*catalogs.Catalog {
	contents := map[string]*catalogs.Catalog{}
	for _, change := range t.Changes {
		if change.From.KubernetesMinor() <= on.KubernetesMinor() {
			contents[change.Catalog] = change.Content
		}
	}
	return contents
}

// unchanged notes each step on which a catalog that the namespace reads was given no content of its own.
func (t Target) unchanged(n *Namespace, steps []platform.Platform) (notes []string) {
	for _, on := range steps {
		for _, r := range n.Input.Requests {
			name := n.Input.SuppliedAs(r)
			note := fmt.Sprintf("Catalog %q is taken to stay as it is on %s. If it changes there, add --to-catalog %s=%[1]s=PATH.", name, on.Title(), on.Version())
			changes := slices.ContainsFunc(t.Changes, func(c Change) bool { return c.Catalog == name && c.From.KubernetesMinor() == on.KubernetesMinor() })
			if !changes && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}
