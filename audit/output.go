package audit

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/report/render"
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
	findings := &report.Findings{
		Title: "olmspec audit", Summary: r.summary(), Asked: r.Asked, Started: r.started, Duration: r.duration,
		Caveat: "judged resolution alone",
	}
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
			findings.Clean = append(findings.Clean, report.Finding{Subject: r.label(pkg), API: english.Join(r.apis, ",")})
		}
	}
	findings.Warn(r.strict, render.Warnings(r.Warnings())...)
	return findings.Write(w, format, style)
}

func (id identity) packageIn() packageIn { return packageIn{id.Catalog, id.Package} }

func byCause(findings []*finding) [][]*finding {
	type key struct {
		packageIn
		kind            kind
		api             cluster.API
		headline, cause string
	}
	return grouping.By(findings, func(f *finding) key { return key{f.packageIn(), f.Kind, f.OLM, f.headline, f.cause} })
}

// shown says where a group's findings start, and shows the first one's path and explanation.
func (r *Report) shown(group []*finding) report.Finding {
	first, id := group[0], r.published(group[0])
	shown := report.Finding{
		Kind: string(id.Kind), Subject: r.label(first.packageIn()), API: string(id.OLM), Headline: first.headline, Why: first.explanation,
		ID: identity{Kind: id.Kind, Channel: id.Channel, From: id.From, Bundle: id.Bundle}.String(), Graphs: first.graphs,
		Start: &report.Start{
			OLM: string(id.OLM), Catalog: id.Catalog, Package: id.Package, Channel: id.Channel, From: id.From, Bundle: id.Bundle, Path: namesOf(first.path()),
		},
	}
	for _, sameWay := range grouping.By(group, (*finding).way) {
		if first.Kind != invalid {
			shown.Where = append(shown.Where, sameWay[0].way()+": "+listed(startsOf(sameWay)))
		}
	}
	if path := first.path(); len(path) > 1 {
		shown.Where = append(shown.Where, "path: "+strings.Join(abridged(versionsOf(path)), " -> "))
	}
	for _, answer := range first.trip.Chance {
		shown.Chance = append(shown.Chance, "when chance decides "+answer.String())
	}
	return shown
}

// way says how a finding's start comes to follow the channel.
func (f *finding) way() string {
	way := "channel " + f.Channel
	if f.From != "" {
		way += ", after a switch from " + f.From
	}
	if f.start.previous {
		way += ", installed from the previous catalog"
	}
	return way
}

func startsOf(findings []*finding) []string {
	var fresh []string
	var bundles []*catalogs.Bundle
	for _, f := range findings {
		if f.start.bundle == nil {
			fresh = []string{"a fresh install"}
		} else {
			bundles = append(bundles, f.start.bundle)
		}
	}
	return append(fresh, versionsOf(byVersion(bundles))...)
}

func (f *finding) graphs() []diagram.Graph {
	path := f.path()
	if f.head == nil || f.Kind == ambiguousProvider {
		return nil
	}
	var installed, blocked string
	if len(path) > 0 {
		installed = path[len(path)-1].Name
	}
	if f.Kind != loop && f.Kind != downgrade {
		blocked = f.head.Name
	}
	pkg := f.scope.now.Package(f.trip.States[0].Followed()).WithPruned(path...)
	return []diagram.Graph{diagram.NewGraph(pkg, f.Channel, namesOf(path), installed, blocked)}
}

func (r *Report) summary() string {
	findings := r.unaccepted()
	summary := "no findings"
	if len(findings) > 0 {
		var counts []string
		for _, k := range kinds() {
			if ofKind := slices.DeleteFunc(slices.Clone(findings), func(f *finding) bool { return f.Kind != k }); len(ofKind) > 0 {
				counts = append(counts, fmt.Sprintf("%d %s", len(ofKind), k))
			}
		}
		summary = fmt.Sprintf("%s with %s (%s)", english.Count(len(findings), "finding"), english.Count(len(byCause(findings)), "cause"), strings.Join(counts, ", "))
	}
	if accepted := len(r.findings) - len(findings); accepted > 0 {
		summary += fmt.Sprintf(" besides %d in the baseline", accepted)
	}
	return fmt.Sprintf("%s; %s in %s on OLM %s", summary, english.Count(r.starts, "start"), english.Count(len(r.audited), "package"), english.Join(r.apis, " and "))
}
