package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/survey/internal/install"
	"github.com/olmspec/olmspec/internal/survey/internal/walk"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// survey is that of one channel under one API. Its starts share a walker, since their paths merge.
type survey struct {
	*view
	of      *packageSurvey
	channel string
	starts  []start

	// head is nil if the channel is gone.
	head     *catalogs.Bundle
	findings []*Finding
	working
}

// working is what a survey needs only while it runs.
type working struct {
	walker    *walk.Walker
	explained map[*walk.Operator]explain.Explanation
	found     map[Identity]*Finding

	bench    *install.Bench
	journeys []journey
	endings  map[waypoint]*ending
	onWay    map[*walk.Node]bool
	detours  map[*edition]*walk.Walker
}

// resolve follows every start through the resolver. In a deep survey it leaves a journey for each, to be simulated.
func (s *survey) resolve(ctx context.Context, tick func()) error {
	if channel := s.now.Channel(s.request()); channel != nil {
		s.head = s.now.Package(s.request()).Bundle(channel.Heads()[0])
	}
	s.walker, s.explained, s.found = walk.NewWalker(s.now, s.arrived), map[*walk.Operator]explain.Explanation{}, map[Identity]*Finding{}
	s.endings, s.onWay, s.detours = map[waypoint]*ending{}, map[*walk.Node]bool{}, map[*edition]*walk.Walker{}
	for _, start := range s.starts {
		states, err := s.follow(ctx, start)
		if limit, ok := errors.AsType[*olmv0.LimitError](err); ok && limit.Unpredictable() {
			if f, isNew := s.finding(Unpredictable, "", start); isNew {
				f.word("OLM's solver goes astray", "", "")
				f.Why = []string{err.Error()}
			}
		} else if err != nil {
			return fmt.Errorf("auditing channel %q of %q: %w", s.channel, s.of.Name, err)
		}
		if s.now.API == cluster.V0 && start.bundle != nil && start.plain() {
			s.checkProviders(start)
		}
		if s.options.Deep {
			s.journeys = append(s.journeys, journey{s, start, states})
		} else {
			tick()
		}
	}
	return ctx.Err()
}

// follow returns the states in which the start begins.
func (s *survey) follow(ctx context.Context, start start) ([]walk.State, error) {
	states, err := s.statesOf(start)
	if err != nil {
		return nil, err
	}
	if len(states) == 0 && s.found[s.identify(Uninstallable, "", start)] == nil {
		s.of.passedOver = append(s.of.passedOver, start.bundle.Name)
	}
	for _, state := range states {
		trips, err := s.walker.Troubles(ctx, state)
		if err != nil {
			return nil, err
		}
		for _, trip := range trips {
			if f, isNew := s.finding(s.kindOf(start, trip), "", start); isNew {
				f.trip = trip
				s.describe(f)
			}
		}
	}
	return states, nil
}

// finding adds one to be filled in, unless a start in another edition or alternative has had it.
func (s *survey) finding(kind Kind, fault string, start start) (_ *Finding, isNew bool) {
	id := s.identify(kind, fault, start)
	if known := s.found[id]; known != nil {
		return known, false
	}
	f := &Finding{Identity: id, Previous: start.origin != nil, scope: s.scope, view: s.view, start: start, head: s.head}
	if f.Culprit = (Culprit{Package: s.of.Name, Channel: s.channel}); start.bundle != nil {
		f.Version, f.Culprit.Bundle = start.bundle.Version, start.bundle.Name
	}
	if start.origin != nil && start.origin.platform != s.Platform {
		f.FromPlatform = start.origin.platform
	}
	s.found[id], s.findings = f, append(s.findings, f)
	return f, true
}

func (s *survey) identify(kind Kind, fault string, start start) Identity {
	id := Identity{Kind: kind, OLM: s.now.API, Catalog: s.of.Catalog, Package: s.of.Name, Channel: s.channel, From: start.from, Fault: fault}
	if start.bundle != nil {
		id.Bundle = start.bundle.Name
	}
	return id
}

func (s *survey) request() walk.Operator {
	return walk.Operator{Catalog: s.of.Catalog, Package: s.of.Name, Channel: s.channel}
}

// statesOf returns the namespaces in which a start begins. For a swap or a switch, its bundle is installed first.
func (s *survey) statesOf(start start) ([]walk.State, error) {
	request := s.request()
	if request.Start, request.Channel = start.bundle, cmp.Or(start.from, s.channel); start.plain() {
		return []walk.State{{request}}, nil
	}
	hops, err := s.olmOf(start.origin).Hops(walk.State{request})
	var states []walk.State
	for _, hop := range hops {
		if hop.Err == nil && hop.To.Followed().Bundle != nil {
			hop.To[0].Channel = s.channel
			states = append(states, s.carriedOver(hop.To))
		}
	}
	return states, err
}

// carriedOver lets a state from another edition meet today's, where its bundles are the same.
func (s *survey) carriedOver(state walk.State) walk.State {
	for i, operator := range state {
		if pkg := s.now.Package(operator); pkg != nil {
			if today := pkg.Bundle(operator.Bundle.Name); today != nil && s.options.Deep && s.bench.Same(today, operator.Bundle) {
				state[i].Bundle = today
			}
		}
	}
	return state
}

// arrived says whether the head is installed. OLM v1 knows only versions, so there a higher one counts too.
func (s *survey) arrived(state walk.State) bool {
	installed := state.Followed().Bundle
	if installed == nil || s.head == nil {
		return false
	}
	return installed.Name == s.head.Name || s.now.API == cluster.V1 && walk.Compare(installed, s.head) > 0
}

func (s *survey) kindOf(start start, trip walk.Trip) Kind {
	switch {
	case trip.Trouble == walk.Loops:
		return Loop
	case trip.Trouble == walk.Descends:
		return Downgrade
	case trip.Trouble == walk.RestsShort && start.bundle == nil:
		return InstallsBelowHead
	case trip.Trouble == walk.RestsShort:
		return Stranded
	case s.whatIsGone(start, trip.States[trip.At]) != "":
		return Dropped
	}
	return Uninstallable
}

const ownEntry = "the installed entry"

// whatIsGone names the part of a catalog that an installed operator relies on and that is no longer there, if any.
// On OLM v1 that can be its own entry, without which an extension that has no successor resolves to nothing.
func (v *view) whatIsGone(start start, state walk.State) string {
	for _, operator := range state {
		isInstalled := func(entry catalogs.Entry) bool { return entry.Name == operator.Bundle.Name }
		switch channel := v.now.Channel(operator); {
		case v.now.Package(operator) == nil:
			return "package " + operator.Package
		case channel == nil:
			return "channel " + operator.Channel + " of " + operator.Package
		case v.now.API == cluster.V1 && start.origin != nil && start.from == "" && !slices.ContainsFunc(channel.Entries, isInstalled):
			return ownEntry
		}
	}
	return ""
}
