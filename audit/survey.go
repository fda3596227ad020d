package audit

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/olmspec/olmspec/audit/internal/walk"
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// survey is the audit of one channel under one API. Its starts share a walker, since their paths merge.
type survey struct {
	*scope
	packageIn
	channel string
	starts  []start

	// head is nil if the channel is gone.
	head      *catalogs.Bundle
	explained map[*walk.Operator]explain.Explanation
	found     map[identity]bool
	findings  []*finding
	// passedOver names the bundle of each start that could not be set up.
	passedOver []string
}

func (s *survey) run(ctx context.Context, tick func()) error {
	if channel := s.now.Channel(s.request()); channel != nil {
		s.head = s.now.Package(s.request()).Bundle(channel.Heads()[0])
	}
	s.explained = map[*walk.Operator]explain.Explanation{}
	s.found = map[identity]bool{}
	walker := walk.NewWalker(s.now, s.arrived)
	for _, start := range s.starts {
		err := s.follow(ctx, walker, start)
		if limit, ok := errors.AsType[*olmv0.LimitError](err); ok && limit.Unpredictable() {
			if id := s.identify(unpredictable, start); s.isNew(id) {
				s.findings = append(s.findings, &finding{
					identity: id, start: start, head: s.head, headline: "OLM's solver goes astray", explanation: []string{err.Error()},
				})
			}
		} else if err != nil {
			return err
		}
		if s.now.API == cluster.V0 && start.bundle != nil && !start.previous && start.from == "" {
			s.checkProviders(start)
		}
		tick()
	}
	return ctx.Err()
}

func (s *survey) follow(ctx context.Context, walker *walk.Walker, start start) error {
	states, err := s.statesOf(start)
	if err != nil {
		return err
	}
	if len(states) == 0 && !s.found[s.identify(uninstallable, start)] {
		s.passedOver = append(s.passedOver, start.bundle.Name)
	}
	for _, state := range states {
		trips, err := walker.Troubles(ctx, state)
		if err != nil {
			return err
		}
		for _, trip := range trips {
			if id := s.identify(s.kindOf(start, trip), start); s.isNew(id) {
				s.findings = append(s.findings, s.describe(id, start, trip))
			}
		}
	}
	return nil
}

// isNew is true the first time that it is asked about a finding.
func (s *survey) isNew(id identity) bool {
	known := s.found[id]
	s.found[id] = true
	return !known
}

func (s *survey) request() walk.Operator {
	return walk.Operator{Catalog: s.catalog, Package: s.pkg, Channel: s.channel}
}

// statesOf returns the namespaces in which a start begins. For a swap or a switch, its bundle is installed first.
func (s *survey) statesOf(start start) ([]walk.State, error) {
	request := s.request()
	request.Start, request.Channel = start.bundle, cmp.Or(start.from, s.channel)
	if !start.previous && start.from == "" {
		return []walk.State{{request}}, nil
	}
	hops, err := s.origin(start).Hops(walk.State{request})
	var states []walk.State
	for _, hop := range hops {
		if hop.Err == nil && hop.To.Followed().Bundle != nil {
			hop.To[0].Channel = s.channel
			states = append(states, hop.To)
		}
	}
	return states, err
}

// origin is OLM as it was when the start's bundle was installed.
func (s *scope) origin(start start) walk.OLM {
	if start.previous {
		return s.before
	}
	return s.now
}

// arrived says whether the head is installed. OLM v1 knows only versions, so there a higher one counts too.
func (s *survey) arrived(state walk.State) bool {
	installed := state.Followed().Bundle
	if installed == nil || s.head == nil {
		return false
	}
	return installed.Name == s.head.Name || s.now.API == cluster.V1 && walk.Compare(installed, s.head) > 0
}

func (s *survey) kindOf(start start, trip walk.Trip) kind {
	switch {
	case trip.Trouble == walk.Loops:
		return loop
	case trip.Trouble == walk.Descends:
		return downgrade
	case trip.Trouble == walk.RestsShort && start.bundle == nil:
		return installsBelowHead
	case trip.Trouble == walk.RestsShort:
		return stranded
	case s.whatIsGone(start, trip.States[trip.At]) != "":
		return dropped
	}
	return uninstallable
}

// whatIsGone names the part of a catalog that an installed operator relies on and that is no longer there, if any.
// On OLM v1 that can be its own entry, without which an extension that has no successor resolves to nothing.
func (s *scope) whatIsGone(start start, state walk.State) string {
	for _, operator := range state {
		isInstalled := func(entry catalogs.Entry) bool { return entry.Name == operator.Bundle.Name }
		switch channel := s.now.Channel(operator); {
		case s.now.Package(operator) == nil:
			return "package " + operator.Package
		case channel == nil:
			return "channel " + operator.Channel + " of " + operator.Package
		case s.now.API == cluster.V1 && start.previous && start.from == "" && !slices.ContainsFunc(channel.Entries, isInstalled):
			return "the installed entry"
		}
	}
	return ""
}

func (s *survey) identify(kind kind, start start) identity {
	id := identity{Kind: kind, OLM: s.now.API, Catalog: s.catalog, Package: s.pkg, Channel: s.channel, From: start.from}
	if start.bundle != nil {
		id.Bundle = start.bundle.Name
	}
	return id
}
