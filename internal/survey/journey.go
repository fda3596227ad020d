package survey

import (
	"cmp"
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

func (j journey) name() startName {
	return startName{j.channel, j.start.from, j.identify("", "", j.start).Bundle}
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
	name := j.name()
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
	at, outcome, err := j.advance(ctx, install.Empty(install.Setting{API: j.now.API, Mode: mode, AddOns: j.Assume}, on), state)
	if err != nil {
		return reach{}, reach{}, err
	}
	installed = reach{simulated: outcome.Unknown == nil, noManifests: j.lacksManifests(state)}
	if outcome.Failure != nil && j.start.plain() {
		j.noteFailure(InstallFails, &ending{state: j.states[0], failure: outcome.Failure, chance: first.Chance})
	}
	if !outcome.Works() {
		return installed, reach{}, nil
	}
	j.of.ranOnV1 = j.of.ranOnV1 || j.now.API == cluster.V1
	end, err := j.upgrade(ctx, append([]*walk.Node{first.Next}, j.detour(ctx, first.Next)...), at)
	if err != nil {
		return reach{}, reach{}, err
	}
	if end.failure != nil {
		j.noteFailure(UpgradeFails, end)
	}
	return installed, reach{simulated: true, noManifests: installed.noManifests || end.noManifests}, nil
}

// detour is for a start that cannot go on after its swap or switch. A cluster may have upgraded it before then, and so
// carries what it left to a release that can. It returns the states up to that release, if there is one.
func (j journey) detour(ctx context.Context, n *walk.Node) []*walk.Node {
	if j.start.plain() || j.head == nil || len(n.Moves()) > 0 || j.arrived(n.State) {
		return nil
	}
	before, state := j.walkerIn(j.start.origin), slices.Clone(n.State)
	state[0].Channel = cmp.Or(j.start.from, j.channel)
	if _, err := before.Troubles(ctx, state); err != nil {
		return nil // The start has its finding, and the survey of that edition meets the same limit.
	}
	var way []*walk.Node
	for moves := before.Node(state).Moves(); len(moves) > 0; moves = moves[0].Next.Moves() {
		state = j.carriedOver(slices.Clone(moves[0].To))
		state[0].Channel = j.channel
		next := j.walker.Node(state)
		if _, err := j.walker.Troubles(ctx, state); err != nil || slices.Contains(way, next) {
			return nil
		}
		if way = append(way, next); len(next.Moves()) > 0 {
			return way
		}
	}
	return nil
}

// walkerIn walks in an edition, or with nil in today's catalogs, towards no head.
func (s *survey) walkerIn(origin *edition) *walk.Walker {
	if s.detours[origin] == nil {
		s.detours[origin] = walk.NewWalker(s.olmOf(origin), func(walk.State) bool { return true })
	}
	return s.detours[origin]
}

// upgrade takes an installed start through the states before its swap or switch, to today's platform, and on from there.
func (j journey) upgrade(ctx context.Context, way []*walk.Node, at install.Position) (*ending, error) {
	here := &ending{state: way[0].State}
	if len(way) > 1 {
		next, outcome, err := j.advance(ctx, at, way[1].State)
		if err != nil || !outcome.Works() {
			return here, err // That failure is the earlier edition's.
		}
		if here.further, err = j.upgrade(ctx, way[1:], next); err == nil {
			here.failure, here.noManifests = here.further.failure, here.further.noManifests || j.lacksManifests(way[1].State)
		}
		return here, err
	}
	if at.Platform != j.Platform {
		next, outcome, err := j.bench.Move(ctx, at, j.Platform)
		if err != nil {
			return nil, err
		}
		j.of.note(here.state.Followed().Bundle, outcome)
		if at, here.failure = next, outcome.Failure; !outcome.Works() {
			return here, nil
		}
	}
	return j.ahead(ctx, way[0], at)
}

func (s *survey) advance(ctx context.Context, at install.Position, to walk.State) (install.Position, *install.Outcome, error) {
	next, outcome, err := s.bench.Advance(ctx, at, to.Bundles())
	if err == nil {
		s.of.note(to.Followed().Bundle, outcome)
	}
	return next, outcome, err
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
		next, outcome, err := s.advance(ctx, at, hop.To)
		if err != nil {
			return nil, err
		}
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
	f, isNew := j.finding(kind, end.failure.Gist, j.start)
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
