package reports

import (
	"fmt"
	"io"
	"strings"
)

// writeText puts what needs action last, where a terminal leaves it in view.
func writeText(w io.Writer, results *Results, style Style) error {
	p := printer{w: w, color: style.Color}
	if style.Trace {
		for _, scenario := range results.all() {
			p.trace(scenario)
		}
	}
	for _, file := range results.byFile() {
		p.file(file)
	}
	for _, skipped := range results.skipsByReason() {
		p.line(0)
		p.block(0, yellow, "Skipped: "+skipped[0].SkipReason)
		p.names(2, skipped)
	}
	if differences := results.apiDifferences(); len(differences) > 0 {
		p.line(0)
		p.line(0, span{bold, "Where the APIs differ:"})
		p.apiDifferences(differences)
	}
	for _, failed := range withStatus(results.all(), Failed) {
		p.line(0)
		p.failure(results, failed)
	}
	if len(results.Scenarios) > 0 {
		p.line(0)
	}
	p.line(0, span{results.status().color(), results.summary()})
	return nil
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
	p.line(0, status.label(), span{plain, place(scenarios[0].File, 0)}, span{faint, "  " + strings.Join(counts, ", ")})
}

func (p printer) names(indent int, scenarios []*Scenario) {
	for _, s := range scenarios {
		p.line(indent, span{plain, place(s.File, s.Line) + ": " + s.titleWithAPI()})
	}
}

func (s Status) label() span {
	switch s {
	case Passed:
		return span{s.color(), "ok   "}
	case Failed:
		return span{s.color(), "FAIL "}
	}
	return span{s.color(), "skip "}
}

func (p printer) apiDifferences(differences [][]*Scenario) {
	for _, runs := range differences {
		p.line(2, span{plain, place(runs[0].File, runs[0].Line) + ": " + runs[0].title()})
		for _, run := range runs {
			p.line(4, span{faint, run.API + ": "}, span{plain, run.outcome()})
		}
	}
}

func (p printer) trace(s *Scenario) {
	if s.Status == Skipped {
		return
	}
	p.line(0, span{bold, place(s.File, s.Line) + ": " + s.titleWithAPI()})
	for _, step := range s.Steps {
		p.line(2, step.Status.label(), span{plain, strings.TrimSpace(step.Keyword) + " " + step.Text})
		for _, timeline := range step.Timelines {
			if len(step.Timelines) > 1 && len(timeline.Transitions) > 0 {
				p.line(7, span{faint, "on " + timeline.Backend + ":"})
			}
			p.block(9, faint, timeline.Transitions...)
		}
	}
	p.line(0)
}
