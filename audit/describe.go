package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/audit/internal/walk"
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// describe makes the finding for a path that went wrong, with its headline and explanation.
func (s *survey) describe(id identity, start start, trip walk.Trip) *finding {
	f := &finding{identity: id, start: start, trip: trip, head: s.head}
	state := trip.States[trip.At]
	installed := state.Followed().Bundle
	switch id.Kind {
	case dropped:
		f.headline, f.explanation = s.whatIsGone(start, state)+" is gone, so resolution fails", s.explainState(state).Lines()
	case uninstallable:
		why := s.explainState(state)
		f.headline, f.cause = failureOf(trip.Err, state.Followed())
		if f.explanation = why.Lines(); why.Culprit().Kind == explain.HasDependency {
			f.headline, f.cause = "OLM v1 refuses a bundle that has a dependency", ""
		} else if why.Culprit().Kind == explain.Unresolvable {
			f.cause = trip.Err.Error() // The message may name other versions than the start's, so none is taken out.
		}
	case installsBelowHead:
		if len(f.path()) == 1 {
			state = trip.States[0] // It is the first resolution that passes over the head.
		}
		f.headline = fmt.Sprintf("a fresh install lands on %s, and the head is %s", installed.Version, s.head.Version)
		f.explanation = s.explainState(state).Lines()
	case stranded:
		why, where := s.explainState(state), installed.Version
		if culprit := why.Culprit(); culprit.Kind == explain.SkippedEdge {
			where = "an entry whose successor is skipped"
		}
		f.headline, f.explanation = fmt.Sprintf("upgrades stop at %s, and the head is %s", where, s.head.Version), why.Lines()
	case downgrade:
		f.headline = fmt.Sprintf("%s is followed by %s", installed.Version, trip.States[trip.At+1].Followed().Bundle.Version)
		f.explanation = s.edgesTaken(trip.States[trip.At:trip.At+2], s.pkg)
	default:
		cycle := cycleOf(trip)
		f.headline = fmt.Sprintf("%s goes round %s for ever", cycle[0].Package, listed(versionsOf(cycle)))
		f.explanation = s.edgesTaken(trip.States[trip.At:], cycle[0].Package)
	}
	return f
}

// cycleOf returns the bundles, in order of version, of the first package that keeps moving in a loop.
func cycleOf(trip walk.Trip) []*catalogs.Bundle {
	round := trip.States[trip.At:]
	var cycle []*catalogs.Bundle
	for _, operator := range round[0] {
		if len(cycle) < 2 {
			cycle = pathOf(round, operator.Package)
		}
	}
	return slices.Compact(byVersion(cycle))
}

// failureOf gives the part of a failure that several entries can share: what they lack, or else OLM's message
// without the entry.
func failureOf(err error, operator walk.Operator) (headline, cause string) {
	headline = "resolution fails"
	if operator.Bundle != nil {
		headline += " once " + operator.Bundle.Version + " is installed"
	}
	var lacking []string
	for _, c := range deadEnds(err) {
		if c.Kind == olmv0.BundleRequires {
			lacking = append(lacking, cmp.Or(c.Requirement.Package, c.Requirement.API.Kind, "an operator "+c.Requirement.Text))
		}
	}
	if slices.Sort(lacking); len(lacking) > 0 {
		return headline + " for want of " + listed(slices.Compact(lacking)), ""
	}
	if start := operator.Start; start != nil {
		return headline, strings.NewReplacer(start.Name, "", start.Version, "").Replace(err.Error())
	}
	return headline, err.Error()
}

// deadEnds are the constraints of an unsatisfiable resolution that ask for something that no catalog has.
func deadEnds(err error) []olmv0.Constraint {
	unsatisfiable, ok := errors.AsType[*olmv0.UnsatisfiableError](err)
	if !ok {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(unsatisfiable.Constraints), func(c olmv0.Constraint) bool {
		return len(c.Entries) > 0 || c.Kind != olmv0.BundleRequires && c.Kind != olmv0.PackageMissing && c.Kind != olmv0.ChannelMissing
	})
}

// explainState says why a resolution fails, or does not give the head. Many starts end in one state, and the walker
// hands out that state's one copy, so its address tells it apart.
func (s *survey) explainState(state walk.State) explain.Explanation {
	e, known := s.explained[&state[0]]
	if known {
		return e
	}
	question := explain.Question{Package: s.pkg}
	if s.head != nil {
		question.Version = s.head.Version
	}
	if s.now.API == cluster.V1 {
		e = explain.V1(s.now.ProblemV1(state), question)
	} else {
		e = explain.V0(s.now.ProblemV0(state), question)
	}
	s.explained[&state[0]] = e
	return e
}

// edgesTaken says by which field of the catalog a package makes each of its hops between the states.
func (s *scope) edgesTaken(states []walk.State, pkg string) []string {
	last := states[len(states)-1]
	channel := s.now.Channel(last[slices.IndexFunc(last, func(o walk.Operator) bool { return o.Package == pkg })])
	path := pathOf(states, pkg)
	var lines []string
	for i, to := range path[1:] {
		lines = append(lines, fmt.Sprintf("%s %s goes to %s, %s.", pkg, path[i].Version, to.Version, edgeBetween(channel, path[i], to)))
	}
	return abridged(lines)
}

func edgeBetween(channel *catalogs.Channel, from, to *catalogs.Bundle) string {
	for _, entry := range channel.Entries {
		if entry.Name != to.Name {
			continue
		}
		switch kind := edge.Into(entry)(from.Name, from.Version); kind {
		case edge.Replaces, edge.Skips:
			return fmt.Sprintf("which %s it", kind)
		case edge.SkipRange:
			return fmt.Sprintf("whose skipRange %q covers it", entry.SkipRange)
		}
	}
	return "which OLM takes for its successor"
}
