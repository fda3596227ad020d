package diagram

import (
	"cmp"
	"slices"
)

// shortGraph is how many entries fit across a page.
const shortGraph = 11

// Abridged folds each long stretch of entries in which nothing happened, or which the path merely walked along, into
// one. It keeps the results of a large run small. A graph of coverage stays whole.
func (g Graph) Abridged() Graph {
	if len(g.Entries) <= shortGraph || g.Coverage || slices.ContainsFunc(g.Entries, func(e GraphEntry) bool { return e.Folded > 0 }) {
		return g
	}
	notable, visited := g.landmarks()
	abridged := g
	abridged.Entries = nil
	folded := map[string]bool{}
	for start, end := 0, 0; start < len(g.Entries); start = end {
		end = start + 1
		for !notable[start] && end < len(g.Entries) && !notable[end] && visited[end] == visited[start] {
			end++
		}
		stretch := g.Entries[start:end]
		if len(stretch) == 1 {
			abridged.Entries = append(abridged.Entries, stretch[0])
			continue
		}
		// The fold takes the edge into its first entry, and by its name the edges out of its last.
		last := len(stretch) - 1
		fold := GraphEntry{Name: stretch[last].Name, Replaces: stretch[0].Replaces, Folded: len(stretch)}
		for i, entry := range stretch {
			folded[entry.Name] = i < last
			fold.FoldedVersions = append(fold.FoldedVersions, cmp.Or(entry.Version, entry.Name))
		}
		abridged.Entries = append(abridged.Entries, fold)
	}
	abridged.Path = slices.DeleteFunc(slices.Clone(g.Path), func(name string) bool { return folded[name] })
	return abridged
}

// Folds are the entries that stand for several, and say for which.
func (g Graph) Folds() []GraphEntry {
	return slices.DeleteFunc(slices.Clone(g.Entries), func(e GraphEntry) bool { return len(e.FoldedVersions) == 0 })
}

// Length counts the entries, with those in folds.
func (g Graph) Length() int {
	length := 0
	for _, entry := range g.Entries {
		length += max(entry.Folded, 1)
	}
	return length
}

// landmarks says, for each entry, whether it must stay in view, and whether the path visits it.
func (g *Graph) landmarks() (notable, visited map[int]bool) {
	notable, visited = map[int]bool{0: true, len(g.Entries) - 1: true}, map[int]bool{}
	position := make(map[string]int, len(g.Entries))
	for i, entry := range g.Entries {
		position[entry.Name] = i
		if entry.Name == g.Installed || entry.Name == g.Blocked {
			notable[i-1], notable[i], notable[i+1] = true, true, true
		}
		if entry.Head || entry.Outside || entry.Name == g.Next {
			notable[i] = true
		}
	}
	for hop, name := range g.Path {
		i := position[name]
		visited[i] = true
		if hop == 0 || hop == len(g.Path)-1 || position[g.Path[hop-1]] != i-1 || position[g.Path[hop+1]] != i+1 {
			notable[i] = true
		}
	}
	return notable, visited
}
