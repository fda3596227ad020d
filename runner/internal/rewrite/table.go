package rewrite

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

// rewritten returns the lines from the table's first to its last. Rows that are still true keep their place, and
// their bytes too unless a column has to widen.
func (t Table) rewritten(file []string) []string {
	header := slices.IndexFunc(t.Cells, func(cells []string) bool { return !blank(cells) })
	headerLine := file[t.Lines[header]-1]
	planned, added := t.plan(header)
	widths, widened := t.widths(headerLine)
	first, last := t.Lines[0], t.Lines[len(t.Lines)-1]
	var lines []string
	for number := first; number <= last; number++ {
		line := file[number-1]
		switch i := slices.Index(t.Lines, number); {
		case i < 0 || (!widened && slices.Equal(planned[i], t.Cells[i])):
			lines = append(lines, line)
		case planned[i] != nil:
			lines = append(lines, render(line, planned[i], widths)+line[strings.LastIndexByte(line, '|')+1:])
		}
	}
	// A table that ends the file may have no line end of its own.
	lineEnd, unended := cmp.Or(endOf(headerLine), endOf(file[0])), endOf(file[last-1]) == ""
	for i, line := range lines {
		if endOf(line) == "" {
			lines[i] += lineEnd
		}
	}
	for _, cells := range added {
		lines = append(lines, render(headerLine, cells, widths)+lineEnd)
	}
	if unended {
		lines[len(lines)-1] = strings.TrimRight(lines[len(lines)-1], "\r\n")
	}
	return lines
}

// plan gives each existing row its new cells, or nil to drop it, and returns the rows left to add.
func (t Table) plan(header int) (planned, added [][]string) {
	planned, added = make([][]string, len(t.Cells)), slices.Clone(t.Rows)
	// A row is replaced by the one that it has most in common with.
	for allowed := range len(t.Cells[0]) + 1 {
		for i, cells := range t.Cells {
			if i == header || blank(cells) {
				planned[i] = cells
			}
			if j := slices.IndexFunc(added, func(row []string) bool { return differences(cells, row) <= allowed }); j >= 0 && planned[i] == nil {
				planned[i] = added[j]
				added = slices.Delete(added, j, j+1)
			}
		}
	}
	return planned, added
}

func differences(a, b []string) int {
	count := 0
	for i := range a {
		if a[i] != b[i] {
			count++
		}
	}
	return count
}

// widths are those of the header as written, widened where a new cell needs it.
func (t Table) widths(headerLine string) (widths []int, widened bool) {
	written := strings.Split(headerLine, "|")
	for i := range t.Cells[0] {
		width := utf8.RuneCountInString(written[i+1]) - 2
		for _, row := range t.Rows {
			if needed := scenariotext.Width(row[i]); needed > width {
				width, widened = needed, true
			}
		}
		widths = append(widths, max(width, 0))
	}
	return widths, widened
}

// render writes cells with the indentation of another row.
func render(like string, cells []string, widths []int) string {
	return like[:strings.IndexByte(like, '|')] + scenariotext.Row(cells, widths)
}

func endOf(line string) string { return line[len(strings.TrimRight(line, "\r\n")):] }

func blank(cells []string) bool { return strings.Join(cells, "") == "" }
