package lsp

import (
	"slices"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/steps"
)

// step is one as it is written, or half written.
type step struct {
	steps.Input
	// line is where it stands, and start the byte at which its text begins.
	line, start int
	// previous is the step before it in its scenario, or in a Background.
	previous *step
	apis     []cluster.API
}

// earlier lists the steps that come before it, in order.
func (s *step) earlier() []steps.Input {
	var script []steps.Input
	for before := s.previous; before != nil; before = before.previous {
		script = append(script, before.Input)
	}
	slices.Reverse(script)
	return script
}

// scope is what a Feature, Rule, Background or scenario has so far, with what it inherits.
type scope struct {
	last *step
	apis []cluster.API
}

// outliner reads lines as Gherkin's parser does, but each on its own, so that no broken line hides another.
type outliner struct {
	gherkin.Matcher
	otherwise cluster.API
	found     map[int]*step

	feature, rule scope
	// parent is the Feature or Rule, and current is where steps go.
	parent, current *scope
	// tagged are the APIs of the tags that wait for their heading.
	tagged []cluster.API
	// open is the step that a table or doc string would belong to.
	open        *step
	inDocString bool
}

// findSteps returns steps by their lines, and by those of their tables' rows.
func findSteps(lines []string, otherwise cluster.API) map[int]*step {
	o := &outliner{Matcher: gherkin.NewMatcher(gherkin.DialectsBuiltin()), otherwise: otherwise, found: map[int]*step{}}
	o.parent, o.current = &o.feature, &scope{}
	for number, text := range lines {
		o.read(&gherkin.Line{LineText: text, LineNumber: number, TrimmedLineText: strings.TrimLeft(text, " \t")})
	}
	return o.found
}

func (o *outliner) read(line *gherkin.Line) {
	var token *gherkin.Token
	is := func(match func(*gherkin.Line) (bool, *gherkin.Token, error)) (ok bool) {
		ok, token, _ = match(line) // Faults are for the check to report.
		return ok
	}
	switch {
	case is(o.MatchDocStringSeparator):
		if o.inDocString = !o.inDocString; o.inDocString && o.open != nil {
			o.open.DocString = new("")
		}
	case o.inDocString:
		if is(o.MatchOther) && o.open != nil {
			*o.open.DocString += token.Text + "\n"
		}
	case is(o.MatchLanguage):
	case is(o.MatchTagLine):
		o.readTags(token.Items)
	case is(o.MatchFeatureLine):
		o.feature = o.enter()
	case is(o.MatchRuleLine):
		o.parent = &o.feature
		o.rule, o.parent = o.enter(), &o.rule
	case is(o.MatchBackgroundLine):
		o.current, o.open = o.parent, nil
	case is(o.MatchScenarioLine), is(o.MatchExamplesLine):
		o.current = new(o.enter())
	case is(o.MatchStepLine):
		o.readStep(line, token)
	case is(o.MatchTableRow) && o.open != nil:
		o.open.Table = append(o.open.Table, cellsOf(token))
		o.found[line.LineNumber] = o.open
	}
}

func (o *outliner) readTags(tags []*gherkin.LineSpan) {
	for _, tag := range tags {
		if name, ok := strings.CutPrefix(tag.Text, "@olm:"); ok && slices.Contains(cluster.APIs(), cluster.API(name)) {
			o.tagged = append(o.tagged, cluster.API(name))
		}
	}
}

// enter starts the scope of a heading.
func (o *outliner) enter() scope {
	entered := scope{last: o.parent.last, apis: slices.Concat(o.parent.apis, o.tagged)}
	o.tagged, o.open = nil, nil
	return entered
}

func (o *outliner) readStep(line *gherkin.Line, token *gherkin.Token) {
	text := strings.TrimLeft(line.TrimmedLineText[len(token.Keyword):], " \t")
	s := &step{line: line.LineNumber, start: len(line.LineText) - len(text), previous: o.current.last, apis: o.current.apis}
	s.Text = token.Text
	s.UnderThen = token.KeywordType == messages.StepKeywordType_OUTCOME ||
		token.KeywordType == messages.StepKeywordType_CONJUNCTION && o.open != nil && o.open.UnderThen
	if len(s.apis) == 0 {
		s.apis = []cluster.API{o.otherwise}
	}
	o.found[s.line], o.open, o.current.last = s, s, s
}

func cellsOf(row *gherkin.Token) []string {
	cells := make([]string, len(row.Items))
	for i, cell := range row.Items {
		cells[i] = cell.Text
	}
	return cells
}

// cellsIn returns those cells of a table's row that have their closing bar.
func cellsIn(row string) []string {
	_, token, _ := gherkin.NewMatcher(gherkin.DialectsBuiltin()).MatchTableRow(&gherkin.Line{LineText: row, TrimmedLineText: strings.TrimLeft(row, " \t")})
	if token == nil {
		return nil
	}
	return cellsOf(token)
}
