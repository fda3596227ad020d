package rewrite_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/olmspec/olmspec/runner/internal/feature"
	"github.com/olmspec/olmspec/runner/internal/rewrite"
	"github.com/olmspec/olmspec/steps"
)

// However a table is written, it reads back with the new row, and the text around it stays.
func FuzzTable(f *testing.F) {
	const before, after = "Feature: f\nScenario: s\nThen the installed bundles are:\n", "\nAnd resolution succeeds\n"
	f.Add("| package | version |\r\n# why\r\n|a|1| # note\r\n| | |", `a\|b`)
	f.Fuzz(func(t *testing.T, table, cell string) {
		file, err := feature.Parse("a.feature", []byte(before+table+after), steps.Standard())
		unprintable := func(r rune) bool { return !unicode.IsPrint(r) }
		if err != nil || len(file.Scenarios) != 1 || !utf8.ValidString(table+" "+cell) || strings.ContainsFunc(cell, unprintable) {
			return
		}
		step := file.Scenarios[0].Steps[0]
		if !slices.ContainsFunc(step.Table, func(cells []string) bool { return strings.Join(cells, "") != "" }) {
			return
		}
		row, path := slices.Repeat([]string{"<" + cell + ">"}, len(step.Table[0])), filepath.Join(t.TempDir(), "a.feature")
		if err := os.WriteFile(path, []byte(before+table+after), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := rewrite.File(path, file.Digest, []rewrite.Table{{Lines: step.ArgumentLines, Cells: step.Table, Rows: [][]string{row}}}, io.Discard); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(path)
		file, err = feature.Parse(path, text, steps.Standard())
		if err != nil || !strings.HasPrefix(string(text), before) || !strings.HasSuffix(string(text), after) ||
			!slices.ContainsFunc(file.Scenarios[0].Steps[0].Table, func(cells []string) bool { return slices.Equal(cells, row) }) {
			t.Errorf("%v: the file is now %q", err, text)
		}
	})
}
