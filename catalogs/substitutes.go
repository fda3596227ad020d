package catalogs

import "slices"

// rebuilds gives, for a bundle's name, that of the next bundle that takes its place by olm.substitutesFor.
type rebuilds map[string]string

// of lists a bundle's rebuilds, oldest first.
func (r rebuilds) of(name string) (later []string) {
	for next, ok := r[name]; ok; next, ok = r[next] {
		later = append(later, next)
	}
	return later
}

// substitute gives rebuilds the places of their originals, in a draft's channels and in the folders that it returns.
// Upstream: operator-registry/pkg/sqlite/load.go, addSubstitutesFor.
func (p *Package) substitute(ascending []*Folder) []*Folder {
	next := rebuilds{}
	var originals []string
	for _, f := range ascending {
		chain := append([]string{f.substitutes}, next.of(f.substitutes)...)
		last := chain[len(chain)-1]
		if f.substitutes != "" && last != f.Entry.Name && !slices.Contains(next.of(f.Entry.Name), last) {
			next[last], originals = f.Entry.Name, append(originals, last)
		}
	}
	if len(next) == 0 {
		return ascending
	}
	for i, channel := range p.Channels {
		rewired := &Channel{Name: channel.Name, origin: channel.origin}
		for _, entry := range channel.Entries {
			rewired.Entries = append(rewired.Entries, next.rewire(entry, originals))
		}
		p.Channels[i] = rewired
	}
	folders := make([]*Folder, len(ascending))
	for i, f := range ascending {
		rewired := *f
		rewired.Entry, folders[i] = next.rewire(f.Entry, originals), &rewired
	}
	return folders
}

// rewire makes an entry skip what it is a rebuild of, and lead from the rebuilds of what it leads from.
func (r rebuilds) rewire(entry Entry, originals []string) Entry {
	if later := r.of(entry.Replaces); len(later) > 0 && !slices.Contains(later, entry.Name) {
		entry.Replaces = later[len(later)-1]
	}
	skips := slices.Clone(entry.Skips)
	for _, original := range originals {
		if slices.Contains(r.of(original), entry.Name) {
			skips = append(skips, original)
		}
	}
	for _, skipped := range entry.Skips {
		if later := r.of(skipped); !slices.Contains(later, entry.Name) {
			skips = append(skips, later...)
		}
	}
	if len(skips) > len(entry.Skips) {
		slices.Sort(skips)
		entry.Skips = slices.Compact(skips)
	}
	return entry
}
