package feature

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/olmspec/olmspec/internal/suggest"
)

var (
	placeholder = regexp.MustCompile(`<[^<>\n]+>`)
	// columnName tells a placeholder from a range such as "<2.0.0 || >3.0.0".
	columnName = regexp.MustCompile(`^\pL[\pL\d _-]*$`)
)

func (r *reader) readExamples(outline Scenario, examples *messages.Examples) {
	r.enter(&outline, examples.Location, examples.Tags, examples.Description)
	found := len(r.scenarios)
	if examples.TableHeader != nil {
		outline.headings = append(outline.headings, lineOf(examples.TableHeader.Location))
		columns := r.readRow(examples.TableHeader)
		for i, name := range columns {
			if slices.Index(columns, name) != i {
				r.fault(lineOf(examples.TableHeader.Location), fmt.Errorf("column %q comes twice", name))
			}
		}
		// This reads the whole outline, so it must not outlast the limit on expansion.
		if len(r.faults) == 0 {
			r.checkColumnsUsed(&outline, columns, lineOf(examples.TableHeader.Location))
		}
		size := outline.size()
		for _, row := range examples.TableBody {
			if !r.grow(size, outline.Line) {
				return
			}
			// A lone empty cell is a value; a row of them is spacing.
			if values := r.readRow(row); len(values) == 1 || strings.Join(values, "") != "" {
				r.scenarios = append(r.scenarios, example{r, outline.Line, columns, values}.fill(outline, lineOf(row.Location)))
			}
		}
	}
	if len(r.scenarios) == found {
		r.fault(lineOf(examples.Location), errors.New("the Examples have no rows, so the outline would not run"))
	}
}

// checkColumnsUsed warns of a column that no placeholder names, since its values look like claims and are not.
func (r *reader) checkColumnsUsed(outline *Scenario, columns []string, line int) {
	texts := []string{outline.Name}
	for _, step := range outline.Steps {
		if step.Background {
			continue
		}
		texts = append(append(texts, step.Text), slices.Concat(step.Table...)...)
		if step.DocString != nil {
			texts = append(texts, *step.DocString)
		}
	}
	used := map[string]bool{}
	for _, written := range placeholder.FindAllString(strings.Join(texts, "\n"), -1) {
		used[strings.ToLower(written)] = true
	}
	for _, column := range columns {
		if !used[strings.ToLower("<"+column+">")] {
			r.warn(outline, line, "the outline has no <%s>, so that Examples column plays no part", column)
		}
	}
}

// example is one Examples row.
type example struct {
	*reader
	// outline is the line of its heading.
	outline         int
	columns, values []string
}

func (e example) fill(scenario Scenario, line int) *Scenario {
	pairs := make([]string, len(e.columns))
	for i, column := range e.columns {
		pairs[i] = column + "=" + e.values[i]
	}
	scenario.Line, scenario.Example = line, strings.Join(pairs, ", ")
	scenario.Name = e.fillProse(scenario.Name)
	scenario.Steps = slices.Clone(scenario.Steps)
	for i, step := range scenario.Steps {
		if !step.Background {
			scenario.Steps[i] = e.fillStep(step)
		}
	}
	return &scenario
}

func (e example) fillStep(step Step) Step {
	written := step.Text
	step.Text = strings.TrimSpace(e.fillProse(written))
	// A message may have angle brackets of its own, as in "<nil>".
	if known := e.vocabulary.Match(step.Text); known == nil || !known.TakesMessage() {
		e.fillStrictly(written, step.Line)
	}
	step.Table = slices.Clone(step.Table)
	for i, row := range step.Table {
		step.Table[i] = make([]string, len(row))
		for j, cell := range row {
			step.Table[i][j] = strings.TrimSpace(e.fillStrictly(cell, step.ArgumentLines[i]))
			step.Templated = step.Templated || step.Table[i][j] != cell
		}
	}
	if step.DocString != nil {
		step.DocString = new(e.fillProse(*step.DocString))
	}
	return step
}

// fillProse fills in placeholders, and leaves alone any <text> that is not a column's name.
func (e example) fillProse(text string) string {
	return e.replace(text, func(string) {})
}

// fillStrictly refuses a placeholder that names no column, since a claim about it could hold by accident.
func (e example) fillStrictly(text string, line int) string {
	return e.replace(text, func(name string) {
		if columnName.MatchString(name) {
			e.fault(line, suggest.Unknown("Examples column", name, e.columns))
		}
	})
}

func (e example) replace(text string, unknown func(name string)) string {
	if !strings.Contains(text, "<") {
		return text
	}
	return placeholder.ReplaceAllStringFunc(text, func(written string) string {
		name := written[1 : len(written)-1]
		i := slices.Index(e.columns, name)
		if i < 0 {
			i = slices.IndexFunc(e.columns, func(column string) bool { return strings.EqualFold(column, name) })
		}
		if i < 0 {
			unknown(name)
			return written
		}
		if !e.grow(len(e.values[i]), e.outline) {
			return ""
		}
		return e.values[i]
	})
}
