package report

import (
	"io"
	"slices"
	"strings"
	"time"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/reports"
)

// Check is the findings about a repository. Unlike an audit's, each has a severity and a line to edit.
type Check struct {
	// Error is what kept the command from a result.
	Title, Summary, Error string
	Asked                 *reports.Asked
	Started               time.Time
	Duration              time.Duration
	// Causes has the errors first.
	Causes []Cause
	// Unchecked says what was left out, a sentence each.
	Unchecked []string
	// Clean names the packages that were checked and have no error.
	Clean []string
}

// Severity says whether a finding fails a check.
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
)

// Cause is one thing that is wrong, however many versions, platforms and APIs suffer from it.
type Cause struct {
	Kind, Package, Headline string
	// Meaning defines the Kind. ID tells the causes of a package apart, and stays the same from one run to the next.
	Meaning, ID string
	// Scope names the platforms and APIs, Where the starts and the path, and Advice what to do if there is no diff.
	Scope              string
	Where, Why, Advice []string
	// Also has the other headlines that the cause has on some platform or API.
	Also   []string
	Graphs func() []diagram.Graph
	// Cases has one for each platform and API. The first is the one that is described.
	Cases []Case
}

// Case is a cause on one platform, under one API.
type Case struct {
	// Kind may differ from the cause's under another API.
	Kind     string   `json:"kind"`
	Severity Severity `json:"severity"`
	Start
	// Bundles names every start's bundle.
	Bundles  []string `json:"bundles,omitempty"`
	Platform string   `json:"platform"`
	// FromPlatform is set where the cluster is upgraded on the way.
	FromPlatform string `json:"fromPlatform,omitempty"`
	File         string `json:"file"`
	Line         int    `json:"line"`
	// Fix is a unified diff that was tried.
	Fix         string `json:"fix"`
	Explanation string `json:"explanation"`
}

// CheckFormats names the formats of a Check.
func CheckFormats() []string { return append(Formats(), "sarif") }

// Write writes the findings in one of the CheckFormats.
func (r *Check) Write(w io.Writer, format string, style reports.Style) error {
	switch _, err := suggest.Pick("format", format, CheckFormats()); {
	case err != nil:
		return err
	case format == "sarif":
		return writeJSON(w, r.sarif())
	case format == "markdown":
		_, err = io.WriteString(w, r.comment())
		return err
	}
	return write(w, format, style, r)
}

// Failed reports whether a finding is an error.
func (r *Check) Failed() bool {
	return slices.ContainsFunc(r.Causes, func(c Cause) bool { return c.Severity() == SeverityError })
}

// Severity is that of the gravest case.
func (c Cause) Severity() Severity {
	if slices.ContainsFunc(c.Cases, func(one Case) bool { return one.Severity == SeverityError }) {
		return SeverityError
	}
	return SeverityWarning
}

func (r *Check) status() render.Status {
	if r.Failed() || r.Error != "" {
		return render.Failed
	}
	return render.Passed
}

func (s Severity) status() render.Status {
	if s == SeverityError {
		return render.Failed
	}
	return render.Warned
}

func (r *Check) summary() string {
	return timed(r.Summary, r.Duration) + render.Ending(0, r.Error)
}

func (c Cause) name() string {
	return strings.TrimPrefix(c.Package+": ", ": ") + c.Kind + ": " + c.Headline
}

func (c Case) place() string { return render.Place(c.File, c.Line) }

// byPlace has the first case of each line that has to be edited.
func (c Cause) byPlace() []Case {
	var cases []Case
	for _, same := range grouping.By(c.Cases, Case.place) {
		cases = append(cases, same[0])
	}
	return cases
}

// fixes lists the diffs, once each.
func (c Cause) fixes() []string {
	var fixes []string
	for _, one := range c.Cases {
		if one.Fix != "" && !slices.Contains(fixes, one.Fix) {
			fixes = append(fixes, one.Fix)
		}
	}
	return fixes
}

// elsewhere lists the places besides the first.
func (c Cause) elsewhere() []string {
	var places []string
	for _, one := range c.byPlace()[1:] {
		places = append(places, one.place())
	}
	return places
}

// mostLines is how many lines of a list a terminal shows.
const mostLines = 12

// sections is all that is said of a cause below its headline, but for its diffs.
func (c Cause) sections() []render.Section {
	return []render.Section{
		{Lines: c.Where, Fixed: true, Most: mostLines},
		{Heading: "Why:", Lines: c.Why},
		{Heading: "Also seen as:", Lines: c.Also, Most: mostLines},
		{Heading: "Also in:", Lines: c.elsewhere(), Fixed: true, Most: mostLines},
		{Heading: "To mend it:", Lines: c.Advice},
	}
}

const fixHeading = "This mends it in the simulator:"

func (c Cause) text(p render.Printer) {
	place := c.Cases[0].place()
	if place != "" {
		place += ": "
	}
	p.Line(0, render.Bold.On(place), c.Severity().status().Color().On(string(c.Severity())+": "), render.Bold.On(p.Brief(c.name())[0]))
	p.Line(2, render.Faint.On(c.Scope))
	for _, section := range c.sections() {
		section.Lines = p.Brief(section.Lines...)
		p.Section(2, section)
	}
	if fixes := c.fixes(); len(fixes) > 0 {
		p.Section(2, render.Section{Heading: fixHeading, Lines: fixes[:1]})
		if len(fixes) > 1 {
			p.Line(2, render.Faint.On("The formats markdown and json have "+english.Count(len(fixes)-1, "more diff")+"."))
		}
	}
}

// text has the errors last, where a terminal or the end of a log shows them.
func (r *Check) text(p render.Printer, _ reports.Style) {
	for _, severity := range []Severity{SeverityWarning, SeverityError} {
		for _, cause := range r.Causes {
			if cause.Severity() == severity {
				cause.text(p)
				p.Line(0)
			}
		}
	}
	if len(r.Unchecked) > 0 {
		p.Line(0, render.Yellow.On("Not checked:"))
		p.Block(2, render.Plain, p.Brief(r.Unchecked...)...)
	}
	p.Asked(r.Asked)
	p.Line(0, r.status().Color().On(r.summary()))
}

func (r *Check) json() any {
	records := []Case{}
	for _, cause := range r.Causes {
		for _, one := range cause.Cases {
			one.Path = append([]string{}, one.Path...)
			records = append(records, one)
		}
	}
	if r.Error != "" {
		// A script that only counts the findings must not see none.
		records = append(records, Case{Kind: "error", Severity: SeverityError, Explanation: r.Error})
	}
	return struct {
		Asked     *reports.Asked `json:"asked,omitempty"`
		Error     string         `json:"error,omitempty"`
		Unchecked []string       `json:"notChecked,omitempty"`
		Findings  []Case         `json:"findings"`
	}{r.Asked, r.Error, r.Unchecked, records}
}

// entries has one for each cause. In JUnit its name leaves out the headline, so that its history survives a release.
func (r *Check) entries(format string) *render.Report {
	report := &render.Report{
		Title: r.Title, Noun: "check", Summary: r.summary(), Status: r.status(), Asked: r.Asked, Started: r.Started, Duration: r.Duration,
		Error: r.Error,
	}
	for _, c := range r.Causes {
		entry := render.Entry{
			Name: c.name(), File: c.Cases[0].File, Line: c.Cases[0].Line, FaultLine: c.Cases[0].Line, Status: c.Severity().status(),
			Cause: c.Kind, Note: c.Scope, Text: render.Capture(c.text), Graphs: c.Graphs,
			Sections: append(c.sections(), render.Section{Heading: fixHeading, Lines: c.fixes(), Fixed: true}),
		}
		if format == "junit" {
			entry.Name, entry.Note = c.ID, c.Headline
		}
		report.Entries = append(report.Entries, entry)
	}
	for _, line := range r.Unchecked {
		report.Entries = append(report.Entries, render.Entry{
			Name: "not checked", Status: render.Skipped, Note: line, Text: line, Sections: []render.Section{{Lines: []string{line}}},
		})
	}
	if format == "junit" {
		for _, pkg := range r.Clean {
			report.Entries = append(report.Entries, render.Entry{Name: pkg + ": no new error", Status: render.Passed})
		}
	}
	return report
}
