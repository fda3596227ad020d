// Package report holds the two kinds of report that are not about scenarios: the findings of check, audit and
// lint, and the outcomes of resolve and import. It words and writes them, and decides nothing.
package report

import (
	"encoding/json"
	"io"

	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/reports"
)

// Formats names the formats of both kinds.
func Formats() []string { return []string{"text", "json", "junit", "html", "markdown", "github"} }

// kind is what a kind of report has of its own.
type kind interface {
	text(render.Printer, reports.Style)
	json() any
	entries(format string) *render.Report
}

func write(w io.Writer, format string, style reports.Style, report kind) error {
	if _, err := suggest.Pick("format", format, Formats()); err != nil {
		return err
	}
	return render.Buffered(w, func(w io.Writer) error {
		switch format {
		case "text":
			report.text(render.Printer{W: w, Color: style.Color}, style)
			return nil
		case "json":
			return writeJSON(w, report.json())
		}
		return report.entries(format).Write(w, format)
	})
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
