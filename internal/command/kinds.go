package command

import (
	"io"
	"time"

	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/report/ticket"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
)

// Kind is the kind of report that a command gives.
type Kind struct {
	Formats []string
	// broken is the report of a command that came to no result.
	broken func(title string, asked *reports.Asked, cause string) Report
}

// The kinds of report. Resolutions are outcomes that can also be written as a feature, or as ClusterExtensions.
var (
	Scenarios = Kind{render.ResultFormats(), func(_ string, asked *reports.Asked, cause string) Report {
		write, _ := Results(&reports.Results{Asked: asked, Error: cause, Started: time.Now()}) // The caller has the error.
		return write
	}}
	Findings = Kind{report.Formats(), func(title string, asked *reports.Asked, cause string) Report {
		return (&report.Findings{Title: title, Asked: asked, Error: cause, Started: time.Now()}).Write
	}}
	Checks = Kind{report.CheckFormats(), func(title string, asked *reports.Asked, cause string) Report {
		return (&report.Check{Title: title, Asked: asked, Error: cause, Started: time.Now()}).Write
	}}
	Outcomes = Kind{report.Formats(), func(title string, asked *reports.Asked, cause string) Report {
		return (&report.Outcomes{Title: title, Asked: asked, Error: cause}).Write
	}}
	Resolutions = Kind{append(report.Formats(), "feature", "extensions"), func(title string, asked *reports.Asked, cause string) Report {
		others := withFormat("extensions", Outcomes.broken(title, asked, cause), asked, func(w io.Writer) error {
			_, err := io.WriteString(w, ticket.ExtensionsHeader+ticket.Comment("It ended with an error: "+cause))
			return err
		})
		return withFormat("feature", others, asked, func(w io.Writer) error {
			// With no assertion, the scenario fails.
			scenario := &scenariotext.Scenario{Name: "It ended with an error"}
			scenario.Comment(usertext.Lines(usertext.PrintableLines(cause))...)
			_, err := io.WriteString(w, scenariotext.Feature(title, scenario))
			return err
		})
	}}
)
