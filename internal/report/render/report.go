// Package render writes the formats that scenarios, findings and outcomes share: junit, html, markdown and github.
// Each kind of report has its own text and JSON, and describes itself as a Report for the rest.
package render

import (
	"bufio"
	"io"
	"slices"
	"time"

	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/usertext"
)

// Report is a list of entries, with what is said about them all.
type Report struct {
	// Noun is what an entry is called, in the singular.
	Title, Noun, Summary string
	Status               Status
	Asked                *Asked
	// Error is what kept the command from ending well.
	Error    string
	Warnings []Warning
	Started  time.Time
	Duration time.Duration
	// Tests says that the entries are scenarios, which people count by their status.
	Tests   bool
	Entries []Entry
	// Tables come before the entries.
	Tables []Table
	// Appendix follows the entries in markdown and in a job summary.
	Appendix []Section
	Coverage Coverage
}

// Coverage is what the page shows of it: some lines at the top, and a row for each channel after the entries.
type Coverage struct {
	Totals   []string
	Channels []Entry
}

// Status says whether an entry is good news, bad news or neither.
type Status string

// The statuses.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Skipped Status = "skipped"
	// Warned is the status of a finding that fails nothing.
	Warned Status = "warned"
	// A channel's status says whether a run took all of its edges, only some, or never installed from it.
	Covered   Status = "covered"
	Partly    Status = "partly"
	Uncovered Status = "uncovered"
	// broken is the status of the entry that stands for a Report's Error.
	broken Status = "error"
)

// Color is the status's on a terminal.
func (s Status) Color() Color {
	return map[Status]Color{Passed: Green, Failed: Red, Skipped: Yellow, Warned: Yellow}[s]
}

// Entry is a scenario, a finding or an outcome: a test case in JUnit, and a row of the page.
type Entry struct {
	Name, API string
	// File groups the entries, and Suite names that group. FaultLine is the line to look at, if there is one.
	File, Suite     string
	Line, FaultLine int
	Status          Status
	// Cause is the sort of a failure. Note is its first line, or the reason for a skip.
	Cause, Note string
	// Text is all that the format "text" says about the entry.
	Text     string
	Duration time.Duration

	// Keywords is what the page's filter searches, besides the row, Text and Sections. Differs marks an entry on which APIs disagree.
	Keywords string
	Differs  bool
	// The row opens to the markup that Details writes, or without that to Sections and Graphs.
	Details  func(io.Writer) error
	Sections []Section
	Graphs   func() []diagram.Graph
}

// Section is some lines, perhaps under a heading. Fixed lines are commands or columns, which need a fixed-width font.
type Section struct {
	Heading string
	Lines   []string
	Fixed   bool
	// Most, if set, is how many of the lines the format "text" shows at first, and Last how many at the end.
	Most, Last int
	// table is what the lines were made from, if anything.
	table *Table
}

// Write writes "junit", "html", "markdown" or "github".
func (r *Report) Write(w io.Writer, format string) error {
	writers := map[string]func(io.Writer, *Report) error{"junit": writeJUnit, "html": writeHTML, "markdown": writeMarkdown, "github": writeGitHub}
	whole := *r
	if r.Error != "" {
		whole.Status, whole.Entries = Failed, append(slices.Clip(r.Entries), Entry{
			Name: "ended with an error", Status: broken, Note: usertext.Lines(r.Error)[0],
			Text: Capture(func(p Printer) { p.Block(0, Plain, r.Error) }), Sections: []Section{{Lines: []string{r.Error}, Fixed: true}},
		})
	}
	return writers[format](w, &whole)
}

// Buffered gives write a writer that keeps its first error, so that a format need not check each write.
func Buffered(w io.Writer, write func(io.Writer) error) error {
	buffered := bufio.NewWriter(w)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

// Count returns how many entries have the status.
func (r *Report) Count(status Status) int { return len(r.with(status)) }

func (r *Report) with(status Status) []Entry {
	return slices.DeleteFunc(slices.Clone(r.Entries), func(e Entry) bool { return e.Status != status })
}

func (e Entry) title() string {
	if e.API == "" {
		return e.Name
	}
	return e.Name + " (" + e.API + ")"
}

// ResultFormats names the formats in which the results of scenarios can be written.
func ResultFormats() []string {
	return []string{"text", "junit", "cucumber", "github", "html", "json", "markdown"}
}
