package diagram

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/catalog/edge"
)

const (
	nodeGap    = 11
	tallestArc = 96
	// laneHeight parts the edges between one pair of entries.
	laneHeight = 9
	stubLength = 38
	// mostRangeEdges is how many edges of skipRanges are drawn before each range gets only one.
	mostRangeEdges = 24
	// undeclared is the Kind of a hop that no field of the channel accounts for.
	undeclared edge.Kind = "none"
)

// drawnEdge is an edge that is declared, whose Class is its kind, or a mark: "taken", "blocked" or "gap". A mark lies
// over the edge that it is about, and has that one's Kind.
type drawnEdge struct {
	Class, Shape, Tip string
	Kind              edge.Kind
	// Down edges lead to a lower version. Missed ones were never taken, in a graph of coverage.
	Down, Missed bool
}

func (d *Drawing) addDeclared(g *Graph) {
	edges := g.edges()
	ranges := 0
	for _, e := range edges {
		if e.kind == edge.SkipRange {
			ranges++
		}
	}
	meaning := func(kind edge.Kind) string {
		if kind == edge.SkipRange && ranges > mostRangeEdges {
			return "skipRange, from the oldest entry in range"
		}
		return string(kind)
	}
	lanes, drawn := map[[2]int]int{}, map[upgrade]bool{}
	for _, e := range edges {
		into, pair := upgrade{to: e.to, kind: e.kind}, [2]int{e.from, e.to}
		if e.kind == edge.SkipRange && ranges > mostRangeEdges && drawn[into] {
			continue
		}
		d.add(drawnEdge{
			Class: string(e.kind), Shape: d.shape(e.from, e.to, lanes[pair]), Down: g.goesDown(e.from, e.to),
			Tip:    g.Entries[e.to].declares(e.kind, g.Entries[e.from].Name),
			Missed: g.Coverage && !slices.ContainsFunc(g.Taken, func(h Hop) bool { return h.From == g.Entries[e.from].Name && h.To == g.Entries[e.to].Name }),
		}, meaning(e.kind))
		drawn[into] = true
		lanes[pair]++
	}
	// A field that leads from no entry in view, such as a pruned one, is a stub.
	for to, target := range g.Entries {
		for i, kind := range edge.Kinds() {
			if field, declared := kind.Only(target.declared()); declared && !drawn[upgrade{to: to, kind: kind}] {
				tip := target.declares(kind, field.Replaces+strings.Join(field.Skips, ", ")) + ": no such entry is drawn"
				d.add(drawnEdge{Class: string(kind), Shape: d.stub(to, i), Tip: tip}, meaning(kind))
			}
		}
	}
}

func (e GraphEntry) declares(kind edge.Kind, source string) string {
	if kind == edge.SkipRange {
		return e.Name + " has skipRange " + e.SkipRange
	}
	return fmt.Sprintf("%s %s %s", e.Name, kind, source)
}

// mark is a line over the first edge between two positions.
func (d *Drawing) mark(g *Graph, from, to int, class string) drawnEdge {
	source, target := g.Entries[from], g.Entries[to]
	kind := target.EdgeFrom(source)
	if kind == "" && source.Folded+target.Folded == 0 { // A fold does not keep all its edges.
		kind = undeclared
	}
	return drawnEdge{Class: class, Kind: kind, Shape: d.shape(from, to, 0)}
}

func (d *Drawing) addTaken(g *Graph, from, to int) {
	if from < 0 || to < 0 {
		return
	}
	taken, verb, meaning := d.mark(g, from, to, "taken"), " was upgraded to ", "path taken"
	if taken.Down = g.goesDown(from, to); taken.Down {
		verb = " was downgraded to "
		d.Nodes[to].Notes = slices.Compact(append(d.Nodes[to].Notes, "downgrade"))
	}
	if taken.Kind == undeclared {
		meaning = "path taken, outside this channel's edges"
	}
	taken.Tip = g.Entries[from].Name + verb + g.Entries[to].Name
	d.add(taken, meaning)
}

func (d *Drawing) addBlocked(g *Graph) {
	from, to := g.index(g.Installed), g.index(cmp.Or(g.Next, g.Blocked))
	if from < 0 || to < 0 || from == to || slices.Contains(g.Path, g.Blocked) {
		return
	}
	line, label := d.mark(g, from, to, "blocked"), "blocked"
	line.Tip = g.Installed + " was not upgraded to " + g.Next
	if g.Next == "" {
		line, label = drawnEdge{Class: "gap", Shape: line.Shape, Tip: "No edges lead from " + g.Installed + " to " + g.Blocked}, "no edge"
	}
	d.add(line, label)
	d.Cross = &drawnCross{X: (d.x(from) + d.x(to)) / 2, Y: apex(from, to, 0), Label: label}
	d.Top = min(d.Top, d.Cross.Y-30)
}

// add draws an edge, and gives the legend what is new about it.
func (d *Drawing) add(e drawnEdge, meaning string) {
	d.Edges = append(d.Edges, e)
	samples := []drawnEdge{{Class: e.Class, Tip: meaning}}
	if e.Kind == undeclared {
		samples[0].Kind = undeclared
	}
	if e.Down {
		samples = append(samples, drawnEdge{Down: true, Tip: "to a lower version"})
	}
	if e.Missed {
		samples = append(samples, drawnEdge{Missed: true, Tip: "never taken"})
	}
	for _, sample := range samples {
		if !slices.Contains(d.Legend, sample) {
			d.Legend = append(d.Legend, sample)
		}
	}
}

// shape is an edge's SVG path. The drawing grows to hold it.
func (d *Drawing) shape(from, to, lane int) string {
	x1, x2, top := d.x(from), d.x(to), apex(from, to, lane)
	if d.Top = min(d.Top, top-8); top == 0 {
		return fmt.Sprintf("M%d 0H%d", x1+nodeGap, x2-nodeGap)
	}
	// A cubic curve rises three quarters of the way to its control points.
	control, lean := -nodeGap+(top+nodeGap)*4/3, min(max((x2-x1)/5, -d.Column), d.Column)
	return fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, -nodeGap, x1+lean, control, x2-lean, control, x2, -nodeGap)
}

// stub is a short line into an entry from its upper left, steeper in each lane.
func (d *Drawing) stub(to, lane int) string {
	sin, cos := math.Sincos(0.4 * float64(lane+1))
	x := float64(d.x(to))
	d.Top = min(d.Top, -stubLength-2)
	return fmt.Sprintf("M%.0f %.0fL%.0f %.0f", x-stubLength*cos, -stubLength*sin, x-nodeGap*cos, -nodeGap*sin)
}

// apex is the y of an edge's middle. Longer arcs rise higher, so that they nest, and those that go back are above
// those that go forth.
func apex(from, to, lane int) int {
	if to == from+1 && lane == 0 {
		return 0
	}
	if to < from {
		lane += len(edge.Kinds())
	}
	span := math.Abs(float64(to - from))
	return -nodeGap - int(tallestArc*span/(span+5)) - lane*laneHeight
}
