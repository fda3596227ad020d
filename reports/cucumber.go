package reports

import (
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/olmspec/olmspec/internal/report/render"
)

// The format has a dialect for each Cucumber. This is Cucumber-JVM's, which CI plug-ins read.
type cucumberFeature struct {
	URI string `json:"uri"`
	cucumberHeading
	Elements []cucumberScenario `json:"elements"`
}

type cucumberHeading struct {
	ID          string `json:"id"`
	Keyword     string `json:"keyword"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Line        int    `json:"line"`
}

type cucumberScenario struct {
	cucumberHeading
	Type    string         `json:"type"`
	Started string         `json:"start_timestamp"`
	Tags    []cucumberTag  `json:"tags,omitempty"`
	Steps   []cucumberStep `json:"steps"`
}

type cucumberTag struct {
	Name string `json:"name"`
}

type cucumberStep struct {
	Keyword   string             `json:"keyword"`
	Name      string             `json:"name"`
	Line      int                `json:"line"`
	Rows      []cucumberRow      `json:"rows,omitempty"`
	DocString *cucumberDocString `json:"doc_string,omitempty"`
	Result    cucumberResult     `json:"result"`
}

type cucumberRow struct {
	Cells []string `json:"cells"`
}

type cucumberDocString struct {
	Value string `json:"value"`
	Line  int    `json:"line"`
}

type cucumberResult struct {
	Status   Status        `json:"status"`
	Duration time.Duration `json:"duration"`
	Error    string        `json:"error_message,omitempty"`
}

func writeCucumber(w io.Writer, results *Results) error {
	// Cucumber's JSON has no place for an error of the whole run, so it becomes a scenario.
	whole := *results
	if results.Error != "" {
		whole.Scenarios = append(slices.Clip(whole.Scenarios), Scenario{
			File: results.title(), Name: "ended with an error", Status: Failed, Failure: &Failure{Cause: StepError, Message: results.Error},
		})
	}
	features := []cucumberFeature{}
	for _, scenarios := range whole.byFile() {
		names := render.UniqueNames{}
		uri := render.Place(scenarios[0].File, 0)
		feature := cucumberFeature{URI: uri, cucumberHeading: cucumberHeading{
			ID: uri, Keyword: "Feature", Name: cmp.Or(scenarios[0].Feature, uri), Line: 1,
			Description: described(results.Asked.Lines(), results.Warnings),
		}}
		for _, s := range scenarios {
			name := names.Next(s.titleWithAPI())
			element := cucumberScenario{
				cucumberHeading: cucumberHeading{
					ID: uri + ";" + name, Keyword: "Scenario", Name: name, Description: described([]string{s.SkipReason}, s.Warnings), Line: s.Line,
				},
				Type:    "scenario",
				Started: results.Started.UTC().Format("2006-01-02T15:04:05.000Z"),
				Steps:   cucumberSteps(results, s),
			}
			for _, tag := range s.Tags {
				element.Tags = append(element.Tags, cucumberTag{tag})
			}
			feature.Elements = append(feature.Elements, element)
		}
		features = append(features, feature)
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(features)
}

func cucumberSteps(results *Results, s *Scenario) []cucumberStep {
	var steps []cucumberStep
	for _, step := range s.Steps {
		converted := cucumberStep{
			Keyword: strings.TrimSpace(step.Keyword) + " ", Name: step.Text, Line: step.Line,
			Result: cucumberResult{Status: step.Status, Duration: step.Duration},
		}
		for _, row := range step.Table {
			converted.Rows = append(converted.Rows, cucumberRow{row})
		}
		if step.DocString != "" {
			converted.DocString = &cucumberDocString{step.DocString, step.Line + 1}
		}
		steps = append(steps, converted)
	}
	// Readers judge a scenario by its steps, so a result that no step has gets a step of its own.
	deciding := slices.IndexFunc(steps, func(step cucumberStep) bool { return step.Result.Status == s.Status })
	if deciding < 0 {
		deciding = len(steps)
		steps = append(steps, cucumberStep{
			Keyword: "* ", Name: cmp.Or(s.headline(), s.SkipReason, s.Name), Line: s.faultLine(),
			Result: cucumberResult{Status: s.Status},
		})
	}
	if s.Status == Failed {
		steps[deciding].Result.Error = failureText(results, s)
	}
	return steps
}

func described(lines []string, warnings []Warning) string {
	for _, warning := range warnings {
		lines = append(lines, warning.String())
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
