package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/audit/internal/walk"
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/explain"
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
