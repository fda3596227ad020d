package feature

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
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
	return misspeltHeading(line)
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
	parseError    = regexp.MustCompile(`(?m)^\((\d+):\d+\): (.*)$`)
	unescapedBars = regexp.MustCompile(`[^|]*[^|\\]\|\|[^|]*`)
)

// explainParseError rewords the parser's first complaint; the later ones mostly follow from it.
func (r *reader) explainParseError(err error) {
	parts := parseError.FindStringSubmatch(err.Error())
	if parts == nil {
		r.fault(0, err)
		return
	}
	number, _ := strconv.Atoi(parts[1])
	line, complaint := r.line(number), parts[2]
	switch {
	case strings.Contains(complaint, "inconsistent cell count"):
		r.explainCellCount(number)
	case strings.Contains(complaint, "unexpected end of file"):
		r.fault(min(number, len(r.lines)), errors.New(`the file ends too soon: a doc string lacks its closing """, or tags have no scenario under them`))
	case !strings.HasPrefix(complaint, "expected:"):
		r.fault(number, errors.New(complaint))
	case r.slipIn(line) != nil:
		r.fault(number, r.slipIn(line))
	case !strings.Contains(complaint, "#FeatureLine"):
		r.fault(number, fmt.Errorf("%q is not Gherkin that can stand here; is a keyword misspelt?", line))
	default:
		r.fault(number, fmt.Errorf(`%q comes before the "Feature:" line`, line))
	}
}

func (r *reader) explainCellCount(number int) {
	// The parser compares with the first row, which may be the one at fault.
	for row := number; strings.HasPrefix(r.line(row), "|"); row-- {
		if cell := unescapedBars.FindString(r.line(row)); cell != "" {
			r.fault(row, fmt.Errorf(`the || in "%s" splits the cell; write \|\|`, strings.TrimSpace(cell)))
			return
		}
		r.checkRow(row)
	}
	if len(r.faults) == 0 {
		r.fault(number, errors.New("the row has another number of cells than the table's first"))
	}
}
