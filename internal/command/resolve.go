package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/report/ticket"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
	"github.com/olmspec/olmspec/reports"
)

// Question is what "olmspec resolve" is asked.
type Question struct {
	fleet.Given
	// OLMs name the APIs. With none named, the input decides.
	OLMs []string
	// ToPlatform asks for the order of work that leads there. ToCatalogs are each [PLATFORM=][NAME=]PLACE.
	ToPlatform string
	ToCatalogs []string
}

// Resolve says what each API would do in each namespace of each cluster.
func Resolve(ctx context.Context, q Question, opened []source.Opened, outputs *Outputs) (_ Report, err error) {
	options := fleet.Options{Remember: outputs.Has("feature")}
	if len(q.OLMs) > 0 {
		if options.APIs, err = report.ParseAPIs(q.OLMs); err != nil {
			return nil, err
		}
	}
	if q.ToPlatform != "" {
		return planUpgrade(ctx, q, options.APIs, opened, outputs)
	} else if len(q.ToCatalogs) > 0 {
		return nil, errors.New("--to-catalog needs --to-platform; to try another catalog on the same platform, give it as --catalog")
	}
	if outputs.Has("extensions") {
		options.APIs = []cluster.API{cluster.V0, cluster.V1}
	}
	f, err := q.Read(ctx, opened)
	if err != nil {
		return nil, err
	}
	resolution, err := f.Resolve(ctx, options)
	if err != nil {
		return nil, err
	}
	if err = fleet.Unanswered(f, resolution.Answers); err != nil && f.Only() != nil {
		return nil, err
	}
	var played []*dryrun.Outcome
	for _, n := range f.Namespaces {
		played = append(played, resolution.Answers[n].Value.Each...)
	}
	outcomes := ticket.Resolution(resolution, outcomeOf)
	outcomes.Title, outcomes.Asked, outcomes.Warnings = outputs.Title, Asked(ctx, f.APIs(options.APIs), opened), warningsOf(opened)
	outcomes.Asked.Platforms = f.Platforms()
	write := withFormat("feature", outcomes.Write, outcomes.Asked, func(w io.Writer) error { return dryrun.WriteFeature(ctx, w, played) })
	write = withFormat("extensions", write, outcomes.Asked, func(w io.Writer) error { return ticket.WriteExtensions(w, resolution) })
	return write, ending(outcomes, resolution.Resolved(), err)
}

// ending is the command's error. A part that could not be checked outweighs one that fails, and is put in the report.
func ending(outcomes *report.Outcomes, good bool, unanswered error) error {
	if unanswered != nil {
		outcomes.Error = unanswered.Error()
	} else if !good {
		return ErrFailed
	}
	return unanswered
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

// withFormat adds to a report a format that has comments after "#", as Gherkin and YAML do.
func withFormat(name string, others Report, asked *reports.Asked, write func(io.Writer) error) Report {
	return func(w io.Writer, format string, style reports.Style) error {
		if format != name {
			return others(w, format, style)
		}
		err := write(w)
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
