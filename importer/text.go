package importer

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/reports"
)

// String is the report for a terminal.
func (r *Report) String() string {
	var text strings.Builder
	_ = r.Write(&text, "text", reports.Style{}) // A Builder takes any text.
	return text.String()
}

// Write writes the report as "text", "json", "junit", "html", "markdown" or "github".
func (r *Report) Write(w io.Writer, format string, style reports.Style) error {
	outcomes := &report.Outcomes{Title: "olmspec import", Asked: r.Asked, Error: r.Error, Warnings: r.Warnings, Nested: true}
	problems := 0
	for _, d := range r.Diagnoses {
		outcomes.Each, problems = append(outcomes.Each, d.outcome()), problems+len(d.Problems)
	}
	outcomes.Summary = english.Count(problems, "problem") + " found"
	return outcomes.Write(w, format, style)
}

func (d *Diagnosis) subject() string {
	if d.API == cluster.V1 {
		return "the ClusterExtensions"
	}
	return "namespace " + d.Namespace
}

func (p Problem) headline() string {
	kind := p.Culprit().Kind
	if p.Namespace != "" && (kind == explain.CatalogDown || kind == explain.OperatorGroups) {
		return fmt.Sprintf("The whole namespace is stuck (%s)", kind)
	}
	return fmt.Sprintf("%s is stuck (%s)", p.Package, kind)
}

func (d *Diagnosis) outcome() report.Outcome {
	subject, model := d.subject(), d.model
	if d.API == cluster.V0 {
		model += ", with global catalogs in " + d.catalogNamespace
	}
	o := report.Outcome{
		Heading: fmt.Sprintf("%s: %s", strings.ToUpper(subject[:1])+subject[1:], d.Verdict),
		Status:  render.Failed, Record: d.record(),
	}
	if d.model != "" {
		o.Heading += " (simulating " + model + ")"
	}
	lines := slices.Clone(d.Grounds)
	for _, warning := range d.Warnings {
		lines = append(lines, "Warning: "+warning)
	}
	if len(d.Problems) == 0 && d.Verdict == Reproduced {
		o.Status, lines = render.Passed, append(lines, "Nothing is stuck.")
	} else if len(d.Problems) == 0 {
		o.Status, lines = render.Skipped, append(lines, "No cause was found, which does not show that the cluster is healthy.")
	}
	o.Sections = []render.Section{{Lines: lines}}
	for _, problem := range d.Problems {
		o.Sections = append(o.Sections, render.Section{Heading: problem.headline() + ":", Lines: problem.Lines()}, problem.repairs())
	}
	for _, path := range d.Files {
		o.Sections = append(o.Sections, render.Section{Lines: []string{"Wrote " + path}})
	}
	return o
}

func (p Problem) repairs() render.Section {
	switch {
	case len(p.Repairs) == 0 && (p.onlyShown || len(p.advice) > 0):
		return render.Section{Lines: p.advice, Fixed: true}
	case len(p.Repairs) == 0:
		return render.Section{Lines: []string{"The simulator found no repair."}}
	}
	s := render.Section{Heading: "Repairs that worked in the simulator, safest first. None has been run on the cluster.", Fixed: true}
	for i, repair := range p.Repairs {
		s.Lines = append(s.Lines, fmt.Sprintf("%d. [%s] %s", i+1, repair.Risk, repair))
		for _, action := range slices.CompactFunc(slices.Clone(repair.Actions), func(a, b explain.Action) bool { return a.Command == b.Command }) {
			s.Lines = append(s.Lines, "    "+strings.ReplaceAll(action.Command, "\n", "\n    "))
		}
	}
	s.Lines = append(s.Lines, p.advice...)
	return s
}

// record is a diagnosis in JSON, under the names that resolve's has.
func (d *Diagnosis) record() any {
	type problem struct {
		explain.Explanation
		Text     []string         `json:"text"`
		Remedies []explain.Remedy `json:"remedies,omitempty"`
		Advice   []string         `json:"advice,omitempty"`
	}
	problems := []problem{}
	for _, p := range d.Problems {
		problems = append(problems, problem{p.Explanation, p.Lines(), p.Repairs, p.advice})
	}
	return struct {
		OLM       cluster.API `json:"olm"`
		Namespace string      `json:"namespace,omitempty"`
		Verdict   Verdict     `json:"verdict"`
		Grounds   []string    `json:"grounds,omitempty"`
		Warnings  []string    `json:"warnings,omitempty"`
		Problems  []problem   `json:"problems"`
		Files     []string    `json:"files,omitempty"`
	}{d.API, d.Namespace, d.Verdict, d.Grounds, d.Warnings, problems, d.Files}
}
