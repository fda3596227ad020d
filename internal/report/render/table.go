package render

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/olmspec/olmspec/internal/usertext"
)

// Table is rows of cells under a heading. Each row has a cell for each column.
type Table struct {
	Heading string
	Columns []string
	Rows    [][]string
}

// Without returns the table with some columns left out.
func (t Table) Without(unwanted func(column int) bool) Table {
	kept := Table{Heading: t.Heading, Rows: make([][]string, len(t.Rows))}
	for column, name := range t.Columns {
		if unwanted(column) {
			continue
		}
		kept.Columns = append(kept.Columns, name)
		for i, row := range t.Rows {
			kept.Rows[i] = append(kept.Rows[i], row[column])
		}
	}
	return kept
}

// Section is the table as text, with its columns lined up.
func (t Table) Section() Section {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if len(t.Columns) > 1 {
		fmt.Fprintln(columns, strings.ToUpper(strings.Join(t.Columns, "\t")))
	}
	for _, row := range t.Rows {
		fmt.Fprintln(columns, joinCells(row, "\t", func(cell string) string { return strings.ReplaceAll(usertext.Printable(cell), "\t", " ") }))
	}
	columns.Flush()
	return Section{Heading: t.Heading + ":", Lines: usertext.Lines(text.String()), Fixed: true, table: &t}
}

func (t Table) writeMarkdown(w io.Writer) {
	fmt.Fprintf(w, "\n## %s\n\n| %s |\n|%s\n", Inline(t.Heading), joinCells(t.Columns, " | ", Inline), strings.Repeat("---|", len(t.Columns)))
	for _, row := range t.Rows {
		fmt.Fprintf(w, "| %s |\n", joinCells(row, " | ", Inline))
	}
}

func joinCells(cells []string, separator string, escape func(string) string) string {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = escape(cell)
	}
	return strings.Join(escaped, separator)
}
