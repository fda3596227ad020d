package dryrun

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/olmspec/olmspec/explain"
)

// mostRemedies is how many of a package's remedies are worded. JSON has all.
const mostRemedies = 3

// PackageLines has a row for each package, and then the path of each that moved.
func (o *Outcome) PackageLines() []string {
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	var paths []string
	for _, p := range o.Packages {
		version, origin := p.Version, []string{}
		if version == "" {
			version = "not installed"
		}
		for _, part := range [][2]string{{"catalog ", p.Catalog}, {"channel ", p.Channel}, {"needed by ", p.NeededBy}} {
			if part[1] != "" {
				origin = append(origin, part[0]+part[1])
			}
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\n", p.Name, version, strings.Join(origin, ", "))
		if len(p.Path) > 1 {
			paths = append(paths, p.Name+" goes "+strings.Join(p.Path, " -> "))
		}
	}
	columns.Flush()
	var lines []string
	for line := range strings.Lines(table.String()) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return append(lines, paths...)
}

// PlanLines lists the InstallPlans.
func (o *Outcome) PlanLines() []string {
	var lines []string
	for i, plan := range o.Plans {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, strings.Join(plan.Bundles, ", ")))
		if plan.NeedsApproval {
			lines[i] += " (needs approval)"
		}
	}
	return lines
}

// Others is how many other ways chance can go. Each has a note, and those come last.
func (o *Outcome) Others() int { return len(o.others) }

// Why has the lines of all explanations, once each.
func (o *Outcome) Why() []string {
	var lines []string
	for _, answer := range o.Explanations {
		for _, line := range answer.Text {
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// RemedyLines gives actions that free several packages once, since each one's line names the others as side effects.
func (o *Outcome) RemedyLines() []string {
	var lines []string
	var shown [][]explain.Action
	for _, answer := range o.Explanations {
		for _, remedy := range answer.Remedies[:min(len(answer.Remedies), mostRemedies)] {
			same := func(actions []explain.Action) bool {
				return slices.EqualFunc(actions, remedy.Actions, func(a, b explain.Action) bool { return a.Command == b.Command })
			}
			if !slices.ContainsFunc(shown, same) {
				lines, shown = append(lines, fmt.Sprintf("- %s [%s]", remedy, remedy.Risk)), append(shown, remedy.Actions)
			}
		}
	}
	return lines
}
