// Package diagram describes a channel's upgrade graph, and lays it out for the HTML page.
package diagram

import (
	"cmp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/edge"
)

// Graph is a channel's upgrade graph, with the way that one installation went through it.
type Graph struct {
	Package string
	Channel string
	// Entries are in order of version.
	Entries []GraphEntry
	// Path names the bundles that were installed, in order.
	Path      []string
	Installed string
	// Blocked names the bundle that was wanted and not reached.
	Blocked string
	// Next is the first hop of the shortest way from Installed to Blocked, and empty if the channel has none.
	Next string
	// Coverage says that the graph is of many installations, which made the hops that are Taken and no others.
	Coverage bool
	Taken    []Hop
}

// Hop is an edge between two bundles, which are given by name. Its Kind is the first field that declares it.
type Hop struct {
	From string    `json:"from"`
	To   string    `json:"to"`
	Kind edge.Kind `json:"kind"`
}

// GraphEntry is a bundle in a graph, with the edges that lead to it.
type GraphEntry struct {
	Name      string   `json:"name"`
	Version   string   `json:"version,omitempty"`
	Replaces  string   `json:"replaces,omitempty"`
	Skips     []string `json:"skips,omitempty"`
	SkipRange string   `json:"skipRange,omitempty"`
	Head      bool     `json:"head,omitempty"`
	// Outside marks a bundle that the channel does not have, such as one installed before a switch.
	Outside bool `json:"outside,omitempty"`
	// Folded is how many entries this one stands for in an abridged graph.
	Folded int `json:"folded,omitempty"`
	// FoldedVersions are those entries' versions, or their names where they have none.
	FoldedVersions []string `json:"foldedVersions,omitempty"`
}

// NewGraph describes a channel of pkg. The path, the installed bundle and the blocked one are bundle names. Each may
// be empty, and none need be in the channel or the package.
func NewGraph(pkg *catalogs.Package, channel string, path []string, installed, blocked string) Graph {
	graph := Graph{Package: pkg.Name, Channel: channel, Path: slices.Compact(slices.Clone(path)), Installed: installed, Blocked: blocked}
	known := map[string]bool{"": true}
	add := func(entry GraphEntry) {
		if !known[entry.Name] {
			known[entry.Name] = true
			entry.Version = versionOf(pkg, entry.Name)
			graph.Entries = append(graph.Entries, entry)
		}
	}
	if found := pkg.Channel(channel); found != nil {
		heads := found.Heads()
		for _, e := range found.Entries {
			add(GraphEntry{Name: e.Name, Replaces: e.Replaces, Skips: e.Skips, SkipRange: e.SkipRange, Head: slices.Contains(heads, e.Name)})
		}
	}
	for _, name := range slices.Concat(path, []string{installed, blocked}) {
		add(GraphEntry{Name: name, Outside: true})
	}
	graph.Sort()
	graph.Next = graph.firstHop()
	return graph
}

// Sort puts the entries in order of version.
func (g *Graph) Sort() {
	versions := make(map[string]semver.Version, len(g.Entries))
	for _, entry := range g.Entries {
		versions[entry.Name], _ = semver.Parse(entry.Version) // One that does not parse comes first.
	}
	slices.SortFunc(g.Entries, func(a, b GraphEntry) int {
		return cmp.Or(versions[a.Name].Compare(versions[b.Name]), cmp.Compare(a.Name, b.Name))
	})
}

// versionOf falls back on the conventional name, <package>.v<version>, for a bundle that was pruned.
func versionOf(pkg *catalogs.Package, name string) string {
	if bundle := pkg.Bundle(name); bundle != nil {
		return bundle.Version
	}
	if version, conventional := strings.CutPrefix(name, pkg.Name+".v"); conventional {
		return version
	}
	return ""
}

func (g *Graph) index(name string) int {
	return slices.IndexFunc(g.Entries, func(e GraphEntry) bool { return e.Name == name })
}

// upgrade is a declared edge, between positions in Entries.
type upgrade struct {
	from, to int
	kind     edge.Kind
}

func (e GraphEntry) declared() catalogs.Entry {
	return catalogs.Entry{Name: e.Name, Replaces: e.Replaces, Skips: e.Skips, SkipRange: e.SkipRange}
}

// edges lists an edge for each field that declares it, in order of target, kind and source.
func (g *Graph) edges() []upgrade {
	var edges []upgrade
	for to, target := range g.Entries {
		for _, kind := range edge.Kinds() {
			field, declared := kind.Only(target.declared())
			if !declared {
				continue
			}
			edgeFrom := edge.Into(field)
			for from, source := range g.Entries {
				if from != to && edgeFrom(source.Name, source.Version) != "" {
					edges = append(edges, upgrade{from, to, kind})
				}
			}
		}
	}
	return edges
}

// Hops lists each pair of entries that an edge joins, in the order of edges.
func (g *Graph) Hops() []Hop {
	var hops []Hop
	listedFor := make([]int, len(g.Entries)) // By source, 1 more than the last target.
	for _, e := range g.edges() {
		if listedFor[e.from] != e.to+1 {
			listedFor[e.from], hops = e.to+1, append(hops, Hop{g.Entries[e.from].Name, g.Entries[e.to].Name, e.kind})
		}
	}
	return hops
}

// EdgeFrom names the first field that leads to the entry from a bundle, if one does.
func (e GraphEntry) EdgeFrom(source GraphEntry) edge.Kind {
	return edge.Into(e.declared())(source.Name, source.Version)
}

// goesDown says that a move between two positions lowers the version.
func (g *Graph) goesDown(from, to int) bool {
	if to > from {
		return false
	}
	source, target := g.Entries[from], g.Entries[to]
	if source.Folded+target.Folded > 0 {
		return true
	}
	before, _ := semver.Parse(source.Version) // One that does not parse is above none.
	after, err := semver.Parse(target.Version)
	return err == nil && after.LT(before)
}

// firstHop searches back from Blocked, breadth first, until it meets Installed.
func (g *Graph) firstHop() string {
	start, goal := g.index(g.Installed), g.index(g.Blocked)
	if start < 0 || goal < 0 || start == goal {
		return ""
	}
	sources := make([][]int, len(g.Entries))
	for _, edge := range g.edges() {
		sources[edge.to] = append(sources[edge.to], edge.from)
	}
	seen := make([]bool, len(g.Entries))
	seen[goal] = true
	for queue := []int{goal}; len(queue) > 0; queue = queue[1:] {
		for _, source := range sources[queue[0]] {
			if source == start {
				return g.Entries[queue[0]].Name
			}
			if !seen[source] {
				seen[source] = true
				queue = append(queue, source)
			}
		}
	}
	return ""
}
