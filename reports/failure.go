package reports

import (
	"strings"
	"unicode/utf8"
)

// widestComparison is how many columns expected and found may take side by side. Wider ones are interleaved.
const widestComparison = 110

// failureText is a failure as the text format shows it, for the formats that carry one as a string.
func failureText(results *Results, s *Scenario) string {
	var text strings.Builder
	printer{w: &text}.failure(results, s)
	return strings.TrimRight(text.String(), "\n")
}

// headline is the first line of a failure's message.
func (s *Scenario) headline() string {
	if s.Failure == nil {
		return ""
	}
	return printable(splitLines(s.Failure.Message)[0])
}

func (p printer) failure(results *Results, s *Scenario) {
	p.line(0, span{red, "FAIL "}, span{bold, place(s.File, s.faultLine()) + ": " + s.title()})
	if setting := s.setting(); setting != "" {
		p.line(2, span{faint, setting})
	}
	if failure := s.Failure; failure != nil {
		for _, answer := range failure.Alternative {
			p.line(2, span{faint, "when chance decides " + answer})
		}
		p.line(0)
		if failure.Step != "" {
			p.line(2, span{bold, failure.Step})
		}
		p.block(2, red, failure.Message)
		if len(failure.Expected)+len(failure.Found) > 0 {
			p.line(0)
			p.comparison(s)
		}
		p.section(2, "Why:", failure.Explanation)
		p.section(2, "Last transitions:", failure.Trace)
		if failure.Artifacts != "" {
			p.line(0)
			p.line(2, span{faint, "Objects, events and logs: "}, span{plain, failure.Artifacts})
		}
	}
	if command := results.rerun(s); command != "" {
		p.line(0)
		p.line(2, span{faint, "Run it again: "}, span{plain, command})
	}
}

func (p printer) comparison(s *Scenario) {
	expected, found := s.sides()
	rows := s.Failure.comparison()
	left, right := width(&expected), width(&found)
	for _, row := range rows {
		left, right = max(left, width(row.Expected)), max(right, width(row.Found))
	}
	if left+right > widestComparison {
		p.interleaved(expected, found, rows)
		return
	}
	gap := func(text *string) span { return span{plain, strings.Repeat(" ", left-width(text)+4)} }
	p.line(4, span{faint, "  " + expected}, gap(&expected), span{faint, "  " + found})
	for _, row := range rows {
		p.line(4, row.expectedSpan(), gap(row.Expected), row.foundSpan())
	}
}

func (p printer) interleaved(expected, found string, rows []comparedRow) {
	p.line(4, span{faint, "- " + expected + ", + " + found})
	for _, row := range rows {
		if row.Expected != nil {
			p.line(4, row.expectedSpan())
		}
		if row.Found != nil && row.Differs {
			p.line(4, row.foundSpan())
		}
	}
}

func (r comparedRow) expectedSpan() span { return r.marked(r.Expected, "- ", green) }

func (r comparedRow) foundSpan() span { return r.marked(r.Found, "+ ", red) }

func (r comparedRow) marked(text *string, mark string, color color) span {
	switch {
	case text == nil:
		return span{plain, "  "}
	case r.Differs:
		return span{color, mark + *text}
	}
	return span{plain, "  " + *text}
}

func width(text *string) int {
	if text == nil {
		return 0
	}
	return utf8.RuneCountInString(printable(*text))
}
