package steps

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/usertext"
)

// table is a step's table, with its columns found by name.
type table struct {
	columns []string
	rows    []row
}

type row struct {
	// index counts from the header, which is 0.
	index int
	cells []string
}

// atRow places an error on a row of the step's table, or a line of its doc string, counted from 0.
func atRow(index int, err error) error { return &usertext.Error{Line: index + 1, Err: err} }

// table reads the step's table. Column names may be in any order and letter case, and empty rows are ignored.
func (c *call) table(known ...string) (table, error) {
	var t table
	for index, cells := range c.rows {
		switch {
		case strings.Join(cells, "") == "":
		case t.columns != nil:
			t.rows = append(t.rows, row{index, cells})
		default:
			var err error
			if t.columns, err = readHeader(cells, known); err != nil {
				return t, atRow(index, err)
			}
		}
	}
	if t.columns == nil {
		return t, errors.New("the table has no header row")
	}
	return t, nil
}

func readHeader(cells, known []string) ([]string, error) {
	var columns []string
	for _, cell := range cells {
		i := slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, cell) })
		switch {
		case i < 0:
			return nil, suggest.Unknown("column", cell, known)
		case slices.Contains(columns, known[i]):
			return nil, fmt.Errorf("column %q comes twice", cell)
		}
		columns = append(columns, known[i])
	}
	return columns, nil
}

func (t table) cell(r row, column string) string {
	if i := slices.Index(t.columns, column); i >= 0 {
		return r.cells[i]
	}
	return ""
}

// column is something that an assertion's table can say about an item.
type column[T any] struct {
	name string
	of   func(T) string
}

func (c column[T]) title() string { return c.name }

// expectedRows reads the table of an assertion.
func expectedRows[T any](c *call, columns []column[T]) (header []string, rows [][]string, err error) {
	t, err := c.table(each(columns, column[T].title)...)
	if err != nil {
		return nil, nil, err
	}
	for _, r := range t.rows {
		for i, name := range t.columns {
			if err := checkCell(name, r.cells[i]); err != nil {
				return nil, nil, atRow(r.index, err)
			}
		}
		rows = append(rows, r.cells)
	}
	return t.columns, rows, nil
}

func checkCell(column, cell string) error {
	switch column {
	case "version":
		return checkVersionOrSymbol(cell)
	case "state":
		return checkSubscriptionState(cell)
	}
	return nil
}

func checkTable[T any](columns []column[T]) func(*call) error {
	return func(c *call) error {
		_, _, err := expectedRows(c, columns)
		return err
	}
}

// expectTable holds if the step's table is the whole truth about the items, on the columns that it gives.
func expectTable[T any](c *call, claim string, columns []column[T], items []T) error {
	header, expected, err := expectedRows(c, columns)
	if err != nil {
		return err
	}
	found := project(items, columns, header)
	mismatch := compareRows(claim, header, expected, found)
	if mismatch == nil {
		return nil
	}
	// Rewriting would put a version in place of a symbolic one.
	if !c.symbolicTable {
		mismatch.Table = found
	}
	return mismatch
}

func project[T any](items []T, columns []column[T], wanted []string) [][]string {
	rows := make([][]string, len(items))
	for _, name := range wanted {
		of := columns[slices.Index(each(columns, column[T].title), name)].of
		for i, item := range items {
			rows[i] = append(rows[i], of(item))
		}
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}

// compareRows returns nil if the two sides have the same rows in any order. It sorts them.
func compareRows(claim string, header []string, expected, found [][]string) *Mismatch {
	slices.SortFunc(expected, slices.Compare)
	slices.SortFunc(found, slices.Compare)
	if slices.EqualFunc(expected, found, slices.Equal) {
		return nil
	}
	lines := scenariotext.Table(slices.Concat([][]string{header}, expected, found))
	mismatch := &Mismatch{
		Message:  claim,
		Expected: slices.Clip(lines[:1+len(expected)]),
		Found:    append([]string{lines[0]}, lines[1+len(expected):]...),
	}
	mismatch.aboutRows(header, expected, found)
	return mismatch
}
