package catalogs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/blang/semver/v4"
)

// Index is a catalog that grew by one bundle folder after another, as one does with `opm registry add`.
type Index struct {
	// Offered lacks the bundles that a later head no longer led to.
	Offered *Catalog
	// Released has those too, as entries that their channel's head skips. If there are none, it is Offered.
	Released *Catalog
	// Faults are why opm would refuse a folder. The catalogs have all that could be placed even so.
	Faults []error
}

// prunedBundle declares a channel whose head does not lead to it.
type prunedBundle struct {
	*Bundle
	channel string
	head    *Bundle
}

func (b prunedBundle) fault() error {
	return b.head.origin.fault(fmt.Errorf(`package %q, channel %q: add prunes bundle %s: no replaces or skips lead to it from the head, %s; add an edge, or load in mode "semver"`,
		b.Package, b.channel, b.Name, b.head.Name))
}

// Grow adds bundle folders. With no mode, each package keeps its own.
func (c *Catalog) Grow(folders []Folder, mode Mode) Index {
	all := make([]*Folder, len(folders))
	for i, f := range folders {
		f.version, _ = semver.Parse(f.Bundle.Version) // A bad one is for Validate to report.
		all[i] = &f
	}
	edited, pruned, faults := c.draftsWith(all, mode)
	for _, p := range edited {
		listed, before := p.knownEdges(), cmp.Or(c.Package(p.Name), new(Package))
		p.Bundles = slices.DeleteFunc(p.Bundles, func(b *Bundle) bool { return listed[b.Name].Name == "" && before.Bundle(b.Name) == nil })
	}
	offered := c.with(edited...)
	released := offered
	for _, b := range pruned {
		p := released.draft(b.Package)
		p.Bundles = putByName(p.Bundles, b.Bundle, bundleName)
		channel := *p.Channel(b.channel)
		head := channel.Entries[len(channel.Entries)-1]
		head.Skips = append(slices.Clip(head.Skips), b.Name)
		channel.Entries = []Entry{{Name: b.Name}, head}
		p.mergeChannel(&channel)
		released = released.with(p)
	}
	return Index{offered, released, faults}
}

// withFolders takes a pruned bundle for a fault, as opm does when it adds all at once.
func (c *Catalog) withFolders(s *source, mode Mode) (*Catalog, error) {
	edited, pruned, faults := c.draftsWith(s.folders, mode)
	if len(faults) > 0 {
		return nil, faults[0]
	} else if len(pruned) > 0 {
		return nil, pruned[0].fault()
	}
	result := c.with(edited...)
	result.warnings = slices.Concat(c.warnings, s.warnings)
	return result, nil
}

// draftsWith adds bundles from the lowest version up, since opm's result can depend on the order.
func (c *Catalog) draftsWith(folders []*Folder, mode Mode) (edited []*Package, pruned []prunedBundle, faults []error) {
	byPackage := map[string][]*Folder{}
	for _, f := range slices.SortedStableFunc(slices.Values(folders), (*Folder).compare) {
		byPackage[f.Bundle.Package] = append(byPackage[f.Bundle.Package], f)
	}
	for _, name := range slices.Sorted(maps.Keys(byPackage)) {
		p := c.draft(name)
		p.mode = cmp.Or(mode, p.mode, ModeReplaces)
		lost, found := p.addFolders(byPackage[name], p.mode)
		edited, pruned, faults = append(edited, p), append(pruned, lost...), append(faults, found...)
	}
	return edited, pruned, faults
}
