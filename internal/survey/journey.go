package survey

import (
	"context"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/survey/internal/install"
	"github.com/olmspec/olmspec/internal/survey/internal/walk"
)

// journey is a start that the resolver has followed, and that the simulator is yet to.
type journey struct {
	*survey
	start start
	// states are those in which it begins. There are none if it cannot be resolved.
	states []walk.State
}

// waypoint is a state of the resolver's, with all that the cluster holds in it.
type waypoint struct {
	node    *walk.Node
	content install.Digest
}

// ending is what lies ahead of a waypoint.
type ending struct {
	state walk.State
	// failure is the first that any alternative meets. It is in the step from state, or else further on.
	failure *install.Failure
	further *ending
	chance  []chance.Answer
	// noManifests says that some bundle on the way has none.
	noManifests bool
}

func (j journey) version() string {
	if j.start.bundle != nil {
		return j.start.bundle.Version
	} else if j.head != nil {
		return j.head.Version
	}
	return ""
}

// simulate installs the start in each of its install modes, and upgrades it as far as it goes.
func (j journey) simulate(ctx context.Context) error {
	var installed, upgraded reach
	beginnings := j.beginnings()
	for _, hop := range beginnings {
		for _, mode := range j.modesOf(hop.Next) {
			first, rest, err := j.simulateIn(ctx, mode, hop)
			if err != nil {
				return err
			}
			installed, upgraded = installed.or(first), upgraded.or(rest)
		}
	}
	name := startName{j.channel, j.start.from, j.identify("", "", j.start).Bundle}
	if j.start.plain() && len(beginnings) > 0 {
		j.of.installs[name] = j.of.installs[name].or(installed)
	}
	if j.start.bundle != nil && j.head != nil && name.bundle != j.head.Name {
		j.of.upgrades[name] = j.of.upgrades[name].or(upgraded)
	}
	return nil
}

// beginnings are the ways in which the first resolution installs something.
func (j journey) beginnings() []walk.Edge {
	var hops []walk.Edge
	for _, state := range j.states {
		if node := j.walker.Node(state); j.start.plain() {
			hops = append(hops, node.Moves()...)
		} else {
			hops = append(hops, walk.Edge{Next: node})
		}
	}
	return hops
}

// modesOf lists the install modes in which a state can have been installed. Where the catalog does not say, the next
// bundle that does say is taken to have kept them. A bundle that supports none is tried in the usual one.
func (s *survey) modesOf(n *walk.Node) []install.Mode {
	own := s.bench.Facts(n.State.Followed().Bundle)
	facts := own
	for passed := map[*walk.Node]bool{}; facts.ModesGuessed && len(n.Moves()) > 0 && !passed[n]; facts = s.bench.Facts(n.State.Followed().Bundle) {
		passed[n], n = true, n.Moves()[0].Next
	}
	switch usual := v1alpha1.InstallModeTypeAllNamespaces; {
	case s.now.API == cluster.V0 && facts.Modes != nil:
		return facts.Modes
	case own.ModesGuessed && facts.Modes != nil && !slices.Contains(facts.Modes, usual):
		return nil
	default:
		return []install.Mode{usual}
	}
}

func (j journey) simulateIn(ctx context.Context, mode install.Mode, first walk.Edge) (installed, upgraded reach, _ error) {
	on, state := j.Platform, first.Next.State
	if j.start.origin != nil {
		on = j.start.origin.platform
	}
	at, outcome, err := j.bench.Advance(ctx, install.Empty(install.Setting{API: j.now.API, Mode: mode, AddOns: j.Assume}, on), state.Bundles())
	if err != nil {
		return reach{}, reach{}, err
	}
	j.of.note(state.Followed().Bundle, outcome)
	installed = reach{simulated: outcome.Unknown == nil, noManifests: j.lacksManifests(state)}
	if outcome.Failure != nil && j.start.plain() {
		j.noteFailure(InstallFails, &ending{state: j.states[0], failure: outcome.Failure, chance: first.Chance})
	}
	if !outcome.Works() {
		return installed, reach{}, nil
	}
	if j.of.ranOnV1 = j.of.ranOnV1 || j.now.API == cluster.V1; on != j.Platform {
		if at, outcome, err = j.bench.Move(ctx, at, j.Platform); err != nil {
			return reach{}, reach{}, err
		}
		j.of.note(state.Followed().Bundle, outcome)
	}
	end := &ending{state: state, failure: outcome.Failure}
	if outcome.Works() {
		if end, err = j.ahead(ctx, first.Next, at); err != nil {
			return reach{}, reach{}, err
		}
	}
	if end.failure != nil {
		j.noteFailure(UpgradeFails, end)
	}
	return installed, reach{simulated: outcome.Unknown == nil, noManifests: installed.noManifests || end.noManifests}, nil
}

// ahead takes every alternative from a state to its end, or up to the hop that closes a loop, which is a finding already.
func (s *survey) ahead(ctx context.Context, n *walk.Node, at install.Position) (*ending, error) {
	here := waypoint{n, at.Content}
	if known := s.endings[here]; known != nil {
		return known, nil
	}
	e := &ending{state: n.State}
	s.onWay[n] = true
	defer delete(s.onWay, n)
	for _, hop := range n.Moves() {
		if s.onWay[hop.Next] {
			continue
		}
		next, outcome, err := s.bench.Advance(ctx, at, hop.To.Bundles())
		if err != nil {
			return nil, err
		}
		s.of.note(hop.To.Followed().Bundle, outcome)
		failure, further := outcome.Failure, (*ending)(nil)
		if e.noManifests = e.noManifests || s.lacksManifests(hop.To); outcome.Works() {
			if further, err = s.ahead(ctx, hop.Next, next); err != nil {
				return nil, err
			}
			failure, e.noManifests = further.failure, e.noManifests || further.noManifests
		}
		if e.failure == nil && failure != nil {
			e.failure, e.further, e.chance = failure, further, hop.Chance
		}
	}
	s.endings[here] = e
	return e, nil
}

func (s *survey) lacksManifests(state walk.State) bool {
	return slices.ContainsFunc(state, func(o walk.Operator) bool { return s.bench.Facts(o.Bundle).Synthesized })
}

// noteFailure makes one finding of a failure that a start has in several install modes.
func (j journey) noteFailure(kind Kind, end *ending) {
	f, isNew := j.finding(kind, gistOfFailure(end.failure), j.start)
	if isNew {
		for e := end; e != nil; e = e.further {
			f.trip.States, f.trip.Chance = append(f.trip.States, e.state), append(f.trip.Chance, e.chance...)
		}
		f.trip.At, f.trip.Chance = len(f.trip.States)-1, append(f.trip.Chance, end.failure.Chance...)
		j.describeFailure(f, end.failure)
	}
	if mode := string(end.failure.Mode); j.now.API == cluster.V0 && !slices.Contains(f.Modes, mode) {
		f.Modes = append(f.Modes, mode)
	}
}
