// Package rewrite changes the rows of tables in a feature file, and nothing else in it.
package rewrite

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pmezard/go-difflib/difflib"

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
// The digest is that of the text that the tables were read from; a file that no longer has it is left alone.
func File(path string, digest [sha256.Size]byte, tables []Table, log io.Writer) error {
	if len(tables) == 0 {
		return nil
	}
	unlock, err := atomicfile.Lock(path)
	if err != nil {
		return err
	}
	defer unlock()
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !utf8.Valid(text) {
		fmt.Fprintf(log, "%s: not updated: only a file in UTF-8 can be rewritten\n", path)
		return nil
	}
	if sha256.Sum256(bytes.TrimPrefix(text, []byte("\ufeff"))) != digest {
		fmt.Fprintf(log, "%s: not updated: the file has changed since it was read\n", path)
		return nil
	}
	lines := strings.SplitAfter(string(text), "\n")
	rewritten := slices.Clone(lines)
	for _, table := range slices.Backward(tables) {
		rewritten = slices.Replace(rewritten, table.Lines[0]-1, table.Lines[len(table.Lines)-1], table.rewritten(lines)...)
	}
	if err := atomicfile.Write(path, []byte(strings.Join(rewritten, ""))); err != nil {
		return err
	}
	return difflib.WriteUnifiedDiff(log, difflib.UnifiedDiff{A: shown(lines), B: shown(rewritten), FromFile: path, ToFile: path, Context: 3})
}

// shown gives lines the same ends, whatever the file has.
func shown(lines []string) []string {
	return difflib.SplitLines(strings.TrimSuffix(strings.ReplaceAll(strings.Join(lines, ""), "\r\n", "\n"), "\n"))
}
