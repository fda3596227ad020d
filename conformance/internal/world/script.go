package world

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
)

// script lays out a scenario's steps.
type script struct{ strings.Builder }

func (s *script) step(format string, args ...any) { fmt.Fprintf(s, "    "+format+"\n", args...) }

func (s *script) docString(text string) {
	for line := range strings.Lines(`"""` + "\n" + strings.TrimSpace(text) + "\n" + `"""` + "\n") {
		s.WriteString("      " + line)
	}
}

func (s *script) apply(kind, name, moreMetadata, body string) {
	s.step("And I apply:")
	s.docString(fmt.Sprintf("apiVersion: operators.coreos.com/v1alpha1\nkind: %s\nmetadata: {name: %s, namespace: \"${NAMESPACE}\"%s}\n%s",
		kind, name, moreMetadata, body))
}

func (s *script) bundles(rows []catalogs.Row) {
	cells := [][]string{{"package", "version", "channel", "replaces", "skips", "skipRange", "provides", "requires"}}
	for _, r := range rows {
		cells = append(cells, []string{r.Package, r.Version, r.Channel, r.Replaces, r.Skips, r.SkipRange, r.Provides, r.Requires})
	}
	s.table(cells)
}

// table aligns the cells, and leaves out the columns that have only a heading.
func (s *script) table(rows [][]string) {
	lines := slices.Repeat([]string{"      |"}, len(rows))
	for column := range rows[0] {
		cells, width := make([]string, len(rows)), 0
		for i, row := range rows {
			cells[i] = strings.ReplaceAll(row[column], "|", `\|`)
			width = max(width, len(cells[i]))
		}
		for i := 0; i < len(rows) && strings.Join(cells[1:], "") != ""; i++ {
			lines[i] += fmt.Sprintf(" %-*s |", width, cells[i])
		}
	}
	s.WriteString(strings.Join(lines, "\n") + "\n")
}
