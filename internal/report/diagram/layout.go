package diagram

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/usertext"
)

// A drawing has the entries on one line, oldest first. An edge to the next entry is straight, and any other is an
// arc above the line. Lengths are in CSS pixels, and the line is at y = 0.
const (
	narrowestColumn = 104
	letterWidth     = 8
	longestLabel    = 24
	nodeGap         = 11
	labelsHeight    = 58
	tallestArc      = 96
	// mostRangeEdges is how many edges of skipRanges are drawn before each range gets only one.
	mostRangeEdges = 24
)

// Drawing is a graph with a position for each of its parts.
type Drawing struct {
	Width, Top, Height int
	Nodes              []drawnNode
	Edges              []drawnEdge
	// Cross marks the blocked edge.
	Cross *drawnCross
	// Legend has the classes of the edges that are drawn.
	Legend []string
	// RangesThinned says that a skipRange is drawn only from the oldest entry in it.
	RangesThinned bool

	column int
}

type drawnNode struct {
	X                 int
	Class, Label, Tip string
	Notes             []string
}

type drawnEdge struct{ Class, Shape, Tip string }

type drawnCross struct {
	X, Y  int
	Label string
}

// Draw lays a graph out.
func Draw(g Graph) Drawing {
	d := Drawing{column: narrowestColumn, Top: -30}
	for _, entry := range g.Entries {
		node := g.node(entry)
		d.column = max(d.column, (utf8.RuneCountInString(node.Label)+2)*letterWidth)
		d.Nodes = append(d.Nodes, node)
	}
	for i := range d.Nodes {
		d.Nodes[i].X = d.x(i)
	}
	d.addDeclared(&g)
	for hop := 1; hop < len(g.Path); hop++ {
		d.addEdge(g.index(g.Path[hop-1]), g.index(g.Path[hop]), "taken", g.Path[hop-1]+" was upgraded to "+g.Path[hop])
	}
	d.addBlocked(&g)
	d.Width, d.Height = d.column*len(d.Nodes), labelsHeight-d.Top
	return d
}

func (d *Drawing) x(position int) int { return d.column*position + d.column/2 }

func (d *Drawing) addDeclared(g *Graph) {
	edges := g.edges()
	ranges := 0
	for _, e := range edges {
		if e.kind == edge.SkipRange {
			ranges++
		}
	}
	d.RangesThinned = ranges > mostRangeEdges
	rangeDrawn := map[int]bool{}
	for _, e := range edges {
		source, target := g.Entries[e.from], g.Entries[e.to]
		tip := fmt.Sprintf("%s %s %s", target.Name, e.kind, source.Name)
		if e.kind == edge.SkipRange {
			if d.RangesThinned && rangeDrawn[e.to] {
				continue
			}
			rangeDrawn[e.to] = true
			tip = fmt.Sprintf("%s has skipRange %s", target.Name, target.SkipRange)
		}
		d.addEdge(e.from, e.to, string(e.kind), tip)
	}
}

func (d *Drawing) addBlocked(g *Graph) {
	from, to := g.index(g.Installed), g.index(cmp.Or(g.Next, g.Blocked))
	if from < 0 || to < 0 || from == to || slices.Contains(g.Path, g.Blocked) {
		return
	}
	label, tip := "blocked", g.Installed+" was not upgraded to "+g.Next
	if g.Next == "" {
		label, tip = "no edge", "No edges lead from "+g.Installed+" to "+g.Blocked
	}
	d.addEdge(from, to, "blocked", tip)
	d.Cross = &drawnCross{X: (d.x(from) + d.x(to)) / 2, Y: apex(from, to), Label: label}
	d.Top = min(d.Top, d.Cross.Y-30)
}

func (d *Drawing) addEdge(from, to int, class, tip string) {
	if from < 0 || to < 0 {
		return
	}
	x1, x2, top := d.x(from), d.x(to), apex(from, to)
	shape := fmt.Sprintf("M%d 0H%d", x1+nodeGap, x2-nodeGap)
	if top != 0 {
		// A cubic curve rises three quarters of the way to its control points.
		control, lean := -nodeGap+(top+nodeGap)*4/3, min(max((x2-x1)/5, -d.column), d.column)
		shape = fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, -nodeGap, x1+lean, control, x2-lean, control, x2, -nodeGap)
	}
	d.Edges = append(d.Edges, drawnEdge{Class: class, Shape: shape, Tip: tip})
	d.Top = min(d.Top, top-8)
	if !slices.Contains(d.Legend, class) {
		d.Legend = append(d.Legend, class)
	}
}

// apex is the y of an edge's middle. Longer arcs rise higher, so that they nest.
func apex(from, to int) int {
	if to == from+1 {
		return 0
	}
	span := math.Abs(float64(to - from))
	return -nodeGap - int(tallestArc*span/(span+5))
}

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
	visited := slices.Contains(g.Path, entry.Name)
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
