package scenariotext

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// Table writes rows as the lines of an aligned Gherkin table.
func Table(rows [][]string) []string {
	widths := make([]int, len(rows[0]))
	for _, cells := range rows {
		for i, cell := range cells {
			widths[i] = max(widths[i], Width(cell))
		}
	}
	lines := make([]string, len(rows))
	for i, cells := range rows {
		lines[i] = Row(cells, widths)
	}
	return lines
}

// Row writes one row, with each cell padded to its width.
func Row(cells []string, widths []int) string {
	var line strings.Builder
	line.WriteString("|")
	for i, cell := range cells {
		fmt.Fprintf(&line, " %-*s |", widths[i], escape(cell))
	}
	return line.String()
}

// Width is the room that a cell takes once it is escaped.
func Width(cell string) int { return utf8.RuneCountInString(escape(cell)) }

func escape(cell string) string {
	if !strings.ContainsAny(cell, "\\|\n") {
		return cell
	}
	return strings.NewReplacer(`\`, `\\`, `|`, `\|`, "\n", `\n`).Replace(cell)
}

// withoutEmptyColumns drops the columns that have only a header.
func withoutEmptyColumns(rows [][]string) [][]string {
	kept := make([][]string, len(rows))
	for column := range rows[0] {
		if slices.ContainsFunc(rows[1:], func(cells []string) bool { return cells[column] != "" }) {
			for i, cells := range rows {
				kept[i] = append(kept[i], cells[column])
			}
		}
	}
	return kept
}
