// Package install takes the simulator along a path that the resolvers have chosen, a step at a time, on the bundles'
// manifests. Three things keep it from doing the same work twice:
//
//   - Each step is offered in a catalog that holds nothing else. So it does not depend on the graph that led to it, and
//     serves every channel and every edition of the catalog.
//   - A step is remembered by what the cluster held before it. Paths that leave the same cluster behind go on as one,
//     and a path that leaves more, such as a stored version or an object that OLM never removes, goes on alone.
//   - The simulator says on which other platforms it would have got the same answer to all that it asked of its own.
package install

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/platform"
)

// Setting is what stays the same along a path.
type Setting struct {
	API  cluster.API
	Mode Mode
	// AddOns has the cluster serve the kinds of add-ons, such as ServiceMonitor, when a bundle needs them.
	AddOns bool
}

// Step is one change to a cluster: its platform is upgraded, or else a plan or release is carried out.
type Step struct {
	Platform platform.Platform
	// From and To are the bundles that are installed before and after. The first is of the package that was asked for.
	From, To []*catalogs.Bundle

	before *Step
}

// Moves reports whether the step upgrades the platform.
func (s *Step) Moves() bool { return s.before != nil && s.before.Platform != s.Platform }

// Trail lists the steps from an empty cluster, up to and with this one.
func (s *Step) Trail() []*Step {
	var trail []*Step
	for ; s != nil; s = s.before {
		trail = append(trail, s)
	}
	slices.Reverse(trail)
	return trail
}

// Position is a cluster somewhere along a path.
type Position struct {
	Setting
	Platform platform.Platform
	// Content is equal for clusters on which all further steps go the same.
	Content Digest

	// last ends some way to get here, which need not be the one that was taken.
	last *Step
}

// Empty is a cluster with nothing installed.
func Empty(setting Setting, on platform.Platform) Position {
	return Position{Setting: setting, Platform: on, Content: sha256.Sum256(fmt.Append(nil, setting, on.IsOpenShift()))}
}

// Outcome is what a step comes to.
type Outcome struct {
	// Failure is set if OLM cannot carry the step out.
	Failure *Failure
	// Unknown says why the simulator cannot tell.
	Unknown error
	// Doubts are about what the simulator does not model, and AddOns are the kinds that it was told to serve.
	Doubts, AddOns []string

	content Digest
	// platforms are those on which it holds.
	platforms []platform.Platform
}

// Works reports whether the path goes on.
func (o *Outcome) Works() bool { return o.Failure == nil && o.Unknown == nil }

// Bench remembers the steps that it has simulated. It is for one goroutine.
type Bench struct {
	// Simulated counts the steps that went through the simulator.
	Simulated int

	platforms []platform.Platform
	bundles   map[*catalogs.Bundle]*Facts
	contents  map[Digest]*Facts
	outcomes  map[transition][]*Outcome
	catalogs  map[Digest]*catalogs.Catalog
	// live is the cluster of the last step that was simulated, if that worked.
	live *simulation
}

// transition is a step from a cluster's content. The step is zero for an upgrade of the platform.
type transition struct{ from, step Digest }

// NewBench shares work between the given platforms.
func NewBench(platforms []platform.Platform) *Bench {
	return &Bench{
		platforms: platforms, bundles: map[*catalogs.Bundle]*Facts{}, contents: map[Digest]*Facts{},
		outcomes: map[transition][]*Outcome{}, catalogs: map[Digest]*catalogs.Catalog{},
	}
}

// Advance installs or upgrades to the bundles. An error means that the context is done.
func (b *Bench) Advance(ctx context.Context, from Position, to []*catalogs.Bundle) (Position, *Outcome, error) {
	step := &Step{Platform: from.Platform, To: to, before: from.last}
	if from.last != nil {
		step.From = from.last.To
	}
	return b.take(ctx, from, step, b.DigestOf(to))
}

// Move upgrades the platform under what is installed.
func (b *Bench) Move(ctx context.Context, from Position, to platform.Platform) (Position, *Outcome, error) {
	// A cluster that a fresh install gives on the new platform is at rest there.
	if fresh := b.freshOn(to, from.Setting, from.last.To, from.Content); fresh != nil {
		return Position{Setting: from.Setting, Platform: to, Content: from.Content, last: &Step{Platform: to, To: from.last.To}}, fresh, nil
	}
	return b.take(ctx, from, &Step{Platform: to, From: from.last.To, To: from.last.To, before: from.last}, Digest{})
}

func (b *Bench) take(ctx context.Context, from Position, step *Step, id Digest) (Position, *Outcome, error) {
	t := transition{from.Content, id}
	outcome := b.known(t, step.Platform)
	if outcome == nil {
		if outcome = b.simulate(ctx, from, step); ctx.Err() != nil {
			return from, nil, ctx.Err()
		}
		b.outcomes[t] = append(b.outcomes[t], outcome)
	}
	next := Position{Setting: from.Setting, Platform: step.Platform, Content: outcome.content, last: step}
	// Where a fresh install gives the same cluster, that is the shorter way to get here again.
	if b.freshOn(step.Platform, from.Setting, step.To, outcome.content) != nil {
		next.last = &Step{Platform: step.Platform, To: step.To}
	}
	return next, outcome, nil
}

// freshOn returns the outcome of installing the bundles in an empty cluster, if that is known to give the content.
func (b *Bench) freshOn(on platform.Platform, setting Setting, bundles []*catalogs.Bundle, content Digest) *Outcome {
	if fresh := b.known(transition{Empty(setting, on).Content, b.DigestOf(bundles)}, on); fresh != nil && fresh.Works() && fresh.content == content {
		return fresh
	}
	return nil
}

func (b *Bench) known(t transition, on platform.Platform) *Outcome {
	for _, outcome := range b.outcomes[t] {
		if slices.Contains(outcome.platforms, on) {
			return outcome
		}
	}
	return nil
}

// simulate goes on with the live cluster if that is where the step starts, and else brings a new one there.
func (b *Bench) simulate(ctx context.Context, from Position, step *Step) *Outcome {
	s, steps := b.live, []*Step{step}
	if b.live = nil; !s.canTake(from, step) {
		s, steps = &simulation{bench: b, Setting: from.Setting, chooser: chance.Replay(nil)}, step.Trail()
	}
	outcome := s.takeAll(ctx, steps)
	if outcome.Works() && len(s.chooser.Answers()) > 0 {
		return b.explore(ctx, from.Setting, step, outcome)
	} else if outcome.Works() {
		b.live = s
	}
	return outcome
}

// canTake is false for a step back to a bundle that this cluster has had. A CSV names its predecessor, which the content
// leaves out, since only a loop comes back to it.
func (s *simulation) canTake(from Position, step *Step) bool {
	return s != nil && s.content == from.Content && s.platform == from.Platform &&
		!slices.ContainsFunc(step.To, func(b *catalogs.Bundle) bool {
			return named(step.From, b.Name) == nil && slices.Contains(s.passed, b.Name)
		})
}

// explore tries the other alternatives of a step that works in the first.
func (b *Bench) explore(ctx context.Context, setting Setting, step *Step, first *Outcome) *Outcome {
	worst, differs := first, false
	err := chance.Each(func(chooser *chance.Chooser) error {
		other := (&simulation{bench: b, Setting: setting, chooser: chooser}).takeAll(ctx, step.Trail())
		if differs = differs || other.content != first.content; worst.Works() && !other.Works() {
			worst = other
		}
		return ctx.Err()
	})
	switch worst.platforms = []platform.Platform{step.Platform}; {
	case !worst.Works():
	case err != nil:
		worst.Unknown = err
	case differs:
		worst.Doubts = append(worst.Doubts, fmt.Sprintf("what %s leaves on the cluster depends on chance, and only one alternative was upgraded further", step.To[0].Name))
	}
	return worst
}
