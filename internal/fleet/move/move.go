// Package move finds the order of work that takes one namespace's operators through an upgrade of the platform.
//
// It plays the upgrade with no work at all, and sees what is in the way. For each such obstacle it reads the catalogs'
// edges for ways round, plays the whole upgrade again with each, and keeps the best. So the order that it returns is
// one that was played from start to end.
package move

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// Stage is a platform that the cluster passes, with the catalogs that it has there.
type Stage struct {
	Platform platform.Platform
	Sources  []cluster.Source
}

// Plan is the order of work for one namespace. If it has Obstacles there is none, and the rest is what would be left to
// do once they are out of the way.
type Plan struct {
	OLM       cluster.API      `json:"olm"`
	Packages  []dryrun.Package `json:"packages"`
	Steps     []Step           `json:"steps"`
	Obstacles []Obstacle       `json:"obstacles,omitempty"`
	Notes     []string         `json:"notes,omitempty"`
}

// Step is what happens on one platform: first by itself, and then by the work, before the cluster goes on.
type Step struct {
	Platform string `json:"platform"`
	ByItself []Hops `json:"byItself,omitempty"`
	Work     []Task `json:"work,omitempty"`
	// Title is the platform's.
	Title string `json:"-"`
}

// Task is one thing for an administrator to do.
type Task struct {
	Text    string `json:"text"`
	Command string `json:"command"`
	Why     string `json:"why"`
	// Approves has the bundles of a plan, if the task is its approval.
	Approves []string `json:"approves,omitempty"`
	// Then is what to wait for before the next task.
	Then []Hops `json:"then,omitempty"`
}

// Hops are the versions that a package goes through. From is empty if it was not installed.
type Hops struct {
	Package string   `json:"package"`
	From    string   `json:"from,omitempty"`
	Through []string `json:"through"`
}

func (h Hops) String() string {
	if h.From == "" {
		return fmt.Sprintf("%s is installed at %s", h.Package, strings.Join(h.Through, " -> "))
	}
	return fmt.Sprintf("%s goes %s -> %s", h.Package, h.From, strings.Join(h.Through, " -> "))
}

// mostTrials bounds how often the upgrade of one namespace is played.
const mostTrials = 200

// search is the work on one namespace.
type search struct {
	setup  whatif.Setup
	stages []Stage
	// removed has, for each stage but the last, the APIs that the next one no longer serves.
	removed [][]schema.GroupVersionKind
	trials  int
}

// Find plans the way from the first stage, which is the setup's own, to the last. It also returns the simulated
// cluster at the end.
func Find(ctx context.Context, setup whatif.Setup, stages []Stage) (*Plan, whatif.State, error) {
	setup.Namespace = cmp.Or(setup.Namespace, whatif.DefaultNamespace)
	s := &search{setup: setup, stages: stages}
	for i, next := range stages[1:] {
		s.removed = append(s.removed, stages[i].Platform.RemovedIn(next.Platform))
	}
	var notes []string
	best, err := s.try(ctx, nil)
	if err == nil && len(setup.Groups) == 0 && best.outcome.UnsupportedGroup() {
		s.setup.Groups, notes = append(s.setup.Groups, whatif.Group(setup.Namespace)), append(notes, dryrun.OwnGroupNote)
		best, err = s.try(ctx, nil)
	}
	if err == nil {
		best, err = s.mendAll(ctx, best)
	}
	if err != nil {
		return nil, whatif.State{}, err
	}
	plan := &Plan{OLM: setup.API, Steps: best.steps, Obstacles: best.obstacles, Notes: slices.Concat(notes, best.outcome.Notes, best.notes, s.doubts(best))}
	for _, p := range best.outcome.Packages {
		plan.Packages = append(plan.Packages, dryrun.PackageOf(setup, p, best.approved()))
	}
	return plan, best.outcome.End, nil
}

// mendAll takes the obstacles in the order in which the upgrade meets them.
func (s *search) mendAll(ctx context.Context, best *trial) (*trial, error) {
	var mended, hopeless []obstacleKey
	for {
		at := slices.IndexFunc(best.obstacles, func(o Obstacle) bool { return !slices.Contains(hopeless, o.key()) })
		if at < 0 {
			return best, nil
		}
		o := best.obstacles[at]
		switch better, err := s.mend(ctx, best, o, append(slices.Clip(mended), o.key())); {
		case err != nil:
			return nil, err
		case better == nil:
			hopeless = append(hopeless, o.key())
		default:
			best, mended = better, append(mended, o.key())
		}
	}
}

// mend returns the trial that leaves the fewest obstacles, among those that have none of the unwanted ones and make
// nothing worse. It is nil if there is none.
func (s *search) mend(ctx context.Context, from *trial, o Obstacle, unwanted []obstacleKey) (best *trial, _ error) {
	for candidate := range s.candidates(from, o) {
		if s.trials >= mostTrials {
			break
		}
		t, err := s.try(ctx, append(slices.Clip(from.detours), candidate))
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// An error says that the cluster refuses the work, or does not settle after it.
		if err != nil || t.hasAny(unwanted) || t.worsens(from, o) {
			continue
		}
		if best == nil || len(t.obstacles) < len(best.obstacles) {
			best = t
		}
		if !slices.ContainsFunc(t.obstacles, func(left Obstacle) bool { return left.Package == o.Package }) {
			break
		}
	}
	return best, nil
}

// doubts say what the plan rests on without having checked it.
func (s *search) doubts(t *trial) (notes []string) {
	for _, r := range s.setup.Requests {
		switch {
		case r.Installed == nil:
			notes = append(notes, "Where no file gives an operator's version, it is installed afresh. An older one may be in the way: add a dump, or --installed.")
		case s.setup.Known(r) == nil && len(r.Installed.Properties) == 0 && s.stages[0].Platform.IsOpenShift():
			notes = append(notes, fmt.Sprintf("Not checked: the %s of %s %s, which no catalog has. Add its CSV.", platform.LimitProperty, r.Package, r.Installed.Version))
		}
	}
	if s.trials >= mostTrials && len(t.obstacles) > 0 {
		notes = append(notes, fmt.Sprintf("The search stopped at its limit of %d trials, so there may be an order of work that it did not find.", mostTrials))
	}
	return slices.Compact(notes)
}
