package dryrun

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/reports"
)

// results puts the report in the form from which a page is made.
func (r *Report) results() *reports.Results {
	results := &reports.Results{Title: "olmspec resolve", Noun: "dry run", Started: time.Now()}
	var headlines []string
	for _, o := range r.Outcomes {
		headlines = append(headlines, o.headline())
		entry := reports.Scenario{Feature: o.Title(), Name: o.headline(), API: string(o.OLM), Status: reports.Passed, Graphs: o.graphs()}
		facts, reasons := slices.Concat(o.packageLines(), o.planLines(), o.Notes), slices.Concat(o.why(), o.remedyLines())
		if o.Ending == Resolves {
			facts = append(facts, reasons...)
		} else {
			entry.Status, entry.Failure = reports.Failed, &reports.Failure{Cause: reports.FalseClaim, Message: o.headline(), Explanation: reasons}
		}
		for _, fact := range facts {
			entry.Steps = append(entry.Steps, reports.Step{Text: fact, Status: reports.Passed})
		}
		results.Scenarios = append(results.Scenarios, entry)
	}
	results.Summary = strings.Join(headlines, "; ")
	return results
}

func (o *Outcome) graphs() []reports.Graph {
	var graphs []reports.Graph
	for _, went := range o.Packages {
		p := went.Content
		if p == nil {
			continue
		}
		var last, blocked string
		if len(went.Bundles) > 0 {
			last = went.Bundles[len(went.Bundles)-1]
		}
		for _, answer := range o.Explanations {
			if goal := p.BundleAt(answer.Goal); answer.Stuck && answer.Package == went.Name && goal != nil {
				blocked = goal.Name
			}
		}
		graphs = append(graphs, reports.NewGraph(p, cmp.Or(went.Channel, whatif.ChannelWith(p, cmp.Or(blocked, last))), went.Bundles, last, blocked))
	}
	return graphs
}
