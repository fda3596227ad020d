package reports

import (
	"strings"
	"unicode/utf8"

	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/usertext"
)

// widestComparison is how many columns expected and found may take side by side. Wider ones are interleaved.
const widestComparison = 110

// failureText is a failure as the text format shows it, for the formats that carry one as a string.
func failureText(results *Results, s *Scenario) string {
	return render.Capture(func(p render.Printer) { printer{p}.failure(results, s) })
}

// headline is the first line of a failure's message.
func (s *Scenario) headline() string {
	if s.Failure == nil {
		return ""
	}
	return usertext.Printable(usertext.Lines(s.Failure.Message)[0])
}

func (p printer) failure(results *Results, s *Scenario) {
	p.Line(0, render.Red.On("FAIL "), render.Bold.On(render.Place(s.File, s.faultLine())+": "+s.title()))
	if setting := s.setting(); setting != "" {
		p.Line(2, render.Faint.On(setting))
	}
	if failure := s.Failure; failure != nil {
		for _, answer := range failure.Alternative {
			p.Line(2, render.Faint.On("when chance decides "+answer))
		}
		p.Line(0)
		if failure.Step != "" {
			p.Line(2, render.Bold.On(failure.Step))
		}
		p.Block(2, render.Red, failure.Message)
		if len(failure.Expected)+len(failure.Found) > 0 {
			p.Line(0)
			p.comparison(s)
		}
		p.Section(2, render.Section{Heading: "Why:", Lines: failure.Explanation})
		p.Section(2, render.Section{Heading: "Last transitions:", Lines: failure.Trace})
		if failure.Artifacts != "" {
			p.Line(0)
			p.Line(2, render.Faint.On("Objects, events and logs: "), render.Plain.On(failure.Artifacts))
		}
	}
	if command := results.rerun(s); command != "" {
		p.Line(0)
		p.Line(2, render.Faint.On("Run it again: "), render.Plain.On(command))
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
	gap := func(text *string) render.Span { return render.Plain.On(strings.Repeat(" ", left-width(text)+4)) }
	p.Line(4, render.Faint.On("  "+expected), gap(&expected), render.Faint.On("  "+found))
	for _, row := range rows {
		p.Line(4, row.expectedSpan(), gap(row.Expected), row.foundSpan())
	}
}

func (p printer) interleaved(expected, found string, rows []comparedRow) {
	p.Line(4, render.Faint.On("- "+expected+", + "+found))
	for _, row := range rows {
		if row.Expected != nil {
			p.Line(4, row.expectedSpan())
		}
		if row.Found != nil && row.Differs {
			p.Line(4, row.foundSpan())
		}
	}
}

func (r comparedRow) expectedSpan() render.Span { return r.marked(r.Expected, "- ", render.Green) }

func (r comparedRow) foundSpan() render.Span { return r.marked(r.Found, "+ ", render.Red) }

func (r comparedRow) marked(text *string, mark string, color render.Color) render.Span {
	switch {
	case text == nil:
		return render.Plain.On("  ")
	case r.Differs:
		return color.On(mark + *text)
	}
	return render.Plain.On("  " + *text)
}

func width(text *string) int {
	if text == nil {
		return 0
	}
	return utf8.RuneCountInString(usertext.Printable(*text))
}

// comparedRow is a row of expected beside found. A side is nil where it has no line.
type comparedRow struct {
	Expected, Found *string
	Differs         bool
}

// comparison is the failure's two sides, aligned, with a word for a side that is empty.
func (f *Failure) comparison() []comparedRow {
	rows := compareLines(f.Expected, f.Found)
	if len(rows) > 0 && len(f.Expected) == 0 {
		rows[0].Expected = new("(nothing)")
	}
	if len(rows) > 0 && len(f.Found) == 0 {
		rows[0].Found = new("(nothing)")
	}
	return rows
}

// compareLines aligns two texts, with the lines that they share on the same row.
func compareLines(expected, found []string) []comparedRow {
	left, right := numberRepeats(usertext.Lines(expected...)), numberRepeats(usertext.Lines(found...))
	inLeft, inRight := setOf(left), setOf(right)

	var rows []comparedRow
	for len(left) > 0 || len(right) > 0 {
		takeLeft := len(left) > 0 && !inRight[left[0]]
		takeRight := len(right) > 0 && !inLeft[right[0]]
		if !takeLeft && !takeRight {
			takeLeft, takeRight = len(left) > 0, len(right) > 0
		}
		var row comparedRow
		if takeLeft {
			row.Expected, left = &left[0].Text, left[1:]
		}
		if takeRight {
			row.Found, right = &right[0].Text, right[1:]
		}
		row.Differs = !takeLeft || !takeRight || *row.Expected != *row.Found
		rows = append(rows, row)
	}
	return rows
}

// occurrence is the nth appearance of a line in its text.
type occurrence struct {
	Text string
	Nth  int
}

func numberRepeats(lines []string) []occurrence {
	seen := map[string]int{}
	numbered := make([]occurrence, len(lines))
	for i, line := range lines {
		seen[line]++
		numbered[i] = occurrence{line, seen[line]}
	}
	return numbered
}

func setOf(lines []occurrence) map[occurrence]bool {
	set := make(map[occurrence]bool, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return set
}
