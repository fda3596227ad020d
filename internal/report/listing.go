package report

import (
	"cmp"
	"fmt"
	"io"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/reports"
)

// Listing is what a repository holds.
type Listing struct {
	Config     string       `json:"config,omitempty"`
	Found      []Listed     `json:"found"`
	Features   []string     `json:"features,omitempty"`
	PassedOver []PassedOver `json:"passedOver"`
	// Checked names the packages that a check would run.
	Checked []string `json:"packages"`
}

// Listed is a source of one package. Span is its platforms, for people.
type Listed struct {
	Path      string   `json:"path"`
	Layout    string   `json:"layout"`
	Package   string   `json:"package"`
	Platforms []string `json:"platforms,omitempty"`
	Span      string   `json:"-"`
}

// PassedOver is a file or folder that is not read.
type PassedOver struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Write writes "json", or else text.
func (l *Listing) Write(w io.Writer, format string, style reports.Style) error {
	if format == "json" {
		whole := *l
		whole.Found, whole.PassedOver, whole.Checked = append([]Listed{}, l.Found...), append([]PassedOver{}, l.PassedOver...), append([]string{}, l.Checked...)
		return writeJSON(w, whole)
	}
	return render.Buffered(w, func(w io.Writer) error {
		l.text(render.Printer{W: w, Color: style.Color})
		return nil
	})
}

func (l *Listing) text(p render.Printer) {
	packages := grouping.By(l.Found, func(item Listed) string { return item.Package })
	for _, items := range packages {
		p.Line(0, render.Bold.On(items[0].Package))
		pathWidth, layoutWidth := 0, 0
		for _, item := range items {
			pathWidth, layoutWidth = max(pathWidth, len(item.Path)), max(layoutWidth, len(item.Layout))
		}
		for _, item := range items {
			p.Line(2, render.Plain.On(fmt.Sprintf("%-*s  %-*s  ", pathWidth, item.Path, layoutWidth, item.Layout)), render.Faint.On(cmp.Or(item.Span, "no platform named")))
		}
	}
	if l.Config != "" {
		p.Line(0, render.Bold.On("Settings: "), render.Plain.On(l.Config))
	}
	if len(l.Features) > 0 {
		p.Line(0, render.Bold.On("Scenarios: "), render.Plain.On(english.And(l.Features)))
	}
	if len(l.PassedOver) > 0 {
		p.Line(0, render.Yellow.On("Passed over:"))
	}
	for _, passed := range l.PassedOver {
		p.Line(2, render.Plain.On(passed.Path+": "), render.Faint.On(passed.Reason))
	}
	p.Line(0, render.Plain.On(fmt.Sprintf("%s found, %d to check; %d passed over", english.Count(len(packages), "package"), len(l.Checked), len(l.PassedOver))))
}
