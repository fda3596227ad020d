package reports

import (
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/report/diagram"
)

// Graph is a channel's upgrade graph, with the way that one installation went through it.
type Graph struct {
	Package string `json:"package"`
	Channel string `json:"channel"`
	// Entries are in order of version.
	Entries []GraphEntry `json:"entries"`
	// Path names the bundles that were installed, in order.
	Path      []string `json:"path,omitempty"`
	Installed string   `json:"installed,omitempty"`
	// Blocked names the bundle that was wanted and not reached.
	Blocked string `json:"blocked,omitempty"`
	// Next is the first hop of the shortest way from Installed to Blocked, and empty if the channel has none.
	Next string `json:"next,omitempty"`
}

// GraphEntry is a bundle in a graph, with the edges that lead to it.
type GraphEntry diagram.GraphEntry

// NewGraph describes a channel of pkg. The path, the installed bundle and the blocked one are bundle names. Each may
// be empty, and none need be in the channel or the package.
func NewGraph(pkg *catalogs.Package, channel string, path []string, installed, blocked string) Graph {
	return fromDiagram(diagram.NewGraph(pkg, channel, path, installed, blocked))
}

// Abridged folds each long stretch of entries in which nothing happened into one.
func (g Graph) Abridged() Graph { return fromDiagram(g.diagram().Abridged()) }

// The released types are converted, since an alias of the internal ones would change their identity.
func fromDiagram(d diagram.Graph) Graph {
	g := Graph{Package: d.Package, Channel: d.Channel, Path: d.Path, Installed: d.Installed, Blocked: d.Blocked, Next: d.Next}
	for _, entry := range d.Entries {
		g.Entries = append(g.Entries, GraphEntry(entry))
	}
	return g
}

func (g Graph) diagram() diagram.Graph {
	d := diagram.Graph{Package: g.Package, Channel: g.Channel, Path: g.Path, Installed: g.Installed, Blocked: g.Blocked, Next: g.Next}
	for _, entry := range g.Entries {
		d.Entries = append(d.Entries, diagram.GraphEntry(entry))
	}
	return d
}

// Diagrams are the scenario's graphs, for the page.
func (d details) Diagrams() []diagram.Graph {
	var diagrams []diagram.Graph
	for _, g := range d.Graphs {
		diagrams = append(diagrams, g.diagram())
	}
	return diagrams
}
