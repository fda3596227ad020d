package command

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
	"github.com/olmspec/olmspec/reports"
)

// Resolve says what each of the named APIs would do. With none named, the input decides.
func Resolve(ctx context.Context, given dryrun.Arguments, opened []source.Opened, olms []string) (Report, error) {
	input, err := given.Read(opened)
	if err != nil {
		return nil, err
	}
	if len(olms) == 0 {
		olms = []string{string(input.API)}
	}
	apis, err := report.ParseAPIs(olms)
	if err != nil {
		return nil, err
	}
	played, err := input.Run(ctx, apis)
	if err != nil {
		return nil, err
	}
	outcomes := &report.Outcomes{Title: "olmspec resolve", Asked: Asked(ctx, apis, opened), Warnings: warningsOf(opened)}
	outcomes.Asked.Platforms = []string{input.Platform.String()}
	var headings []string
	for i, o := range played.Outcomes {
		outcomes.Each = append(outcomes.Each, outcomeOf(o))
		headings = append(headings, outcomes.Each[i].Heading)
	}
	outcomes.Summary = strings.Join(headings, "; ")
	if !played.Resolved() {
		err = ErrFailed
	}
	return withFeature(outcomes.Write, outcomes.Asked, func(w io.Writer) error { return played.WriteFeature(ctx, w) }), err
}

func warningsOf(opened []source.Opened) []string {
	var warnings []string
	for _, o := range opened {
		for _, warning := range o.Content.Warnings() {
			warnings = append(warnings, warning.String())
		}
	}
	return warnings
}

// withFeature adds the format "feature" to a report.
func withFeature(others Report, asked *reports.Asked, feature func(io.Writer) error) Report {
	return func(w io.Writer, format string, style reports.Style) error {
		if format != "feature" {
			return others(w, format, style)
		}
		err := feature(w)
		if err == nil {
			_, err = fmt.Fprintf(w, "\n# Asked:\n#   %s\n", strings.Join(asked.Lines(), "\n#   "))
		}
		return err
	}
}

// A terminal shows only so many plans, and other ways that chance can go.
const (
	mostPlans  = 8
	mostOthers = 3
)

func outcomeOf(o *dryrun.Outcome) report.Outcome {
	outcome := report.Outcome{
		Heading: fmt.Sprintf("OLM %s: %s", o.OLM, o.Ending), Status: render.Failed, Record: o,
		Graphs: func() []diagram.Graph { return graphsOf(o) },
		Sections: []render.Section{
			{Lines: o.PackageLines(), Fixed: true},
			{Heading: fmt.Sprintf("Install plans: %d, approvals: %d", len(o.Plans), o.Approvals), Lines: o.PlanLines(), Most: mostPlans},
			{Heading: "Why:", Lines: o.Why()},
			{Heading: "Remedies that worked in the simulator, safest first:", Lines: o.RemedyLines()},
			{Heading: "Notes:", Lines: o.Notes, Most: len(o.Notes) - o.Others() + mostOthers},
		},
	}
	if o.Ending == dryrun.Resolves {
		outcome.Status = render.Passed
	}
	return outcome
}

func graphsOf(o *dryrun.Outcome) []diagram.Graph {
	var graphs []diagram.Graph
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
		graphs = append(graphs, diagram.NewGraph(p, cmp.Or(went.Channel, whatif.ChannelWith(p, cmp.Or(blocked, last))), went.Bundles, last, blocked))
	}
	return graphs
}
