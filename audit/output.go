package audit

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/reports"
)

// CheckFormat refuses a format that Write does not know.
func CheckFormat(format string) error {
	_, err := suggest.Pick("format for an audit", format, []string{"text", "json", "junit", "html"})
	return err
}

// Write writes the findings that no baseline has accepted. For people, in "text" and "html", those with one cause
// are grouped. For programs, in "json" and "junit", each stands alone.
func (r *Report) Write(w io.Writer, format string, style reports.Style) error {
	if err := CheckFormat(format); err != nil {
		return err
	}
	if format == "json" {
		return r.writeJSON(w)
	}
	results := &reports.Results{Title: "olmspec audit", Noun: "finding", Summary: r.summary(), Started: r.started, Duration: r.duration}
	if format == "junit" {
		results.Scenarios = r.testCases()
		return reports.Write(w, format, results, style)
	}
	for _, group := range byCause(r.unaccepted()) {
		result := r.resultOf(group)
		if format == "html" {
			result.Graphs = r.graphsOf(group[0])
		}
		results.Scenarios = append(results.Scenarios, result)
	}
	return reports.Write(w, format, results, style)
}

func (r *Report) writeJSON(w io.Writer) error {
	type record struct {
		identity
		Path        []string `json:"path"`
		Explanation string   `json:"explanation"`
	}
	document := struct {
		Findings []record `json:"findings"`
	}{[]record{}}
	for _, f := range r.unaccepted() {
		lines := slices.Concat([]string{f.headline}, f.chance(), f.explanation)
		document.Findings = append(document.Findings, record{r.published(f), namesOf(f.path()), strings.Join(lines, "\n")})
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

func (f *finding) chance() []string {
	var lines []string
	for _, answer := range f.trip.Chance {
		lines = append(lines, "when chance decides "+answer.String())
	}
	return lines
}

// testCases has a failure for each finding, and a pass for each package with none. A name holds only the finding's
// identity, so that its history in CI survives a new head.
func (r *Report) testCases() []reports.Scenario {
	var cases []reports.Scenario
	faulty := map[packageIn]bool{}
	for _, f := range r.unaccepted() {
		result := r.resultOf([]*finding{f})
		result.Name, result.API = f.withoutPackage().String(), string(r.now.API)
		result.Failure.Message = f.headline + "\n" + result.Failure.Message
		cases, faulty[f.packageIn()] = append(cases, result), true
	}
	for _, pkg := range r.audited {
		if !faulty[pkg] {
			cases = append(cases, reports.Scenario{File: r.label(pkg), Name: "no new finding", API: string(r.now.API), Status: reports.Passed})
		}
	}
	return cases
}

func (id identity) packageIn() packageIn { return packageIn{id.Catalog, id.Package} }

func (id identity) withoutPackage() identity {
	id.Catalog, id.Package = "", ""
	return id
}
