package feature

import (
	"errors"
	"slices"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/olmspec/olmspec/steps"
)

// readFeature passes a Scenario down the tree, which gathers names, tags and Background steps on its way.
func (r *reader) readFeature(feature *messages.Feature) {
	outlineKeywords := gherkin.DialectsBuiltin().GetDialect(feature.Language).ScenarioOutlineKeywords()
	readChild := func(scope *Scenario, background *messages.Background, scenario *messages.Scenario) {
		if background != nil {
			r.checkDescription(scope, background.Location, background.Description)
			r.checkAboveSteps(scope, background.Location, background.Name, background.Description, background.Steps)
			scope.Steps = slices.Concat(scope.Steps, r.readSteps(background.Steps, true))
		}
		if scenario != nil && r.expanded <= maxExpanded {
			r.readScenario(*scope, scenario, slices.Contains(outlineKeywords, scenario.Keyword))
		}
	}
	scope := Scenario{File: r.path, Feature: feature.Name}
	r.enter(&scope, feature.Location, feature.Tags, feature.Description)
	for _, child := range feature.Children {
		readChild(&scope, child.Background, child.Scenario)
		if rule := child.Rule; rule != nil {
			inner, found := scope, len(r.scenarios)
			inner.Rule = rule.Name
			r.enter(&inner, rule.Location, rule.Tags, rule.Description)
			for _, child := range rule.Children {
				readChild(&inner, child.Background, child.Scenario)
			}
			if len(r.scenarios) == found {
				r.warnings = append(r.warnings, Warning{File: r.path, Line: lineOf(rule.Location), Message: "the Rule has no scenario"})
			}
		}
	}
}

func (r *reader) enter(scope *Scenario, heading *messages.Location, tags []*messages.Tag, description string) {
	r.checkDescription(scope, heading, description)
	scope.headings = append(slices.Clip(scope.headings), lineOf(heading))
	scope.Tags = slices.Clip(scope.Tags)
	for _, tag := range tags {
		scope.Tags = append(scope.Tags, Tag{Name: tag.Name, Line: lineOf(tag.Location)})
		scope.headings = append(scope.headings, lineOf(tag.Location))
	}
}

func (r *reader) readScenario(scope Scenario, scenario *messages.Scenario, isOutline bool) {
	r.enter(&scope, scenario.Location, scenario.Tags, scenario.Description)
	r.checkAboveSteps(&scope, scenario.Location, scenario.Name, scenario.Description, scenario.Steps)
	scope.Name, scope.Line, scope.Heading = scenario.Name, lineOf(scenario.Location), lineOf(scenario.Location)
	scope.Steps = slices.Concat(scope.Steps, r.readSteps(scenario.Steps, false))
	if !r.grow(scope.size(), scope.Line) {
		return
	}
	switch {
	case len(scenario.Examples) > 0:
		for _, examples := range scenario.Examples {
			r.readExamples(scope, examples)
		}
	case isOutline:
		r.fault(scope.Line, errors.New("the outline has no Examples"))
	default:
		r.scenarios = append(r.scenarios, &scope)
	}
}

func (r *reader) readSteps(written []*messages.Step, background bool) []Step {
	list := make([]Step, len(written))
	stepType, block := messages.PickleStepType_UNKNOWN, 0
	for i, step := range written {
		if step.KeywordType != messages.StepKeywordType_CONJUNCTION {
			stepType, block = messages.PickleStepType(step.KeywordType), 0
		}
		if step.KeywordType == messages.StepKeywordType_ACTION {
			block = lineOf(step.Location)
		}
		list[i] = Step{
			Input:   steps.Input{Text: step.Text, Block: block, UnderThen: stepType == messages.PickleStepType_OUTCOME},
			Keyword: strings.TrimSpace(step.Keyword), Line: lineOf(step.Location), Type: stepType, Background: background,
		}
		if step.DataTable != nil {
			for _, row := range step.DataTable.Rows {
				list[i].Table = append(list[i].Table, r.readRow(row))
				list[i].ArgumentLines = append(list[i].ArgumentLines, lineOf(row.Location))
			}
		}
		if doc := step.DocString; doc != nil {
			r.checkFences(doc, step.Text)
			list[i].DocString = new(r.dedent(doc))
			for offset := range strings.Count(doc.Content, "\n") + 1 {
				list[i].ArgumentLines = append(list[i].ArgumentLines, lineOf(doc.Location)+1+offset)
			}
		}
	}
	return list
}

// dedent takes off the tabs that indent a doc string. The parser takes off only spaces, and YAML refuses tabs.
func (r *reader) dedent(doc *messages.DocString) string {
	indent, _, _ := strings.Cut(string(r.lines[lineOf(doc.Location)-1]), doc.Delimiter)
	left := "\n" + strings.TrimLeft(indent, " ")
	return strings.ReplaceAll("\n"+doc.Content, left, "\n")[1:]
}

func (r *reader) readRow(row *messages.TableRow) []string {
	r.checkRow(lineOf(row.Location))
	cells := make([]string, len(row.Cells))
	for i, cell := range row.Cells {
		cells[i] = strings.TrimSpace(cell.Value)
	}
	return cells
}

// Covers reports whether PATH:LINE selects the scenario: by its own line, a step, or a heading or tag above it.
func (s *Scenario) Covers(line int) bool {
	return line == s.Line || slices.Contains(s.headings, line) || slices.ContainsFunc(s.Steps, func(step Step) bool {
		return !step.Background && (line == step.Line || slices.Contains(step.ArgumentLines, line))
	})
}
