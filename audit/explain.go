package audit

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/audit/internal/walk"
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/catalog/edge"
)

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
