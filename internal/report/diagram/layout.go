package diagram

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/olmspec/olmspec/internal/usertext"
)

// A drawing has the entries on one line, oldest first. An edge to the next entry is straight, and any other is an
// arc above the line. Lengths are in CSS pixels, and the line is at y = 0.
const (
	narrowestColumn = 104
	letterWidth     = 8
	longestLabel    = 24
)

// Drawing is a graph with a position for each of its parts.
type Drawing struct {
	Width, Top, Height int
	// Column is the width that each node has.
	Column int
	Nodes  []drawnNode
	Edges  []drawnEdge
	// Cross marks the edge that was blocked, or is missing.
	Cross *drawnCross
	// Legend has a sample of each sort of edge that is drawn, with its meaning as the tip.
	Legend []drawnEdge
}

type drawnNode struct {
	X                 int
	Class, Label, Tip string
	Notes             []string
}

type drawnCross struct {
	X, Y  int
	Label string
}

// Draw lays a graph out.
func Draw(g Graph) Drawing {
	d := Drawing{Column: narrowestColumn, Top: -30}
	for _, entry := range g.Entries {
		node := g.node(entry)
		d.Column = max(d.Column, (utf8.RuneCountInString(node.Label)+2)*letterWidth)
		d.Nodes = append(d.Nodes, node)
	}
	for i := range d.Nodes {
		d.Nodes[i].X = d.x(i)
	}
	d.addDeclared(&g)
	for hop := 1; hop < len(g.Path); hop++ {
		d.addTaken(&g, g.index(g.Path[hop-1]), g.index(g.Path[hop]))
	}
	for _, hop := range g.Taken {
		d.addTaken(&g, g.index(hop.From), g.index(hop.To))
	}
	d.addBlocked(&g)
	notes := 2
	for _, node := range d.Nodes {
		notes = max(notes, len(node.Notes))
	}
	d.Width, d.Height = d.Column*len(d.Nodes), NoteY(notes-1)+5-d.Top
	return d
}

// NoteY is the baseline of a node's i-th note.
func NoteY(i int) int { return 40 + 13*i }

func (d *Drawing) x(position int) int { return d.Column*position + d.Column/2 }

func (g *Graph) node(entry GraphEntry) drawnNode {
	var classes, notes []string
	mark := func(is bool, class, note string) {
		if is {
			classes = append(classes, class)
		}
		if is && note != "" {
			notes = append(notes, note)
		}
	}
	visited := slices.Contains(g.Path, entry.Name) || slices.ContainsFunc(g.Taken, func(h Hop) bool { return h.From == entry.Name || h.To == entry.Name })
	mark(visited, "visited", "")
	mark(entry.Folded > 0, "folded", "")
	mark(entry.Name == g.Installed, "installed", "installed")
	mark(entry.Name == g.Blocked && entry.Name != g.Installed && !visited, "unreached", "not reached")
	mark(entry.Name == g.Blocked && entry.Name != g.Installed && visited, "unreached", "wanted")
	mark(entry.Head, "head", "head")
	mark(entry.Outside, "outside", "not in channel")
	node := drawnNode{Class: strings.Join(classes, " "), Notes: notes, Label: cmp.Or(entry.Version, entry.Name), Tip: entry.tip()}
	if entry.Folded > 0 {
		node.Label, node.Tip = fmt.Sprintf("%d more", entry.Folded), fmt.Sprintf("%d entries, up to %s", entry.Folded, entry.Name)
	}
	if letters := []rune(usertext.Printable(node.Label)); len(letters) > longestLabel {
		node.Label = string(letters[:longestLabel-1]) + "…"
	}
	return node
}

func (e GraphEntry) tip() string {
	tip := e.Name
	if e.Replaces != "" {
		tip += "\nreplaces " + e.Replaces
	}
	if len(e.Skips) > 0 {
		tip += "\nskips " + strings.Join(e.Skips, ", ")
	}
	if e.SkipRange != "" {
		tip += "\nskipRange " + e.SkipRange
	}
	return tip
}
