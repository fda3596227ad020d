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

	// Tables and Notes are about all outcomes together. Summarised text starts with the Summary.
	Tables     []Table
	Notes      []string
	Summarised bool
	// Migration has the JSON of each operator that may move to OLM v1.
	Migration []any
}

// Table is one of a report's. One that is ForTicket is too long for a terminal, or repeats what the text says.
type Table struct {
	render.Table
	ForTicket bool
}

// TicketColumn is the column that no table has on a terminal, for want of room.
const TicketColumn = "Command"

// Outcome is where one OLM ends, in one namespace.
type Outcome struct {
	Heading string
	// Status is Skipped where it is not known whether all is well.
	Status   render.Status
	Sections []render.Section
	Graphs   func() []diagram.Graph
	// Quiet leaves it out of the text, where a table has it.
	Quiet bool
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
	started := len(r.Warnings) > 0
	if r.Summarised {
		p.Line(0, r.status().Color().On(r.Summary))
		r.tables(p)
		started = true
	}
	for _, o := range r.Each {
		if o.Quiet {
			continue
		}
		if started {
			p.Line(0)
		}
		p.Line(0, o.Status.Color().On(o.Heading))
		r.sections(p, o)
		started = true
	}
	if !r.Summarised {
		r.tables(p)
	}
	p.Section(0, render.Section{Heading: "Notes on the whole run:", Lines: p.Brief(r.Notes...)})
	if r.Error != "" && !style.Bare {
		p.Block(0, render.Red, "Ended with an error: "+r.Error)
	}
	if r.Asked != nil {
		p.Line(0)
		p.Asked(r.Asked)
	}
}

func (r *Outcomes) tables(p render.Printer) {
	for _, t := range r.Tables {
		if !t.ForTicket {
			p.Section(0, t.Without(func(column int) bool { return t.Columns[column] == TicketColumn }).Section())
		}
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
		Asked     *reports.Asked `json:"asked,omitempty"`
		Error     string         `json:"error,omitempty"`
		Warnings  []string       `json:"warnings,omitempty"`
		Outcomes  []any          `json:"outcomes"`
		Migration []any          `json:"migration,omitempty"`
		Notes     []string       `json:"notes,omitempty"`
	}{r.Asked, r.Error, r.Warnings, records, r.Migration, r.Notes}
}

// status is the worst of the outcomes'.
func (r *Outcomes) status() render.Status {
	status := render.Passed
	for _, o := range r.Each {
		if status != render.Failed && o.Status != render.Passed {
			status = o.Status
		}
	}
	return status
}

func (r *Outcomes) entries(format string) *render.Report {
	report := &render.Report{
		Title: r.Title, Noun: "outcome", Summary: cmp.Or(r.Summary, "no result") + render.Ending(len(r.Warnings), r.Error),
		Asked: r.Asked, Error: r.Error, Warnings: render.Warnings(r.Warnings), Started: time.Now(), Status: r.status(),
	}
	for _, t := range r.Tables {
		report.Tables = append(report.Tables, t.Table)
	}
	if notes := (render.Table{Heading: "Notes on the whole run", Columns: []string{"Note"}}); len(r.Notes) > 0 {
		for _, note := range r.Notes {
			notes.Rows = append(notes.Rows, []string{note})
		}
		report.Tables = append(report.Tables, notes)
	}
	for _, o := range r.Each {
		entry := render.Entry{Name: o.Heading, Status: o.Status, Sections: o.Sections, Graphs: o.Graphs}
		if !o.Quiet || format != "markdown" {
			entry.Text = render.Capture(func(p render.Printer) { r.sections(p, o) })
		}
		report.Entries = append(report.Entries, entry)
	}
	return report
}
