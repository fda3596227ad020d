package survey

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/survey/internal/walk"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// describe fills in the finding for a path that went wrong.
func (s *survey) describe(f *Finding) {
	trip := f.trip
	state := trip.States[trip.At]
	switch f.Kind {
	case Dropped:
		gone := s.whatIsGone(f.start, state)
		f.word(gone+" is gone, so resolution fails", "", "")
		f.Cause, f.Why, f.lacksEdge = gone, s.explainState(state).Lines(), gone == ownEntry
	case Uninstallable:
		s.describeRefusal(f, state)
	case InstallsBelowHead:
		f.word(fmt.Sprintf("a fresh install lands on %s, and the head is %s", f.stop().Version, s.head.Version), "", "")
		if len(f.Path()) == 1 {
			state = trip.States[0] // It is the first resolution that passes over the head.
		}
		why := s.explainState(state)
		f.Cause, f.Why = string(why.Culprit().Kind), why.Lines()
	case Stranded:
		why, stop := s.explainState(state), f.stop().Version
		f.Cause, f.Why, f.lacksEdge = string(why.Culprit().Kind), why.Lines(), wantsEdge(why)
		if f.word("upgrades stop at ", stop, ", and the head is "+s.head.Version); !f.lacksEdge {
			f.group = stop
		}
	case Downgrade:
		f.Cause = fmt.Sprintf("%s is followed by %s", f.stop().Version, trip.States[trip.At+1].Followed().Bundle.Version)
		f.word(f.Cause, "", "")
		s.describeHops(f, trip.States[trip.At:trip.At+2], s.of.Name)
		return
	default:
		cycle := cycleOf(trip)
		f.word(fmt.Sprintf("%s goes round %s for ever", cycle[0].Package, english.And(versionsOf(cycle))), "", "")
		f.Cause = cycle[0].Name
		s.describeHops(f, trip.States[trip.At:], cycle[0].Package)
		return
	}
	// What stops short is the head's to mend. What cannot be resolved at once is the start's own fault.
	if s.head != nil && (f.Kind != Uninstallable || f.Bundle == "" || f.stop() != nil) {
		f.Culprit.Bundle = s.head.Name
	}
}

func wantsEdge(why explain.Explanation) bool {
	return why.Culprit().Kind == explain.NoEdge || why.Culprit().Kind == explain.SkippedEdge
}

func (s *survey) describeRefusal(f *Finding, state walk.State) {
	why := s.explainState(state)
	lacking, cause := failureOf(f.trip.Err, state.Followed())
	f.Why, f.Cause, f.group = why.Lines(), lacking+cause, cause
	switch f.lacksEdge = f.stop() != nil && wantsEdge(why); {
	case why.Culprit().Kind == explain.HasDependency:
		f.Cause, f.group = string(explain.HasDependency), ""
		f.word("OLM v1 refuses a bundle that has a dependency", "", "")
	case f.stop() == nil:
		f.word("resolution fails"+lacking, "", "")
	default:
		f.word("resolution fails once ", f.stop().Version, " is installed"+lacking)
	}
	if f.lacksEdge {
		f.Cause, f.group = string(why.Culprit().Kind), ""
	} else if why.Culprit().Kind == explain.Unresolvable {
		f.group = f.trip.Err.Error() // The message may name other versions than the start's, so none is taken out.
	}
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
func failureOf(err error, operator walk.Operator) (forWantOf, message string) {
	var lacking []string
	for _, c := range deadEnds(err) {
		if c.Kind == olmv0.BundleRequires {
			lacking = append(lacking, cmp.Or(c.Requirement.Package, c.Requirement.API.Kind, "an operator "+c.Requirement.Text))
		}
	}
	if slices.Sort(lacking); len(lacking) > 0 {
		return " for want of " + english.And(slices.Compact(lacking)), ""
	}
	if start := operator.Start; start != nil {
		return "", strings.NewReplacer(start.Name, "", start.Version, "").Replace(err.Error())
	}
	return "", err.Error()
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
	question := explain.Question{Package: s.of.Name}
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

// describeHops says by which field of the catalog a package makes each of its hops between the states, and blames the
// one that leads down.
func (v *view) describeHops(f *Finding, states []walk.State, pkg string) {
	last := states[len(states)-1]
	channel := v.now.Channel(last[slices.IndexFunc(last, func(o walk.Operator) bool { return o.Package == pkg })])
	path := pathOf(states, pkg)
	for i, to := range path[1:] {
		field, how := edgeBetween(channel, path[i], to)
		if f.Why = append(f.Why, fmt.Sprintf("%s %s goes to %s, %s.", pkg, path[i].Version, to.Version, how)); walk.Compare(to, path[i]) < 0 {
			f.Culprit = Culprit{Package: pkg, Channel: channel.Name, Bundle: to.Name, Field: string(field)}
		}
	}
}

func edgeBetween(channel *catalogs.Channel, from, to *catalogs.Bundle) (_ edge.Kind, how string) {
	for _, entry := range channel.Entries {
		if entry.Name != to.Name {
			continue
		}
		switch kind := edge.Into(entry)(from.Name, from.Version); kind {
		case edge.Replaces, edge.Skips:
			return kind, fmt.Sprintf("which %s it", kind)
		case edge.SkipRange:
			return kind, fmt.Sprintf("whose skipRange %q covers it", entry.SkipRange)
		}
	}
	return "", "which OLM takes for its successor"
}
