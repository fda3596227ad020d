package render

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/usertext"
)

// searchIndex is what the page's filter searches. It has each line once, since scenarios share most of their steps.
type searchIndex struct {
	Lines []string `json:"lines"`
	// Rows has, for each row, the positions of its lines.
	Rows [][]int `json:"rows"`

	positions map[string]int
}

func (x *searchIndex) add(e Entry) {
	if x.positions == nil {
		x.positions = map[string]int{}
	}
	texts := []string{e.Keywords, e.Text}
	for _, s := range e.Sections {
		texts = append(texts, s.Lines...)
	}
	row := []int{}
	for _, line := range usertext.Lines(texts...) {
		line = strings.TrimSpace(usertext.Printable(line))
		position, known := x.positions[line]
		if !known {
			position = len(x.Lines)
			x.positions[line], x.Lines = position, append(x.Lines, line)
		}
		row = append(row, position)
	}
	slices.Sort(row)
	x.Rows = append(x.Rows, slices.Compact(row))
}

// rowIDs names rows for links. A name hangs on neither status, order nor line, so a link holds in the next run's page.
type rowIDs map[string]int

func (used rowIDs) next(e Entry) string {
	digest := sha256.Sum256([]byte(e.File + "\x00" + e.title()))
	id := fmt.Sprintf("r%x", digest[:4])
	if used[id]++; used[id] > 1 {
		return fmt.Sprintf("%s-%d", id, used[id])
	}
	return id
}
