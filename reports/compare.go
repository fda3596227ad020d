package reports

import "github.com/google/go-cmp/cmp"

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
	left, right := numberRepeats(splitLines(expected...)), numberRepeats(splitLines(found...))
	// Sets are compared, since go-cmp aligns slices differently from one run to the next, on purpose.
	unmatched := unmatchedLines{lines: map[occurrence]bool{}}
	cmp.Equal(setOf(left), setOf(right), cmp.Reporter(&unmatched))

	var rows []comparedRow
	for len(left) > 0 || len(right) > 0 {
		takeLeft := len(left) > 0 && unmatched.lines[left[0]]
		takeRight := len(right) > 0 && unmatched.lines[right[0]]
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

// unmatchedLines is a go-cmp reporter that collects the keys that only one set has.
type unmatchedLines struct {
	step  cmp.PathStep
	lines map[occurrence]bool
}

func (u *unmatchedLines) PushStep(step cmp.PathStep) { u.step = step }

func (u *unmatchedLines) PopStep() {}

func (u *unmatchedLines) Report(result cmp.Result) {
	if index, ok := u.step.(cmp.MapIndex); ok && !result.Equal() {
		u.lines[index.Key().Interface().(occurrence)] = true
	}
}
