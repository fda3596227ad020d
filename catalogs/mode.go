package catalogs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/internal/suggest"
)

// Mode says how bundle folders become an upgrade graph, as the flag of `opm registry add` does.
type Mode string

// In every mode a bundle keeps its olm.skipRange.
const (
	// ModeReplaces takes the edges from each CSV's replaces and skips.
	ModeReplaces Mode = "replaces"
	// ModeSemver lets each version replace the next lower one in the channel.
	ModeSemver Mode = "semver"
	// ModeSemverSkipPatch is like ModeSemver, but the last patch of a minor version skips the earlier ones.
	ModeSemverSkipPatch Mode = "semver-skippatch"
)

// ParseMode returns the named mode. The empty name gives ModeReplaces.
func ParseMode(name string) (Mode, error) {
	return suggest.Pick("mode", cmp.Or(name, string(ModeReplaces)), []Mode{ModeReplaces, ModeSemver, ModeSemverSkipPatch})
}

// withFolders adds bundles from the lowest version up, since opm's result can depend on the order. With no mode, each
// package keeps its own.
func (c *Catalog) withFolders(s *source, mode Mode) (*Catalog, error) {
	byPackage := map[string][]*folder{}
	for _, f := range slices.SortedStableFunc(slices.Values(s.folders), (*folder).compare) {
		byPackage[f.bundle.Package] = append(byPackage[f.bundle.Package], f)
	}
	var edited []*Package
	for _, name := range slices.Sorted(maps.Keys(byPackage)) {
		p := c.draft(name)
		p.mode = cmp.Or(mode, p.mode, ModeReplaces)
		if err := p.addFolders(byPackage[name], p.mode); err != nil {
			return nil, err
		}
		edited = append(edited, p)
	}
	result := c.with(edited...)
	result.warnings = slices.Concat(c.warnings, s.warnings)
	return result, nil
}

func (p *Package) addFolders(ascending []*folder, mode Mode) error {
	edges := p.knownEdges()
	byChannel, byName := map[string][]*folder{}, map[string]*folder{}
	for _, f := range ascending {
		if other := byName[f.entry.Name]; other != nil {
			return f.bundle.origin.fault(fmt.Errorf("bundle %q is also in %s", f.entry.Name, other.bundle.origin.file))
		}
		byName[f.entry.Name], edges[f.entry.Name] = f, f.entry
		p.Bundles = putByName(p.Bundles, f.bundle, bundleName)
		for _, channel := range slices.Compact(slices.Sorted(slices.Values(f.channels))) {
			byChannel[channel] = append(byChannel[channel], f)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byChannel)) {
		members := byChannel[name]
		channel := &Channel{Name: name, origin: members[len(members)-1].bundle.origin}
		var err error
		switch {
		case mode != ModeReplaces:
			channel.Entries, err = entriesByVersion(p.withMembers(name, members), mode == ModeSemverSkipPatch)
		case p.Channel(name) == nil:
			channel.Entries, err = entriesByReplaces(members, edges)
		default:
			for _, f := range members {
				channel.Entries = append(channel.Entries, f.entry)
			}
		}
		if err != nil {
			return channel.origin.fault(fmt.Errorf("package %q, channel %q: %w", p.Name, name, err))
		}
		p.mergeChannel(channel)
	}
	if p.DefaultChannel != "" {
		return nil
	}
	return p.chooseDefaultChannel(ascending, mode)
}

// withMembers returns new folders together with the bundles that a channel has already, from the lowest version up.
func (p *Package) withMembers(channel string, added []*folder) []*folder {
	all := slices.Clone(added)
	for _, entry := range cmp.Or(p.Channel(channel), new(Channel)).Entries {
		isNew := slices.ContainsFunc(added, func(f *folder) bool { return f.entry.Name == entry.Name })
		if bundle := p.Bundle(entry.Name); bundle != nil && !isNew {
			version, _ := semver.Parse(bundle.Version) // A bad one is for Validate to report.
			all = append(all, &folder{entry: entry, version: version})
		}
	}
	return slices.SortedStableFunc(slices.Values(all), (*folder).compare)
}

// knownEdges gives each bundle's entry, from the default channel if it is there.
func (p *Package) knownEdges() map[string]Entry {
	edges := map[string]Entry{}
	for _, channel := range p.Channels {
		for _, entry := range channel.Entries {
			if _, known := edges[entry.Name]; !known || channel.Name == p.DefaultChannel {
				edges[entry.Name] = entry
			}
		}
	}
	return edges
}

// entriesByReplaces follows replaces down from the highest version, through bundles of other channels too. Unlike
// opm it lets the chain end at an absent bundle, so that a few versions of a long history can be loaded alone.
// Upstream: operator-registry/pkg/sqlite/load.go, addPackageChannels.
func entriesByReplaces(ascending []*folder, edges map[string]Entry) ([]Entry, error) {
	head := ascending[len(ascending)-1].entry
	var entries []Entry
	reached := map[string]bool{}
	for entry, known := head, true; known; entry, known = edges[entry.Replaces] {
		entries, reached[entry.Name] = append(entries, entry), true
		if reached[entry.Replaces] {
			return nil, fmt.Errorf("cycle detected, %s replaces %s", entry.Name, entry.Replaces)
		}
	}
	for _, entry := range entries {
		for _, name := range entry.Skips {
			if skipped, known := edges[name]; known && !reached[name] {
				entries, reached[name] = append(entries, skipped), true
			}
		}
	}
	for _, f := range ascending {
		if !reached[f.entry.Name] {
			return nil, fmt.Errorf(`add prunes bundle %s: no replaces or skips lead to it from the head, %s; add an edge, or load in mode "semver"`, f.entry.Name, head.Name)
		}
	}
	slices.Reverse(entries)
	return entries, nil
}

// Upstream: operator-registry/pkg/registry/bundlegraphloader.go, AddBundleToGraph.
func entriesByVersion(ascending []*folder, skipPatches bool) ([]Entry, error) {
	entries := make([]Entry, len(ascending))
	for i, f := range ascending {
		entries[i] = Entry{Name: f.entry.Name, SkipRange: f.entry.SkipRange}
		if i == 0 {
			continue
		}
		entry, previous, lower := &entries[i], &entries[i-1], ascending[i-1].version
		switch {
		case lower.EQ(f.version):
			return nil, fmt.Errorf("bundle version %s already added to index, by %s", f.version, previous.Name)
		case skipPatches && lower.Major == f.version.Major && lower.Minor == f.version.Minor:
			entry.Replaces, entry.Skips = previous.Replaces, append(previous.Skips, previous.Name)
			previous.Replaces, previous.Skips = "", nil
		default:
			entry.Replaces = previous.Name
		}
	}
	return entries, nil
}

// Upstream: operator-registry/pkg/registry/populator.go, SemverPackageManifest.
func (p *Package) chooseDefaultChannel(ascending []*folder, mode Mode) error {
	p.undeclared, p.origin = false, ascending[len(ascending)-1].bundle.origin
	for _, f := range ascending {
		p.DefaultChannel = cmp.Or(f.defaultChannel, p.DefaultChannel)
	}
	if p.DefaultChannel == "" && (len(p.Channels) == 1 || mode != ModeReplaces) {
		p.DefaultChannel = slices.Min(ascending[0].channels)
	}
	if p.Channel(p.DefaultChannel) != nil {
		return nil
	}
	return p.origin.fault(fmt.Errorf("package %q: unable to determine default channel: set operators.operatorframework.io.bundle.channel.default.v1 in %s to one of %q",
		p.Name, annotationsFile, p.ChannelNames()))
}
