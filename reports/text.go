package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/olmspec/olmspec/internal/report/render"
)

// printer adds the parts of a run's text to the plain printer.
type printer struct{ render.Printer }

// writeText puts what needs action last, where a terminal leaves it in view.
func writeText(w io.Writer, results *Results, style Style) {
	p := printer{render.Printer{W: w, Color: style.Color}}
	if style.Trace {
		for _, scenario := range results.all() {
			p.trace(scenario)
		}
	}
	for _, file := range results.byFile() {
		p.file(file)
	}
	for _, skipped := range results.skipsByReason() {
		p.Line(0)
		p.Block(0, render.Yellow, "Skipped: "+skipped[0].SkipReason)
		p.names(2, skipped)
	}
	if differences := results.apiDifferences(); len(differences) > 0 {
		p.Line(0)
		p.Line(0, render.Bold.On("Where the APIs differ:"))
		p.apiDifferences(differences)
	}
	if results.Coverage != nil {
		results.Coverage.Write(p.Printer)
	}
	for _, failed := range withStatus(results.all(), Failed) {
		p.Line(0)
		p.failure(results, failed)
	}
	if len(results.Scenarios) > 0 {
		p.Line(0)
	}
	p.Warnings(results.warnings())
	p.Asked(results.Asked)
	p.Line(0, render.Status(results.status()).Color().On(results.summary()))
}

func (p printer) file(scenarios []*Scenario) {
	var counts []string
	for _, status := range []Status{Passed, Failed, Skipped} {
		if count := len(withStatus(scenarios, status)); count > 0 {
			counts = append(counts, fmt.Sprintf("%d %s", count, status))
		}
	}
	status := Skipped
	for _, s := range scenarios {
		if status != Failed && s.Status != Skipped {
			status = s.Status
		}
	}
	p.Line(0, status.label(), render.Plain.On(render.Place(scenarios[0].File, 0)), render.Faint.On("  "+strings.Join(counts, ", ")))
}

func (p printer) names(indent int, scenarios []*Scenario) {
	for _, s := range scenarios {
		p.Line(indent, render.Plain.On(render.Place(s.File, s.Line)+": "+s.titleWithAPI()))
	}
}

func (s Status) label() render.Span {
	color := render.Status(s).Color()
	switch s {
	case Passed:
		return color.On("ok   ")
	case Failed:
		return color.On("FAIL ")
	}
	return color.On("skip ")
}

func (p printer) apiDifferences(differences [][]*Scenario) {
	for _, runs := range differences {
		p.Line(2, render.Plain.On(render.Place(runs[0].File, runs[0].Line)+": "+runs[0].title()))
		for _, run := range runs {
			p.Line(4, render.Faint.On(run.API+": "), render.Plain.On(run.outcome()))
		}
	}
}

func (p printer) trace(s *Scenario) {
	if s.Status == Skipped {
		return
	}
	p.Line(0, render.Bold.On(render.Place(s.File, s.Line)+": "+s.titleWithAPI()))
	for _, step := range s.Steps {
		p.Line(2, step.Status.label(), render.Plain.On(strings.TrimSpace(step.Keyword)+" "+step.Text))
		for _, timeline := range step.Timelines {
			if len(step.Timelines) > 1 && len(timeline.Transitions) > 0 {
				p.Line(7, render.Faint.On("on "+timeline.Backend+":"))
			}
			p.Block(9, render.Faint, timeline.Transitions...)
		}
	}
	p.Line(0)
}
