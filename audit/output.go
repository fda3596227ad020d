package audit

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/survey"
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
	findings := &report.Findings{
		Title: "olmspec audit", Summary: r.summary(), Asked: r.Asked, Started: r.started, Duration: r.duration,
		Caveat: "judged resolution alone",
	}
	if r.deep {
		findings.Caveat = "simulated on " + r.world.Platform.Title() + ", where every pod is taken to start"
	}
	for _, cause := range survey.Causes(r.unaccepted()) {
		findings.ByCause = append(findings.ByCause, r.shown(cause))
	}
	faulty := map[survey.Package]bool{}
	for _, f := range r.unaccepted() {
		alone := r.shown(survey.Cause{f})
		alone.API = string(cmp.Or(f.OLM, r.apis[0]))
		findings.Each, faulty[f.In()] = append(findings.Each, alone), true
	}
	for _, pkg := range r.result.Surveyed {
		if !faulty[pkg] {
			findings.Clean = append(findings.Clean, report.Finding{Subject: r.result.Label(pkg), API: english.Join(r.apis, ",")})
		}
	}
	findings.Warn(r.strict, render.Warnings(r.Warnings())...)
	return findings.Write(w, format, style)
}

// shown says where a cause's findings start, and shows the first one's path and explanation.
func (r *Report) shown(cause survey.Cause) report.Finding {
	first, id := cause[0], cause[0].Published()
	name := survey.Identity{Kind: id.Kind, Channel: id.Channel, From: id.From, Bundle: id.Bundle}
	if id.Kind.IsDeep() { // One start can fail in two ways, in two install modes.
		name.Fault = id.Fault
	}
	shown := report.Finding{
		Kind: string(id.Kind), Subject: r.result.Label(first.In()), API: string(id.OLM), ID: name.String(), Graphs: first.Graphs,
		Headline: cause.Headline(), Where: cause.Where(), Chance: cause.Chance(), Why: slices.Clip(cause.Why()),
		Start: &report.Start{OLM: string(id.OLM), Catalog: id.Catalog, Package: id.Package, Channel: id.Channel, From: id.From, Bundle: id.Bundle, Path: []string{}},
	}
	for _, bundle := range first.Path() {
		shown.Path = append(shown.Path, bundle.Name)
	}
	for _, edit := range cause.Fix() {
		shown.Why = append(shown.Why, fmt.Sprintf("To mend it, %s. That was tried.", edit))
	}
	return shown
}

func (r *Report) summary() string {
	findings := r.unaccepted()
	summary := "no findings"
	if len(findings) > 0 {
		var counts []string
		for _, k := range survey.Kinds() {
			if ofKind := slices.DeleteFunc(slices.Clone(findings), func(f *survey.Finding) bool { return f.Kind != k }); len(ofKind) > 0 {
				counts = append(counts, fmt.Sprintf("%d %s", len(ofKind), k))
			}
		}
		summary = fmt.Sprintf("%s with %s (%s)", english.Count(len(findings), "finding"), english.Count(len(survey.Causes(findings)), "cause"), strings.Join(counts, ", "))
	}
	if accepted := len(r.result.Findings) - len(findings); accepted > 0 {
		summary += fmt.Sprintf(" besides %d in the baseline", accepted)
	}
	return fmt.Sprintf("%s; %s in %s on OLM %s", summary, english.Count(r.result.Starts, "start"), english.Count(len(r.result.Surveyed), "package"), english.Join(r.apis, " and "))
}
