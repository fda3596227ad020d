package reports

import (
	_ "embed"
	"html/template"
	"slices"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/report/render"
)

//go:embed details.html
var detailsMarkup string

var detailsTemplate = sync.OnceValue(func() *template.Template { return render.Template(detailsMarkup) })

// details is what a row of the page opens to.
type details struct {
	*Scenario
	Setting, Rerun          string
	ExpectedSide, FoundSide string
	Comparison              []comparedRow
	Outcomes                []apiOutcome
	// ShowTrace is set where no step has a timeline, so that the last transitions would repeat nothing.
	ShowTrace bool
}

type apiOutcome struct{ API, Outcome string }

func detailsOf(results *Results, s *Scenario, underEachAPI []*Scenario) details {
	d := details{Scenario: s, Setting: s.setting(), Rerun: results.rerun(s)}
	if s.Alternatives > 1 {
		d.Setting += ", in " + english.Count(s.Alternatives, "alternative")
	}
	if len(s.Caught) > 0 {
		d.Setting += "; catches " + strings.Join(s.Caught, ", ")
	}
	if s.Failure != nil {
		d.ExpectedSide, d.FoundSide = s.sides()
		d.Comparison = s.Failure.comparison()
		d.ShowTrace = !slices.ContainsFunc(s.Steps, func(step Step) bool { return len(step.Timelines) > 0 })
	}
	for _, run := range underEachAPI {
		d.Outcomes = append(d.Outcomes, apiOutcome{run.API, run.outcome()})
	}
	return d
}

// Transitions is the length of a step's longest timeline.
func (details) Transitions(step Step) int {
	longest := 0
	for _, timeline := range step.Timelines {
		longest = max(longest, len(timeline.Transitions))
	}
	return longest
}
