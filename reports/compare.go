package reports

import "github.com/olmspec/olmspec/internal/usertext"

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
