package dryrun

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/reports"
)

// The text shows only so many. JSON has all.
const (
	mostPlans    = 8
	mostRemedies = 3
)

// Formats names the forms of a report.
func Formats() []string { return []string{"text", "json", "feature", "html"} }

// Write writes the report in one of the Formats.
func (r *Report) Write(ctx context.Context, w io.Writer, format string) error {
	switch format {
	case "json":
		out := json.NewEncoder(w)
		out.SetIndent("", "  ")
		out.SetEscapeHTML(false)
		return out.Encode(r)
	case "feature":
		return r.writeFeature(ctx, w)
	case "html":
		return reports.Write(w, format, r.results(), reports.Style{})
	}
	texts := make([]string, len(r.Outcomes))
	for i, o := range r.Outcomes {
		texts[i] = o.text()
	}
	// A catalog's text must not steer the terminal.
	_, err := io.WriteString(w, strings.Map(func(r rune) rune {
		if r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.Join(texts, "\n")))
	return err
}

func (o *Outcome) headline() string { return fmt.Sprintf("OLM %s: %s", o.OLM, o.Ending) }

func (o *Outcome) text() string {
	text := o.headline() + "\n"
	section := func(title string, lines []string) {
		if len(lines) > 0 {
			text += "\n" + title + "  " + strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n  ") + "\n"
		}
	}
	section("", o.packageLines())
	section(fmt.Sprintf("Install plans: %d, approvals: %d\n", len(o.Plans), o.Approvals), o.planLines())
	section("Why:\n", o.why())
	section("Remedies that worked in the simulator, safest first:\n", o.remedyLines())
	section("Notes:\n", o.Notes)
	return text
}

func (o *Outcome) packageLines() []string {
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

func (o *Outcome) planLines() []string {
	var lines []string
	for i, plan := range o.Plans[:min(len(o.Plans), mostPlans)] {
		lines = append(lines, fmt.Sprintf("%d. %s", i+1, strings.Join(plan.Bundles, ", ")))
		if plan.NeedsApproval {
			lines[i] += " (needs approval)"
		}
	}
	if len(o.Plans) > mostPlans {
		lines = append(lines, fmt.Sprintf("and %d more", len(o.Plans)-mostPlans))
	}
	return lines
}

func (o *Outcome) why() []string {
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

// remedyLines gives actions that free several packages once, since each one's line names the others as side effects.
func (o *Outcome) remedyLines() []string {
	var lines []string
	var shown [][]explain.Action
	for _, answer := range o.Explanations {
		for _, remedy := range answer.Remedies[:min(len(answer.Remedies), mostRemedies)] {
			same := func(actions []explain.Action) bool {
				return slices.EqualFunc(actions, remedy.Actions, func(a, b explain.Action) bool { return a.Command == b.Command })
			}
			if !slices.ContainsFunc(shown, same) {
				lines, shown = append(lines, "- "+remedy.String()), append(shown, remedy.Actions)
			}
		}
	}
	return lines
}
