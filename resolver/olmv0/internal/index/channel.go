package index

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Channel is the entries of one channel of a package.
type Channel struct {
	Name    string
	Default bool
	// Entries are in order of name, as a registry lists them.
	Entries []*Entry

	sort     sync.Once
	order    []*Entry
	orderErr error
}

// Entry returns the named entry, or nil.
func (c *Channel) Entry(name string) *Entry {
	at, found := slices.BinarySearchFunc(c.Entries, name, func(e *Entry, name string) int { return strings.Compare(e.Name, name) })
	if !found {
		return nil
	}
	return c.Entries[at]
}

// Order applies the function Order to the channel's entries, once.
func (c *Channel) Order() ([]*Entry, error) {
	c.sort.Do(func() { c.order, c.orderErr = Order(c.Entries, func(e *Entry) *Entry { return e }) })
	return c.order, c.orderErr
}

// Order returns the items of one channel from its head down the replaces chain, leaving out the skipped ones.
// Versions and skipRange play no part.
// Upstream: pkg/controller/registry/resolver/resolver.go, sortChannel.
func Order[T any](items []T, entryOf func(T) *Entry) ([]T, error) {
	if len(items) == 0 {
		return nil, nil
	}
	entries := make([]*Entry, len(items))
	for i, item := range items {
		entries[i] = entryOf(item)
	}
	chains, err := newGraph(entries).chains()
	if err != nil {
		return nil, err
	}
	if len(chains) > 1 {
		return nil, severalChains(entries, chains)
	}
	ordered := make([]T, len(chains[0]))
	for i, at := range chains[0] {
		ordered[i] = items[at]
	}
	return ordered, nil
}

// graph holds a channel's edges, between indexes of its entries.
type graph struct {
	entries    []*Entry
	byName     map[string]int
	superseded []bool
	skipped    []bool
}

func newGraph(entries []*Entry) graph {
	g := graph{entries, make(map[string]int, len(entries)), make([]bool, len(entries)), make([]bool, len(entries))}
	for i, e := range entries {
		g.byName[e.Name] = i
	}
	for _, e := range entries {
		if at, ok := g.byName[e.Replaces]; ok {
			g.superseded[at] = true
		}
		for _, name := range e.Skips {
			if at, ok := g.byName[name]; ok {
				g.superseded[at], g.skipped[at] = true, true
			}
		}
	}
	return g
}

func (g graph) chains() ([][]int, error) {
	var chains [][]int
	for head, e := range g.entries {
		if g.superseded[head] {
			continue
		}
		var chain []int
		for at, more, steps := head, true, 0; more; at, more = g.byName[g.entries[at].Replaces] {
			if steps++; steps > len(g.entries) {
				return nil, fmt.Errorf("a cycle exists in the chain of replacement beginning with %q in %s", e.Name, place(e))
			}
			if !g.skipped[g.byName[g.entries[at].Name]] {
				chain = append(chain, at)
			}
		}
		chains = append(chains, chain)
	}
	if len(chains) == 0 {
		return nil, fmt.Errorf("no channel heads (entries not replaced by another entry) found in %s", place(g.entries[0]))
	}
	return chains, nil
}

func severalChains(entries []*Entry, chains [][]int) error {
	texts := make([]string, len(chains))
	for i, chain := range chains {
		switch len(chain) {
		case 0:
			texts[i] = "[]"
		case 1:
			texts[i] = entries[chain[0]].Name
		default:
			texts[i] = entries[chain[0]].Name + "..." + entries[chain[len(chain)-1]].Name
		}
	}
	return fmt.Errorf("a unique replacement chain within a channel is required to determine the relative order between "+
		"channel entries, but %d replacement chains were found in %s: %s", len(chains), place(entries[0]), strings.Join(texts, ", "))
}

func place(e *Entry) string { return fmt.Sprintf("channel %q of package %q", e.Channel, e.Package) }
