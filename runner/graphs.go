package runner

import (
	"cmp"
	"context"
	"slices"

	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/steps"
)

// drawGraphs returns the upgrade graphs of a trial that failed, or of any if a report shows passes too.
func (t *trial) drawGraphs(ctx context.Context) []reports.Graph {
	failure := t.failure
	if t.backend == t.tally.plan.real {
		failure = cmp.Or(failure, t.tally.difference)
	}
	if t.proving != "" || failure == nil && !t.tally.plan.Timelines {
		return nil
	}
	var claim *steps.Mismatch
	if failure != nil && failure.Cause == reports.FalseClaim {
		claim = &steps.Mismatch{Message: failure.Message, Expected: failure.Expected, Found: failure.Found}
	}
	// A graph only illustrates, so a cluster that no longer answers costs the picture and not the result.
	journeys, _ := t.world.Journeys(ctx, claim)
	var claimed, others []reports.Graph
	for _, journey := range journeys {
		graph := reports.NewGraph(journey.Package, journey.Channel, journey.Path, journey.Installed, goalOf(journey))
		switch {
		case len(graph.Entries) < 2:
		case journey.Expected != "":
			claimed = append(claimed, graph)
		case failure != nil:
			others = append(others, graph)
		default:
			others = append(others, graph.Abridged())
		}
	}
	return slices.Concat(claimed, others)
}

// goalOf is the bundle that was not reached: the one that the scenario expected, or else the channel's head.
func goalOf(journey steps.Journey) string {
	goal := journey.Expected
	if channel := journey.Package.Channel(journey.Channel); goal == "" && channel != nil {
		if heads := channel.Heads(); len(heads) == 1 && !slices.Contains(journey.Path, heads[0]) {
			goal = heads[0]
		}
	}
	if goal == journey.Installed {
		return ""
	}
	return goal
}
