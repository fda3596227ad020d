package ticket

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/mirror"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
)

// The endings of a mirror, besides notAllChecked.
const (
	willDo    = "will do"
	willNotDo = "will not do"
)

// Mirror words whether a mirror will do. The file is its configuration's, and empty if there is none.
func Mirror(a *mirror.Answer, file string) *report.Outcomes {
	outcomes := &report.Outcomes{Summary: mirrorSummary(a), Summarised: true, Nested: true, Each: []report.Outcome{mirrorOutcome(a)}}
	for _, f := range a.Findings {
		outcomes.Each = append(outcomes.Each, findingOutcome(f, file, false))
	}
	for _, f := range a.Remaining {
		if len(a.Additions) > 0 {
			outcomes.Each = append(outcomes.Each, findingOutcome(f, file, true))
		}
	}
	for _, n := range a.Fleet.Namespaces {
		if fault := a.Fleet.Answers[n].Fault; fault != nil {
			outcomes.Each = append(outcomes.Each, Unchecked(n, fault))
		}
	}
	for _, fault := range a.Unchecked {
		outcomes.Each = append(outcomes.Each, Unchecked(&fleet.Namespace{Clusters: []string{""}}, fault))
	}
	w, on := resolution{Resolution: a.Fleet}, "Operators, on the mirror"
	if len(a.Additions) > 0 {
		on += " with the additions"
	}
	outcomes.Tables = append(mirrorTables(a), tabulate(a.Fleet.Fleet,
		view{on, append([]string{"Namespace", "OLM"}, operatorColumns...), w.operators, false},
		view{"Approvals, in order", []string{"Namespace", "Number", "Approve the plan of"}, w.approvals, true})...)
	outcomes.Notes = slices.Concat([]string{playedNote(a)}, mergedNotes(a.Fleet.Fleet, func(n *fleet.Namespace) (notes []string) {
		for _, o := range a.Fleet.Answers[n].Value.Each {
			notes = append(notes, o.Notes...)
		}
		return notes
	}), a.Notes)
	return outcomes
}

func mirrorEnding(a *mirror.Answer, findings []mirror.Finding) string {
	if len(findings) > 0 {
		return willNotDo
	} else if a.Unanswered() != nil {
		return notAllChecked
	}
	return willDo
}

func mirrorSummary(a *mirror.Answer) string {
	switch mirrorEnding(a, a.Findings) {
	case willDo:
		return "This mirror will do"
	case notAllChecked:
		return "This mirror is not all checked; the rest has no finding"
	}
	var bundles, images int
	for _, size := range a.Sizes {
		bundles, images = bundles+size.AddedBundles, images+size.AddedImages
	}
	summary := "This mirror will not do: " + english.Count(len(a.Findings), "finding")
	with := fmt.Sprintf("%s. With %s (%s, %s)", summary, english.Count(len(a.Additions), "addition"), english.Count(bundles, "bundle"), english.Count(images, "image"))
	switch {
	case len(a.Additions) == 0 && len(a.Remaining) == 0:
		return summary + ". Its configuration needs no addition: mirror again"
	case len(a.Additions) == 0:
		return summary + ", which no addition mends"
	case len(a.Remaining) > 0:
		return fmt.Sprintf("%s it still has %d", with, len(a.Remaining))
	case a.Unanswered() != nil:
		return with + " it has none, but is not all checked"
	}
	return with + " it will"
}

// mirrorOutcome is the record of the mirror as a whole, which the summary and the tables put in words.
func mirrorOutcome(a *mirror.Answer) report.Outcome {
	record := struct {
		Ending    string                `json:"verdict"`
		Mended    string                `json:"mended,omitempty"`
		Catalogs  []mirror.Size         `json:"catalogs"`
		Additions []mirror.Addition     `json:"additions,omitempty"`
		Played    map[mirror.Origin]int `json:"played"`
	}{Ending: mirrorEnding(a, a.Findings), Catalogs: a.Sizes, Additions: a.Additions, Played: a.Played}
	if len(a.Findings) > 0 {
		record.Mended = mirrorEnding(a, a.Remaining)
	}
	status := map[string]render.Status{willDo: render.Passed, willNotDo: render.Failed, notAllChecked: render.Skipped}[record.Ending]
	return report.Outcome{
		Heading: "The mirror: " + record.Ending, Status: status, Quiet: true, Record: record,
		Sections: []render.Section{{Lines: []string{mirrorSummary(a) + "."}}},
	}
}

func findingOutcome(f mirror.Finding, file string, remains bool) report.Outcome {
	lines := slices.Clone(f.Why)
	if f.Inherited {
		lines = append(lines, "The full catalog does no better, so no addition mends this.")
	}
	if file != "" && f.Line > 0 {
		lines = append(lines, "See "+render.Place(file, f.Line)+".")
	}
	o := report.Outcome{Heading: f.Headline(), Status: render.Failed, Sections: []render.Section{{Lines: lines}}, Record: struct {
		Ending string `json:"verdict"`
		mirror.Finding
		Remains bool `json:"withAdditions,omitempty"`
	}{willNotDo, f, remains}}
	if remains {
		o.Heading += ", even with the additions"
	}
	if len(f.Clusters) == 0 {
		return At(o, f.Namespace, []string{""})
	}
	return At(o, f.Namespace, f.Clusters)
}

func mirrorTables(a *mirror.Answer) []report.Table {
	sizes := render.Table{Heading: "Mirrored", Columns: []string{"Catalog", "Packages", "Bundles", "Images"}}
	plus := func(count, added int) string { return strings.TrimSuffix(fmt.Sprintf("%d +%d", count, added), " +0") }
	for _, s := range a.Sizes {
		sizes.Rows = append(sizes.Rows, []string{s.Catalog, strconv.Itoa(s.Packages), plus(s.Bundles, s.AddedBundles), plus(s.Images, s.AddedImages)})
	}
	additions := render.Table{Heading: "Additions", Columns: []string{"Catalog", "Package", "Change", "Adds"}}
	reasons := render.Table{Heading: "Why each addition is needed", Columns: []string{"Package", "Change", "Without it"}}
	for _, added := range a.Additions {
		additions.Rows = append(additions.Rows, []string{added.Catalog, added.Package, added.Change, fromTo(added.Versions)})
		reasons.Rows = append(reasons.Rows, []string{added.Package, added.Change, added.Without})
	}
	tables := []report.Table{{Table: sizes}, {Table: additions}, {Table: reasons, ForTicket: true}}
	return slices.DeleteFunc(tables, func(t report.Table) bool { return len(t.Rows) == 0 })
}

// fromTo keeps a cell short. JSON has every version.
func fromTo(versions []string) string {
	const mostListed = 4
	if count := len(versions); count > mostListed {
		return fmt.Sprintf("%d versions, from %s to %s", count, versions[0], versions[count-1])
	} else if count == 0 {
		return "-"
	}
	return strings.Join(versions, ", ")
}

func playedNote(a *mirror.Answer) string {
	var played []string
	if count := a.Played[mirror.OfCluster]; count > 0 {
		played = append(played, english.Count(count, "distinct namespace"))
	}
	if count := a.Played[mirror.OfPrevious]; count > 0 {
		played = append(played, english.Count(count, "upgrade")+" from the previous mirror")
	}
	return "Played: " + english.And(append(played, english.Count(a.Played[mirror.Fresh], "fresh install"))) + "."
}
