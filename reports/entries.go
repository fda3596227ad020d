package reports

import (
	_ "embed"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/report/render"
)

// report describes the results for the formats that all commands share.
func (r *Results) report() *render.Report {
	report := &render.Report{
		Title: r.title(), Noun: r.noun(), Summary: r.summary(), Status: render.Status(r.status()),
		Asked: r.Asked, Error: r.Error, Warnings: r.warnings(), Started: r.Started, Duration: r.Duration, Tests: true,
	}
	appendix := func(heading string, write func(printer)) {
		text := render.Capture(func(p render.Printer) { write(printer{p}) })
		report.Appendix = append(report.Appendix, render.Section{Heading: heading, Lines: []string{text}})
	}
	differences, underEachAPI := r.apiDifferences(), map[*Scenario][]*Scenario{}
	for _, runs := range differences {
		for _, run := range runs {
			underEachAPI[run] = runs
		}
	}
	if len(differences) > 0 {
		appendix("The APIs differ on "+english.Count(len(differences), r.noun()), func(p printer) { p.apiDifferences(differences) })
	}
	for _, skipped := range r.skipsByReason() {
		appendix("Skipped: "+skipped[0].SkipReason, func(p printer) { p.names(0, skipped) })
	}
	if r.Coverage != nil {
		report.Coverage = r.Coverage.Page()
		appendix("Coverage", func(p printer) { r.Coverage.Write(p.Printer) })
	}
	for _, s := range r.all() {
		report.Entries = append(report.Entries, r.entry(s, underEachAPI[s]))
	}
	return report
}

func (r *Results) entry(s *Scenario, underEachAPI []*Scenario) render.Entry {
	e := render.Entry{
		Name: s.title(), API: s.API, File: s.File, Suite: s.Feature, Line: s.Line, FaultLine: s.faultLine(),
		Status: render.Status(s.Status), Note: s.headline() + s.SkipReason, Duration: s.Duration,
		Keywords: s.keywords(), Differs: underEachAPI != nil,
		Details: func(w io.Writer) error {
			return detailsTemplate().ExecuteTemplate(w, "details", detailsOf(r, s, underEachAPI))
		},
	}
	if s.Status == Failed {
		e.Text = failureText(r, s)
	}
	if s.Failure != nil {
		e.Cause = string(s.Failure.Cause)
	}
	return e
}

// keywords is the scenario as it is written, a line for each part. A failure's text is searched besides.
func (s *Scenario) keywords() string {
	lines := slices.Concat([]string{s.Feature, s.Rule}, s.Tags, s.Variants)
	for _, step := range s.Steps {
		lines = append(lines, step.Keyword+" "+step.Text, step.DocString)
		for _, row := range step.Table {
			lines = append(lines, "| "+strings.Join(row, " | ")+" |")
		}
	}
	return strings.Join(lines, "\n")
}

//go:embed details.html
var detailsMarkup string

var detailsTemplate = sync.OnceValue(func() *template.Template { return render.Template(detailsMarkup) })

// details is what a row of the page opens to.
type details struct {
	*Scenario
	Setting, Rerun          string
	ExpectedSide, FoundSide string
	Comparison              []comparedRow
	Outcomes                []apiOutcome
	// ShowTrace is set where no step has a timeline, so that the last transitions would repeat nothing.
	ShowTrace bool
}

type apiOutcome struct{ API, Outcome string }

func detailsOf(results *Results, s *Scenario, underEachAPI []*Scenario) details {
	d := details{Scenario: s, Setting: s.setting(), Rerun: results.rerun(s)}
	if s.Alternatives > 1 {
		d.Setting += ", in " + english.Count(s.Alternatives, "alternative")
	}
	if len(s.Caught) > 0 {
		d.Setting += "; catches " + strings.Join(s.Caught, ", ")
	}
	if s.Failure != nil {
		d.ExpectedSide, d.FoundSide = s.sides()
		d.Comparison = s.Failure.comparison()
		d.ShowTrace = !slices.ContainsFunc(s.Steps, func(step Step) bool { return len(step.Timelines) > 0 })
	}
	for _, run := range underEachAPI {
		d.Outcomes = append(d.Outcomes, apiOutcome{run.API, run.outcome()})
	}
	return d
}

// Transitions is the length of a step's longest timeline.
func (details) Transitions(step Step) int {
	longest := 0
	for _, timeline := range step.Timelines {
		longest = max(longest, len(timeline.Transitions))
	}
	return longest
}
