package importer

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
)

// String is the report for a terminal.
func (r *Report) String() string {
	var p page
	for _, warning := range r.Warnings {
		p.add(0, "Warning: "+warning+".")
	}
	for _, d := range r.Diagnoses {
		if p.Len() > 0 {
			p.add(0, "")
		}
		p.diagnosis(d)
	}
	return p.String()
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

type page struct{ strings.Builder }

// add indents each line of a text. No text from a dump gets to control the terminal.
func (p *page) add(depth int, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, line)
		p.WriteString(strings.TrimRight(strings.Repeat("  ", depth)+line, " ") + "\n")
	}
}

func (p *page) diagnosis(d Diagnosis) {
	subject, model := d.subject(), d.model
	if d.API == cluster.V0 {
		model += ", with global catalogs in " + d.catalogNamespace
	}
	p.add(0, fmt.Sprintf("%s: %s (simulating %s)", strings.ToUpper(subject[:1])+subject[1:], d.Verdict, model))
	for _, ground := range d.Grounds {
		p.add(1, ground)
	}
	for _, warning := range d.Warnings {
		p.add(1, "Warning: "+warning)
	}
	if len(d.Problems) == 0 && d.Verdict == Reproduced {
		p.add(1, "Nothing is stuck.")
	} else if len(d.Problems) == 0 {
		p.add(1, "No cause was found, which does not show that the cluster is healthy.")
	}
	for _, problem := range d.Problems {
		p.problem(problem)
	}
	for _, path := range d.Files {
		p.add(1, "Wrote "+path)
	}
}

func (p *page) problem(problem Problem) {
	p.add(1, problem.headline()+":")
	for _, line := range problem.Lines() {
		p.add(2, line)
	}
	if len(problem.Repairs) == 0 {
		p.add(1, "The simulator found no repair.")
		return
	}
	p.add(1, "Repairs that worked in the simulator, safest first. None has been run on the cluster.")
	for i, repair := range problem.Repairs {
		p.add(2, fmt.Sprintf("%d. [%s] %s", i+1, repair.Risk, repair))
		for _, action := range slices.CompactFunc(slices.Clone(repair.Actions), func(a, b explain.Action) bool { return a.Command == b.Command }) {
			p.add(4, action.Command)
		}
	}
}
