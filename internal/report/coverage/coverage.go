// Package coverage says which channels and edges of the catalogs that a run read were taken, and which never were.
package coverage

import (
	"cmp"
	"slices"

	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/report/diagram"
)

// mostEntries bounds a channel whose edges are listed, since skipRanges can join every pair of its entries.
const mostEntries = 1000

// Coverage is that of a run, or of a shard.
type Coverage struct {
	Catalogs []Catalog `json:"catalogs"`
	// Notes say what was not counted.
	Notes []string `json:"notes,omitempty"`
}

// Origin tells catalogs apart.
type Origin struct {
	Place string `json:"place"`
	Mode  string `json:"mode,omitempty"`
	// Over is what the place was laid over, if anything. Then only the entries that it adds or changes have edges.
	Over string `json:"over,omitempty"`
}

// Catalog has every channel of what was read from a place, in order of package and name.
type Catalog struct {
	Origin
	Channels []Channel `json:"channels"`
}

// Channel is a channel with its edges.
type Channel struct {
	Package string `json:"package"`
	Name    string `json:"name"`
	// Followed says that OLM installed a bundle from it.
	Followed   bool          `json:"followed"`
	Taken      []diagram.Hop `json:"taken"`
	NeverTaken []diagram.Hop `json:"neverTaken"`
	// TooLong says that it is past the limit, so that no edge is listed.
	TooLong bool `json:"tooLong,omitempty"`
	// Entries include those bundles outside the channel from which edges are counted.
	Entries []diagram.GraphEntry `json:"entries"`
}

// Join adds up the parts, and lists the edges that none of them took.
func Join(parts ...*Coverage) *Coverage {
	var all []Catalog
	var notes []string
	for _, part := range parts {
		all, notes = append(all, part.Catalogs...), append(notes, part.Notes...)
	}
	slices.Sort(notes)
	whole := &Coverage{Catalogs: []Catalog{}, Notes: slices.Compact(notes)}
	for _, same := range grouping.By(all, func(c Catalog) Origin { return c.Origin }) {
		var channels []Channel
		for _, c := range same {
			channels = append(channels, c.Channels...)
		}
		joined := Catalog{Origin: same[0].Origin, Channels: []Channel{}}
		for _, copies := range grouping.By(channels, func(c Channel) [2]string { return [2]string{c.Package, c.Name} }) {
			joined.Channels = append(joined.Channels, joinChannel(copies))
		}
		slices.SortFunc(joined.Channels, func(a, b Channel) int { return cmp.Or(cmp.Compare(a.Package, b.Package), cmp.Compare(a.Name, b.Name)) })
		whole.Catalogs = append(whole.Catalogs, joined)
	}
	slices.SortFunc(whole.Catalogs, func(a, b Catalog) int { return cmp.Compare(a.String(), b.String()) })
	return whole
}

func joinChannel(copies []Channel) Channel {
	joined := Channel{Package: copies[0].Package, Name: copies[0].Name, Taken: []diagram.Hop{}, NeverTaken: []diagram.Hop{}}
	var graph diagram.Graph
	known, taken := map[string]bool{}, map[diagram.Hop]bool{}
	for _, c := range copies {
		joined.Followed = joined.Followed || c.Followed
		for _, hop := range c.Taken {
			taken[hop] = true
		}
		for _, entry := range c.Entries {
			if !known[entry.Name] {
				known[entry.Name], graph.Entries = true, append(graph.Entries, entry)
			}
		}
	}
	graph.Sort()
	if joined.Entries, joined.TooLong = graph.Entries, len(graph.Entries) > mostEntries; joined.TooLong {
		return joined
	}
	for _, hop := range graph.Hops() {
		if taken[hop] {
			joined.Taken = append(joined.Taken, hop)
		} else {
			joined.NeverTaken = append(joined.NeverTaken, hop)
		}
	}
	return joined
}
