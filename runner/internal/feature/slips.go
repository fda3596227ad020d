package feature

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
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

// slipIn says how a line that is not a step or a heading was meant to be one, if it was.
func (r *reader) slipIn(line string) error {
	return cmp.Or(r.misspeltStep(line), r.disguisedStep(line), misspeltHeading(line))
}

func (r *reader) misspeltStep(line string) error {
	word, rest := line, ""
	if space := strings.IndexFunc(line, unicode.IsSpace); space >= 0 {
		word, rest = line[:space], strings.TrimSpace(line[space:])
	}
	keyword, _ := suggest.Nearest(strings.TrimSuffix(word, ":"), stepKeywords)
	// Prose is full of loosely worded steps, so one counts only after what can hardly be other than a keyword.
	isKeyword := keyword != "" && !slices.Contains([]string{"the", "an", "any"}, strings.ToLower(word))
	isStep := r.vocabulary.MatchExactly(rest) != nil ||
		keyword != "" && strings.Contains(rest, `"`) && (r.vocabulary.Resembles(rest) || isKeyword && r.vocabulary.Match(rest) != nil)
	switch {
	case isStep && word == keyword && strings.HasPrefix(line, word+" "):
		return errors.New("this step is not under a Scenario: or Background: line, is indented with other than spaces and tabs, or is not in the file's language")
	case isStep && word == keyword:
		return fmt.Errorf("keyword %q is not followed by a plain space", word)
	case isStep && keyword != "":
		return fmt.Errorf("misspelt keyword %q (did you mean %q?)", word, keyword)
	case isStep:
		return fmt.Errorf("misspelt keyword %q (a step starts with Given, When, Then, And or But)", word)
	case r.vocabulary.MatchExactly(line) != nil:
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

var (
	mediaType = regexp.MustCompile(`(?i)^(?:ya?ml|json[cl5]?|text|txt|plain(?:text)?|none|(?:application|text)/[\w.+-]+)$`)
	oneWord   = regexp.MustCompile(`^[\w.+/-]+$`)
)

// checkFences refuses text beside a doc string's quotes. Gherkin takes it for a media type after the first, and
// drops it after the last.
func (r *reader) checkFences(doc *messages.DocString, stepText string) {
	first := lineOf(doc.Location)
	last := first + 1
	for last < len(r.lines) && !strings.HasPrefix(r.line(last), doc.Delimiter) {
		last++
	}
	for _, number := range []int{first, last} {
		tail := strings.TrimSpace(strings.TrimPrefix(r.line(number), doc.Delimiter))
		// A step of the user's own may take any media type.
		isType := mediaType.MatchString(tail) || oneWord.MatchString(tail) && r.vocabulary.Match(stepText) == nil
		if tail != "" && !strings.HasPrefix(tail, "#") && (number == last || !isType) {
			r.fault(number, fmt.Errorf("%q stands beside the doc string's quotes, where Gherkin drops it; give it a line of its own", tail))
		}
	}
}
