package lsp

import (
	"errors"
	"fmt"
	"strings"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grammar"
	"github.com/olmspec/olmspec/steps"
)

func (d *document) spanOfStep(written *step) span {
	return d.span(written.line, written.start, written.start+len(written.Text))
}

// hover gives a step's entry in the manual, and how its text was read.
func (s *server) hover(d *document, at query) *hover {
	written := d.steps[at.Position.Line]
	if written == nil || written.line != at.Position.Line {
		return nil
	}
	known := s.vocabulary.Match(written.Text)
	if known == nil {
		return nil
	}
	var text strings.Builder
	fmt.Fprintf(&text, "`%s`\n\n%s APIs: %s.\n", known.Phrase, known.Help, english.Join(known.APIs, ", "))
	if wording := s.vocabulary.Wording(written.Text); wording != written.Text {
		// An indented block cannot be ended by anything in the user's text.
		fmt.Fprintf(&text, "\nRead as:\n\n    %s\n", wording)
	}
	if known.Example != "" {
		fmt.Fprintf(&text, "\n```gherkin\n%s\n```\n", known.Example)
	}
	return &hover{Contents: markup{Kind: "markdown", Value: text.String()}, Range: d.spanOfStep(written)}
}

// quickFixes offers the hints of each step in a range. They come from the text as it stands, and not from the last check,
// which has filled in an outline's placeholders and may be out of date.
func (s *server) quickFixes(d *document, at query) []codeAction {
	actions := []codeAction{}
	for line := max(at.Range.Start.Line, 0); line <= min(at.Range.End.Line, len(d.lines)-1); line++ {
		written := d.steps[line]
		if written == nil || written.line != line {
			continue
		}
		for i, hint := range s.hintsFor(written, written.Input) {
			actions = append(actions, codeAction{
				Title: "Change to: " + hint, Kind: "quickfix", IsPreferred: i == 0,
				Edit: workspaceEdit{Changes: map[string][]textEdit{d.uri: {{Range: d.spanOfStep(written), NewText: hint}}}},
			})
		}
	}
	return actions
}

// hintsFor has none for an input that is sound where a step stands.
func (s *server) hintsFor(at *step, input steps.Input) []string {
	known := s.vocabulary.Match(input.Text)
	for _, api := range at.apis {
		var err error
		if known != nil {
			err = known.Check(api, input)
		} else {
			err = s.vocabulary.UndefinedIn(steps.Setting{API: api, Script: at.earlier()}, input)
		}
		if hinted, ok := errors.AsType[*grammar.Hinted](err); ok {
			return hinted.Hints
		}
	}
	return nil
}
