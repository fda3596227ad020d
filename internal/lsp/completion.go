package lsp

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/steps"
)

// complete offers values inside quotes and in tables, and steps anywhere else after a keyword.
func (s *server) complete(ctx context.Context, d *document, at position) completionList {
	items := []completionItem{}
	if written := d.steps[at.Line]; written != nil {
		switch cursor := d.offset(at); {
		case written.line != at.Line:
			items = s.completeCell(ctx, d, written, at.Line, cursor)
		case cursor < written.start:
		case strings.Count(d.lines[at.Line][:cursor], `"`)%2 == 1:
			items = s.completeArgument(ctx, d, written, cursor)
		default:
			items = s.completeStep(d, written, cursor)
		}
	}
	for i := range items {
		items[i].SortText = fmt.Sprintf("%05d", i)
	}
	return completionList{IsIncomplete: true, Items: items}
}

// completeStep offers the phrases that go on from what is typed. If there are none, it offers those that have its
// words, and then its hints.
func (s *server) completeStep(d *document, written *step, cursor int) []completionItem {
	typed := d.lines[written.line][written.start:cursor]
	items := []completionItem{}
	offer := func(known *steps.Step, kept, rest string) {
		item := completionItem{
			Label: kept + rest, Kind: kindSnippet, Detail: known.Topic, Documentation: known.Help, FilterText: typed,
			InsertTextFormat: formatPlain, TextEdit: textEdit{Range: d.span(written.line, written.start, cursor), NewText: kept + rest},
		}
		if s.snippets {
			item.InsertTextFormat, item.TextEdit.NewText = formatSnippet, snippetText.Replace(kept)+snippet(rest)
		}
		if !slices.ContainsFunc(items, func(other completionItem) bool { return other.Label == item.Label }) {
			items = append(items, item)
		}
	}
	offered := s.stepsFor(written)
	for _, known := range offered {
		for _, rest := range continuations(known.Phrase, typed) {
			offer(known, typed, rest)
		}
	}
	if len(items) > 0 || s.vocabulary.Match(strings.TrimSpace(typed)) != nil {
		return items
	}
	for _, known := range offered {
		lacks := func(word string) bool { return !strings.Contains(strings.ToLower(known.Phrase), word) }
		if !slices.ContainsFunc(strings.Fields(strings.ToLower(typed)), lacks) {
			offer(known, "", optionalClause.ReplaceAllString(known.Phrase, ""))
		}
	}
	for _, hint := range s.hintsFor(written, steps.Input{Text: strings.TrimSpace(typed), UnderThen: written.UnderThen}) {
		if known := s.vocabulary.Match(hint); known != nil {
			offer(known, hint, "")
		}
	}
	return items
}

// stepsFor lists the steps that serve each of a scenario's APIs, with those that suit the keyword first.
func (s *server) stepsFor(written *step) []*steps.Step {
	var suited, others []*steps.Step
	for _, known := range s.vocabulary.Steps() {
		switch {
		case slices.ContainsFunc(written.apis, func(api cluster.API) bool { return !slices.Contains(known.APIs, api) }):
		case known.Asserts() == written.UnderThen:
			suited = append(suited, known)
		default:
			others = append(others, known)
		}
	}
	return append(suited, others...)
}

var (
	optionalClause = regexp.MustCompile(` \[([^\]]*)\]`)
	placeholder    = regexp.MustCompile(`"([^"]*)"|\b(N|KIND|SUBJECT)\b`)
	// phraseStart matches what a phrase can start with besides a letter or a space.
	phraseStart = regexp.MustCompile(`^(?: \[([^\]]*)\]|"[^"]*"|(?:N|KIND|SUBJECT)\b)`)
	snippetText = strings.NewReplacer(`\`, `\\`, "$", `\$`, "}", `\}`)
)

// continuations lists the ways in which a phrase can go on from a typed start. An optional clause is among them once
// the text has come to it.
func continuations(phrase, typed string) []string {
	if typed == "" {
		return slices.DeleteFunc([]string{optionalClause.ReplaceAllString(phrase, "")}, func(rest string) bool { return rest == "" })
	}
	start := phraseStart.FindStringSubmatch(phrase)
	switch {
	case start == nil && phrase != "" && strings.EqualFold(phrase[:1], typed[:1]):
		return continuations(phrase[1:], typed[1:])
	case start == nil:
		return nil
	}
	rest := phrase[len(start[0]):]
	if start[1] != "" {
		return append(continuations(rest, typed), continuations(" "+start[1]+rest, typed)...)
	}
	if end := strings.IndexByte(typed[1:], '"'); phrase[0] == '"' && typed[0] == '"' && end >= 0 {
		return continuations(rest, typed[end+2:])
	}
	if word, _, ended := strings.Cut(typed, " "); ended && phrase[0] != '"' && standsFor(start[0], word) {
		return continuations(rest, typed[len(word):])
	}
	return nil
}

// standsFor reports whether a word can be a number, a KIND or a SUBJECT.
func standsFor(placeholder, word string) bool {
	isKind := len(word) > 2 && 'A' <= word[0] && word[0] <= 'Z'
	return placeholder == "N" || isKind || placeholder == "SUBJECT" && (word == "subscription" || word == "extension")
}

// snippet makes a tab stop of each placeholder, and a choice of "A|B".
func snippet(phrase string) string {
	stops := 0
	return placeholder.ReplaceAllStringFunc(phrase, func(written string) string {
		stops++
		name := strings.Trim(written, `"`)
		stop := fmt.Sprintf("${%d:%s}", stops, name)
		if strings.Contains(name, "|") {
			stop = fmt.Sprintf("${%d|%s|}", stops, strings.ReplaceAll(name, "|", ","))
		}
		return strings.Replace(written, name, stop, 1)
	})
}
