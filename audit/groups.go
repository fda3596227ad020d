package audit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/reports"
)

func byCause(findings []*finding) [][]*finding {
	type key struct {
		packageIn
		kind            kind
		headline, cause string
	}
	return grouping.By(findings, func(f *finding) key { return key{f.packageIn(), f.Kind, f.headline, f.cause} })
}

// resultOf says where a group's findings start, and shows the first one's path and explanation.
func (r *Report) resultOf(group []*finding) reports.Scenario {
	first := group[0]
	var lines []string
	for _, sameWay := range grouping.By(group, (*finding).way) {
		if first.Kind != invalid {
			lines = append(lines, sameWay[0].way()+": "+listed(startsOf(sameWay)))
		}
	}
	if path := first.path(); len(path) > 1 {
		lines = append(lines, "path: "+strings.Join(abridged(versionsOf(path)), " -> "))
	}
	failure := &reports.Failure{Cause: reports.Cause(first.Kind), Message: strings.Join(lines, "\n"), Explanation: first.explanation}
	if first.Kind == invalid {
		failure.Message, failure.Explanation = first.explanation[0], nil
	}
	for _, answer := range first.trip.Chance {
		failure.Alternative = append(failure.Alternative, answer.String())
	}
	return reports.Scenario{
		File: r.label(first.packageIn()), Name: string(first.Kind) + ": " + first.headline,
		Status: reports.Failed, Failure: failure,
	}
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

func (r *Report) graphsOf(f *finding) []reports.Graph {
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
	pkg := r.now.Package(f.trip.States[0].Followed()).WithPruned(path...)
	return []reports.Graph{reports.NewGraph(pkg, f.Channel, namesOf(path), installed, blocked)}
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
	return fmt.Sprintf("%s; %s in %s on OLM %s", summary, english.Count(r.starts, "start"), english.Count(len(r.audited), "package"), r.now.API)
}
