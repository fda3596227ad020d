package feature

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	messages "github.com/cucumber/messages/go/v34"

	"github.com/olmspec/olmspec/internal/suggest"
)

var (
	stepKeywords    = []string{"Given", "When", "Then", "And", "But"}
	headingKeywords = []string{"Feature", "Rule", "Background", "Scenario", "Scenario Outline", "Examples"}
)

// checkLines finds what would make the parser stop short or misread.
func (r *reader) checkLines() {
	for i, line := range r.lines {
		switch {
		case bytes.ContainsRune(bytes.TrimRight(line, "\r"), '\r'):
			r.fault(i+1, errors.New("lines end in a bare carriage return; save the file with LF or CRLF line ends"))
		case len(line) > MaxLineLength:
			r.fault(i+1, fmt.Errorf("the line has %d bytes, past the limit of %d", len(line), MaxLineLength))
		case !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0:
			r.fault(i+1, errors.New("the text is not UTF-8; save the file in that encoding"))
		default:
			continue
		}
		return
	}
}

// checkDescription looks for steps and headings in the free text under a heading, which Gherkin ignores.
func (r *reader) checkDescription(heading *messages.Location, description string) {
	number := lineOf(heading)
	// A misspelt heading would have steps under it. With none, it is prose such as "Role: administrator".
	hasSteps := slices.ContainsFunc(strings.Split(description, "\n"), func(line string) bool {
		line = strings.TrimSpace(line)
		word, _, _ := strings.Cut(line, " ")
		return slices.Contains(stepKeywords, word) || r.misspeltStep(line) != nil
	})
	if !hasSteps {
		return
	}
	for line := range strings.Lines(description) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		// The description leaves out comments and leading blank lines, so its lines have to be searched for.
		for number++; number < len(r.lines) && r.line(number) != line; {
			number++
		}
		if err := r.slipIn(line); err != nil {
			r.fault(number, fmt.Errorf("%w, so Gherkin reads the line as description", err))
			return
		}
	}
}

// slipIn says how a line that is not a step or a heading was meant to be one, if it was.
func (r *reader) slipIn(line string) error {
	return cmp.Or(r.misspeltStep(line), misspeltHeading(line))
}

func (r *reader) misspeltStep(line string) error {
	word, rest := line, ""
	if space := strings.IndexFunc(line, unicode.IsSpace); space >= 0 {
		word, rest = line[:space], strings.TrimSpace(line[space:])
	}
	keyword, _ := suggest.Nearest(strings.TrimSuffix(word, ":"), stepKeywords)
	isStep := r.vocabulary.Match(rest) != nil || (keyword != "" && strings.Contains(rest, `"`) && r.vocabulary.Resembles(rest))
	switch {
	case isStep && word == keyword && strings.HasPrefix(line, word+" "):
		return errors.New("this step is not under a Scenario: or Background: line, or is indented with other than spaces and tabs")
	case isStep && word == keyword:
		return fmt.Errorf("keyword %q is not followed by a plain space", word)
	case isStep && keyword != "":
		return fmt.Errorf("misspelt keyword %q (did you mean %q?)", word, keyword)
	case isStep:
		return fmt.Errorf("misspelt keyword %q (a step starts with Given, When, Then, And or But)", word)
	case r.vocabulary.Match(line) != nil:
		return errors.New("this step has no keyword (Given, When, Then, And or But)")
	}
	for _, keyword := range stepKeywords {
		if glued, ok := strings.CutPrefix(line, keyword); ok && r.vocabulary.Match(glued) != nil {
			return fmt.Errorf("keyword %q is not followed by a space", keyword)
		}
	}
	return nil
}

func misspeltHeading(line string) error {
	typed, _, hasColon := strings.Cut(line, ":")
	for _, keyword := range slices.Backward(headingKeywords) {
		switch {
		case hasColon && typed != keyword && suggest.Distance(typed, keyword) <= len(keyword)/4 && typed != keyword+"s":
			return fmt.Errorf("misspelt keyword %q (did you mean %q?)", typed+":", keyword+":")
		case !hasColon && (line == keyword || (strings.HasPrefix(keyword, "Scenario") && strings.HasPrefix(line, keyword+" "))):
			return fmt.Errorf("misspelt keyword %q (it needs a colon)", keyword)
		}
	}
	return nil
}

// checkRow refuses a last cell with no closing bar, which Gherkin drops.
func (r *reader) checkRow(number int) {
	line := r.line(number)
	if tail := strings.TrimSpace(line[strings.LastIndexByte(line, '|')+1:]); tail != "" && !strings.HasPrefix(tail, "#") {
		r.fault(number, fmt.Errorf("the cell %q has no closing |", tail))
	}
}
