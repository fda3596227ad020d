package report

import (
	"cmp"
	"io"
	"time"

	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/reports"
)

// Outcomes is where the what-ifs of resolve or import end.
type Outcomes struct {
	// Error is what kept the command from ending well.
	Title, Summary, Error string
	Asked                 *reports.Asked
	// Warnings are about the input as a whole.
	Warnings []string
	Each     []Outcome
	// Nested text indents an outcome's sections under its heading, in place of blank lines between them.
	Nested bool
}

// Outcome is where one OLM ends, in one namespace.
type Outcome struct {
	Heading string
	// Status is Skipped where it is not known whether all is well.
	Status   render.Status
	Sections []render.Section
	Graphs   func() []diagram.Graph
	// Record is the outcome's JSON, whose fields are the command's own.
	Record any
}

// Write writes the outcomes in one of the Formats.
func (r *Outcomes) Write(w io.Writer, format string, style reports.Style) error {
	return write(w, format, style, r)
}

func (r *Outcomes) text(p render.Printer, style reports.Style) {
	for _, warning := range r.Warnings {
		p.Block(0, render.Yellow, p.Brief("Warning: "+warning+".")...)
	}
	for i, o := range r.Each {
		if i+len(r.Warnings) > 0 {
			p.Line(0)
		}
		p.Line(0, o.Status.Color().On(o.Heading))
		r.sections(p, o)
	}
	if r.Error != "" && !style.Bare {
		p.Block(0, render.Red, "Ended with an error: "+r.Error)
	}
	if r.Asked != nil {
		p.Line(0)
		p.Asked(r.Asked)
	}
}

func (r *Outcomes) sections(p render.Printer, o Outcome) {
	for _, s := range o.Sections {
		switch {
		case !r.Nested:
			p.Section(0, s)
		case s.Heading == "":
			p.Block(2, render.Plain, p.LinesOf(s)...)
		default:
			p.Block(2, render.Plain, s.Heading)
			p.Block(4, render.Plain, p.LinesOf(s)...)
		}
	}
}

func (r *Outcomes) json() any {
	// After an error the list may be null, which a script cannot take for outcomes that are all good.
	var records []any
	for _, o := range r.Each {
		records = append(records, o.Record)
	}
	return struct {
		Asked    *reports.Asked `json:"asked,omitempty"`
		Error    string         `json:"error,omitempty"`
		Warnings []string       `json:"warnings,omitempty"`
		Outcomes []any          `json:"outcomes"`
	}{r.Asked, r.Error, r.Warnings, records}
}

func (r *Outcomes) entries(string) *render.Report {
	report := &render.Report{
		Title: r.Title, Noun: "outcome", Summary: cmp.Or(r.Summary, "no result") + render.Ending(len(r.Warnings), r.Error),
		Asked: r.Asked, Error: r.Error, Warnings: render.Warnings(r.Warnings), Started: time.Now(), Status: render.Passed,
	}
	for _, o := range r.Each {
		if report.Status != render.Failed && o.Status != render.Passed {
			report.Status = o.Status
		}
		report.Entries = append(report.Entries, render.Entry{
			Name: o.Heading, Status: o.Status, Sections: o.Sections, Graphs: o.Graphs,
			Text: render.Capture(func(p render.Printer) { r.sections(p, o) }),
		})
	}
	return report
}
