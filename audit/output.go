package audit

import (
	"cmp"
	"io"

	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/reports"
)

// CheckFormat refuses a format that Write does not know.
func CheckFormat(format string) error {
	_, err := suggest.Pick("format for an audit", format, report.Formats())
	return err
}

// Write writes the findings that no baseline has accepted. For programs, in "json" and "junit", each stands alone.
// For people, in "text", "html", "markdown" and "github", those with one cause are grouped.
func (r *Report) Write(w io.Writer, format string, style reports.Style) error {
	findings := &report.Findings{Title: "olmspec audit", Summary: r.summary(), Asked: r.Asked, Started: r.started, Duration: r.duration}
	for _, group := range byCause(r.unaccepted()) {
		findings.ByCause = append(findings.ByCause, r.shown(group))
	}
	faulty := map[packageIn]bool{}
	for _, f := range r.unaccepted() {
		alone := r.shown([]*finding{f})
		alone.API = string(cmp.Or(f.OLM, r.apis[0]))
		findings.Each, faulty[f.packageIn()] = append(findings.Each, alone), true
	}
	for _, pkg := range r.audited {
		if !faulty[pkg] {
			findings.Clean = append(findings.Clean, report.Finding{Subject: r.label(pkg), API: joined(r.apis, ",")})
		}
	}
	return findings.Write(w, format, style)
}

func (id identity) packageIn() packageIn { return packageIn{id.Catalog, id.Package} }
