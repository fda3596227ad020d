// Package rewrite changes the rows of tables in a feature file, and nothing else in it.
package rewrite

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/olmspec/olmspec/internal/atomicfile"
)

// Table is a step's table, and the rows that it should have under its header.
type Table struct {
	// Lines and Cells are those of each row as it stands, the header included.
	Lines []int
	Cells [][]string
	Rows  [][]string
}

// File rewrites tables, which are in order of their lines, in one atomic write. It shows the differences in log.
func File(path string, tables []Table, log io.Writer) error {
	if len(tables) == 0 {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !utf8.Valid(text) {
		fmt.Fprintf(log, "%s: not updated: only a file in UTF-8 can be rewritten\n", path)
		return nil
	}
	lines := strings.SplitAfter(string(text), "\n")
	var rewritten, diff strings.Builder
	fmt.Fprintf(&diff, "--- %s\n+++ %s\n", path, path)
	done, shift := 0, 0
	for _, table := range tables {
		first, last := table.Lines[0]-1, table.Lines[len(table.Lines)-1]
		after := table.rewritten(lines)
		fmt.Fprintf(&diff, "@@ -%d,%d +%d,%d @@\n", first+1, last-first, first+1+shift, len(after))
		writeHunk(&diff, lines[first:last], after)
		rewritten.WriteString(strings.Join(lines[done:first], "") + strings.Join(after, ""))
		done, shift = last, shift+len(after)-(last-first)
	}
	rewritten.WriteString(strings.Join(lines[done:], ""))
	if err := atomicfile.Write(path, []byte(rewritten.String())); err != nil {
		return err
	}
	_, err = io.WriteString(log, diff.String())
	return err
}

// writeHunk relies on the lines that stay keeping their order.
func writeHunk(diff *strings.Builder, before, after []string) {
	for len(before)+len(after) > 0 {
		var mark, line string
		switch {
		case len(before) > 0 && len(after) > 0 && before[0] == after[0]:
			mark, line, before, after = " ", before[0], before[1:], after[1:]
		case len(before) > 0 && !slices.Contains(after, before[0]):
			mark, line, before = "-", before[0], before[1:]
		default:
			mark, line, after = "+", after[0], after[1:]
		}
		diff.WriteString(mark + strings.TrimRight(line, "\r\n") + "\n")
	}
}
