package catalogs

import (
	"cmp"
	"errors"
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

// addFolders goes on after a fault, so that the package has all that can be placed. It also returns the bundles that
// declare a channel whose head does not lead to them.
func (p *Package) addFolders(ascending []*Folder, mode Mode) (pruned []prunedBundle, faults []error) {
	ascending, faults = withoutNamesakes(ascending)
	if mode == ModeReplaces {
		ascending = p.substitute(ascending)
	}
	edges, byChannel := p.knownEdges(), map[string][]*Folder{}
	for _, f := range ascending {
		edges[f.Entry.Name] = f.Entry
		p.Bundles = putByName(p.Bundles, f.Bundle, bundleName)
		for _, channel := range slices.Compact(slices.Sorted(slices.Values(f.Channels))) {
			byChannel[channel] = append(byChannel[channel], f)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byChannel)) {
		members := byChannel[name]
		head := members[len(members)-1].Bundle
		channel := &Channel{Name: name, origin: head.origin}
		var err error
		switch {
		case mode != ModeReplaces:
			channel.Entries, err = entriesByVersion(p.withMembers(name, members), mode == ModeSemverSkipPatch)
		case p.Channel(name) == nil:
			var unreached []*Bundle
			channel.Entries, unreached, err = entriesByReplaces(members, edges)
			for _, bundle := range unreached {
				pruned = append(pruned, prunedBundle{bundle, name, head})
			}
		default:
			for _, f := range members {
				channel.Entries = append(channel.Entries, f.Entry)
			}
		}
		if err != nil {
			faults = append(faults, channel.origin.fault(fmt.Errorf("package %q, channel %q: %w", p.Name, name, err)))
		}
		p.mergeChannel(channel)
	}
	if p.DefaultChannel == "" {
		if err := p.chooseDefaultChannel(ascending, mode); err != nil {
			faults = append(faults, err)
		}
	}
	return pruned, faults
}

// withoutNamesakes keeps the first of several bundles with one name.
func withoutNamesakes(all []*Folder) (kept []*Folder, faults []error) {
	byName := map[string]*Folder{}
	for _, f := range all {
		if other := byName[f.Entry.Name]; other != nil {
			faults = append(faults, f.Bundle.origin.fault(fmt.Errorf("bundle %q is also in %s", f.Entry.Name, other.Bundle.origin.file)))
			continue
		}
		byName[f.Entry.Name], kept = f, append(kept, f)
	}
	return kept, faults
}

// withMembers returns new folders together with the bundles that a channel has already, from the lowest version up.
func (p *Package) withMembers(channel string, added []*Folder) []*Folder {
	all := slices.Clone(added)
	for _, entry := range cmp.Or(p.Channel(channel), new(Channel)).Entries {
		isNew := slices.ContainsFunc(added, func(f *Folder) bool { return f.Entry.Name == entry.Name })
		if bundle := p.Bundle(entry.Name); bundle != nil && !isNew {
			version, _ := semver.Parse(bundle.Version) // A bad one is for Validate to report.
			all = append(all, &Folder{Entry: entry, version: version})
		}
	}
	return slices.SortedStableFunc(slices.Values(all), (*Folder).compare)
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
func entriesByReplaces(ascending []*Folder, edges map[string]Entry) (entries []Entry, unreached []*Bundle, err error) {
	reached := map[string]bool{}
	for entry, known := ascending[len(ascending)-1].Entry, true; known; entry, known = edges[entry.Replaces] {
		if reached[entry.Name] = true; reached[entry.Replaces] {
			err = fmt.Errorf("cycle detected, %s replaces %s", entry.Name, entry.Replaces)
			entry.Replaces = ""
		}
		if entries = append(entries, entry); entry.Replaces == "" {
			break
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
		if !reached[f.Entry.Name] {
			unreached = append(unreached, f.Bundle)
		}
	}
	slices.Reverse(entries)
	return entries, unreached, err
}

// entriesByVersion leaves out a version that comes again.
// Upstream: operator-registry/pkg/registry/bundlegraphloader.go, AddBundleToGraph.
func entriesByVersion(ascending []*Folder, skipPatches bool) (entries []Entry, err error) {
	for i, f := range ascending {
		entry := Entry{Name: f.Entry.Name, SkipRange: f.Entry.SkipRange}
		if i > 0 {
			switch previous, lower := &entries[len(entries)-1], ascending[i-1].version; {
			case lower.EQ(f.version):
				err = cmp.Or(err, fmt.Errorf("bundle version %s already added to index, by %s", f.version, previous.Name))
				continue
			case skipPatches && lower.Major == f.version.Major && lower.Minor == f.version.Minor:
				entry.Replaces, entry.Skips = previous.Replaces, append(previous.Skips, previous.Name)
				previous.Replaces, previous.Skips = "", nil
			default:
				entry.Replaces = previous.Name
			}
		}
		entries = append(entries, entry)
	}
	return entries, err
}

// ErrNoDefaultChannel is the fault of bundle folders that name no default channel, or one that does not exist.
var ErrNoDefaultChannel = errors.New("unable to determine default channel")

// chooseDefaultChannel sets one even with an error, if the package has any.
// Upstream: operator-registry/pkg/registry/populator.go, SemverPackageManifest.
func (p *Package) chooseDefaultChannel(ascending []*Folder, mode Mode) error {
	p.undeclared, p.origin = false, ascending[len(ascending)-1].Bundle.origin
	for _, f := range ascending {
		p.DefaultChannel = cmp.Or(f.DefaultChannel, p.DefaultChannel)
	}
	if p.DefaultChannel == "" && len(ascending[0].Channels) > 0 && (len(p.Channels) == 1 || mode != ModeReplaces) {
		p.DefaultChannel = slices.Min(ascending[0].Channels)
	}
	if p.Channel(p.DefaultChannel) != nil {
		return nil
	}
	if highest := ascending[len(ascending)-1]; len(highest.Channels) > 0 {
		p.DefaultChannel = highest.Channels[0]
	}
	return p.origin.fault(fmt.Errorf("package %q: %w: set operators.operatorframework.io.bundle.channel.default.v1 in %s to one of %q",
		p.Name, ErrNoDefaultChannel, annotationsFile, p.ChannelNames()))
}
