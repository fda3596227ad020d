package command

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// Results returns the report of a run, and the error that gives its exit code.
func Results(results *reports.Results) (Report, error) {
	write := func(w io.Writer, format string, style reports.Style) error {
		return reports.Write(w, format, results, style)
	}
	switch {
	case results.Error != "":
		return write, errors.New("the run ended with an error")
	case results.Count(reports.Failed) > 0:
		return write, ErrFailed
	case results.Shard != nil && len(results.Scenarios) == 0:
		return write, errors.New("no scenario ran: there are more shards than scenarios")
	case results.Count(reports.Passed) == 0:
		err := errors.New("no scenario ran: all were skipped")
		if results.Shard == nil { // Other shards may still make the run a pass.
			results.Error = err.Error()
		}
		return write, err
	}
	return write, nil
}

// Lint reports the faults of feature files. Its text on standard output has only those, so log gets what was asked.
func Lint(ctx context.Context, options runner.Options, log io.Writer) (Report, error) {
	checked, err := runner.Check(ctx, options)
	if err != nil {
		return nil, err
	}
	findings := &report.Findings{
		Title: "olmspec lint", Asked: checked.Asked, Started: time.Now(), Compiler: true,
		Summary: fmt.Sprintf("no faults; scenarios read: %d", checked.Scenarios), Clean: []report.Finding{{Subject: "features"}},
	}
	findings.Asked.Command = LineOf(ctx).Words
	write := func(w io.Writer, format string, style reports.Style) error {
		if style.Bare && format == "text" {
			render.Printer{W: log}.Asked(findings.Asked)
		}
		return findings.Write(w, format, style)
	}
	for _, fault := range checked.Faults {
		cause := fault.Err.Error()
		f := report.Finding{Kind: "fault", Subject: fault.File, Line: fault.Line, Headline: cause, ID: usertext.Lines(cause)[0]}
		findings.Each, findings.ByCause = append(findings.Each, f), append(findings.ByCause, f)
		findings.Summary = fmt.Sprintf("%s; scenarios read: %d", english.Count(len(checked.Faults), "fault"), checked.Scenarios)
	}
	var warnings []render.Warning
	for _, warning := range checked.Warnings {
		if slices.ContainsFunc(checked.Faults, func(f *usertext.Error) bool { return f.File == warning.File && f.Line == warning.Line }) {
			continue // The line's fault says it already.
		}
		warnings = append(warnings, render.Warning{File: warning.File, Line: warning.Line, Message: warning.Err.Error()})
	}
	if findings.Warn(options.Strict, warnings...); len(findings.Each) == 0 {
		return write, nil
	}
	findings.Clean = nil
	return write, ErrFailed
}
