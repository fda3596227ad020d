package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
)

// Findings is what an audit or lint has to say.
type Findings struct {
	// Caveat ends the summary, and says what was not checked. Error is what kept the command from a result.
	Title, Summary, Caveat, Error string
	Warnings                      []render.Warning
	Asked                         *reports.Asked
	Started                       time.Time
	Duration                      time.Duration
	// Each has every finding alone, for programs. ByCause has one for all that share a cause, for people.
	Each, ByCause []Finding
	// Clean has the Subject and API of what was checked and has no finding.
	Clean []Finding
	// Compiler says that the text heeds Style.Bare.
	Compiler bool
}

// Finding is something wrong in a catalog, as seen from a Start, or else in a feature file.
type Finding struct {
	Kind string `json:"kind"`
	*Start
	// Subject is the package or file. ID tells its findings apart, and stays the same from one run to the next.
	Subject, ID string `json:"-"`
	// Line is in a feature file.
	Line int `json:"line,omitempty"`
	// API is set where findings under several APIs are shown together.
	API, Headline string `json:"-"`
	// Where lists the starts and the path, Chance the answers under which it happens, and Why the causes.
	Where, Chance, Why []string               `json:"-"`
	Graphs             func() []diagram.Graph `json:"-"`
}

// warned is the Kind of a finding that is a warning in a strict check.
const warned = "warning"

// Warn adds warnings. In a strict check they are findings.
func (r *Findings) Warn(strict bool, warnings ...render.Warning) {
	if !strict {
		r.Warnings = append(r.Warnings, warnings...)
		return
	}
	for _, w := range warnings {
		f := Finding{Kind: warned, Subject: w.File, Line: w.Line, Headline: w.Message, ID: usertext.Lines(w.Message)[0]}
		r.Each, r.ByCause = append(r.Each, f), append(r.ByCause, f)
	}
	if len(warnings) > 0 {
		r.Summary += "; --strict fails " + english.Count(len(warnings), "warning")
	}
}

// Start is the installation from which an audit came to a finding. docs/audit.md defines the fields.
type Start struct {
	OLM     string   `json:"olm,omitempty"`
	Catalog string   `json:"catalog,omitempty"`
	Package string   `json:"package"`
	Channel string   `json:"channel"`
	From    string   `json:"fromChannel,omitempty"`
	Bundle  string   `json:"bundle"`
	Path    []string `json:"path"`
}

// Write writes the findings in one of the Formats.
func (r *Findings) Write(w io.Writer, format string, style reports.Style) error {
	return write(w, format, style, r)
}

func (r *Findings) status() render.Status {
	if len(r.Each) > 0 || r.Error != "" {
		return render.Failed
	}
	return render.Passed
}

// timed is a summary with the time that the command took, if that is known.
func timed(summary string, took time.Duration) string {
	if summary = cmp.Or(summary, "no result"); took > 0 {
		summary += " (" + render.Rounded(took) + ")"
	}
	return summary
}

func (r *Findings) summary() string {
	summary := timed(r.Summary, r.Duration) + render.Ending(len(r.Warnings), r.Error)
	if r.Caveat != "" {
		summary += "; " + r.Caveat
	}
	return summary
}

func (r *Findings) text(p render.Printer, style reports.Style) {
	bare := style.Bare && r.Compiler
	if bare {
		for _, f := range r.Each {
			f.text(p)
		}
	} else {
		r.causes(p)
	}
	if p.Warnings(r.Warnings); !bare {
		p.Asked(r.Asked)
	}
	if !bare || len(r.Each) == 0 {
		p.Line(0, r.status().Color().On(r.summary()))
	}
}

func (r *Findings) causes(p render.Printer) {
	for _, same := range grouping.By(r.ByCause, func(f Finding) string { return f.Subject }) {
		p.Line(0, render.Red.On("FAIL "), render.Plain.On(cmp.Or(same[0].Subject, r.Title)), render.Faint.On(fmt.Sprintf("  %d failed", len(same))))
	}
	for _, f := range r.ByCause {
		p.Line(0)
		f.text(p)
	}
	if len(r.ByCause) > 0 {
		p.Line(0)
	}
}

func (f Finding) name() string { return f.Kind + ": " + f.Headline }

func (f Finding) text(p render.Printer) {
	if f.Start == nil {
		if f.Kind == warned {
			p.Warnings([]render.Warning{{File: f.Subject, Line: f.Line, Message: f.Headline}})
		} else {
			p.Block(0, render.Plain, render.Place(f.Subject, f.Line)+": "+f.Headline)
		}
		return
	}
	p.Line(0, render.Red.On("FAIL "), render.Bold.On(p.Brief(f.Subject + ": " + f.name())[0]))
	if f.API != "" {
		p.Line(2, render.Faint.On("OLM "+f.API))
	}
	p.Block(2, render.Faint, f.Chance...)
	if len(f.Where) == 0 {
		f.Where, f.Why = f.Why, nil
	}
	p.Line(0)
	p.Block(2, render.Red, p.Brief(f.Where...)...)
	// OLM v1 can list thousands of changes to a CRD. The advice comes after them.
	p.Section(2, render.Section{Heading: "Why:", Lines: f.Why, Most: 12, Last: 6})
}

func (r *Findings) json() any {
	type record struct {
		Finding
		File        string `json:"file,omitempty"`
		Explanation string `json:"explanation"`
	}
	records := []record{}
	for _, f := range r.Each {
		next := record{Finding: f, Explanation: strings.Join(slices.Concat([]string{f.Headline}, f.Chance, f.Why), "\n")}
		if f.Start == nil {
			next.File = f.Subject
		}
		records = append(records, next)
	}
	if r.Error != "" {
		// A script that only counts the findings must not see none.
		records = append(records, record{Finding: Finding{Kind: "error"}, Explanation: r.Error})
	}
	var warnings []string
	for _, warning := range r.Warnings {
		warnings = append(warnings, strings.TrimPrefix(warning.String(), "warning: "))
	}
	return struct {
		Asked    *reports.Asked `json:"asked,omitempty"`
		Error    string         `json:"error,omitempty"`
		Caveat   string         `json:"caveat,omitempty"`
		Warnings []string       `json:"warnings,omitempty"`
		Findings []record       `json:"findings"`
	}{r.Asked, r.Error, r.Caveat, warnings, records}
}

// entries are test cases in JUnit, where each finding keeps a history of its own, and causes elsewhere.
func (r *Findings) entries(format string) *render.Report {
	report := &render.Report{
		Title: r.Title, Noun: "finding", Summary: r.summary(), Status: r.status(), Asked: r.Asked, Started: r.Started, Duration: r.Duration,
		Warnings: r.Warnings, Error: r.Error,
	}
	shown, name := r.ByCause, Finding.name
	if format == "junit" {
		shown, name = r.Each, func(f Finding) string { return f.ID }
	}
	for _, f := range shown {
		report.Entries = append(report.Entries, render.Entry{
			Name: name(f), API: f.API, File: f.Subject, Line: f.Line, FaultLine: f.Line, Status: render.Failed, Cause: f.Kind,
			Note: f.Headline, Text: render.Capture(f.text), Graphs: f.Graphs,
			Sections: []render.Section{{Lines: slices.Concat(f.Where, f.Chance), Fixed: true}, {Heading: "Why", Lines: f.Why}},
		})
	}
	if format == "junit" {
		for _, f := range r.Clean {
			report.Entries = append(report.Entries, render.Entry{Name: "no new finding", API: f.API, File: f.Subject, Status: render.Passed})
		}
	}
	return report
}
