package repository

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/versions"
)

// addNext checks the bundle folders that no catalog has yet, in a further world beside each that they are for.
func (l *loader) addNext() {
	worlds := slices.DeleteFunc(slices.Clone(l.Worlds), func(w *World) bool { return w.Edition != Written })
	if len(worlds) == 0 || len(l.held.catalogs)+len(l.held.templates)+len(l.held.manifests) == 0 {
		return
	}
	var newest string
	for _, w := range worlds {
		for _, b := range w.own().Bundles {
			newest = slices.MaxFunc([]string{newest, b.Version}, versions.Compare)
		}
	}
	var coming []*folder
	var unlisted []string
	for _, f := range l.folders {
		switch {
		case slices.ContainsFunc(l.Worlds, func(w *World) bool {
			return slices.ContainsFunc(w.bundles(), func(b *catalogs.Bundle) bool { return b.Version == f.Bundle.Version })
		}):
		case isPlaceholder(f.Bundle.Version) && f.source.version == "" && versions.Compare(f.Bundle.Version, newest) < 0:
			coming = append(coming, l.releasedAfter(f, newest))
		case versions.Compare(f.Bundle.Version, newest) > 0 && l.releaseConfigOf(f.source) == "":
			coming = append(coming, f)
		default:
			unlisted = append(unlisted, f.Bundle.Version)
		}
	}
	slices.SortStableFunc(coming, byVersion)
	// A change answers only for those up to the last that it touches. Any after that have been left lying.
	for l.base != nil && len(coming) > 0 && !l.touches(coming[len(coming)-1].source) {
		coming, unlisted = coming[:len(coming)-1], append(unlisted, coming[len(coming)-1].Bundle.Version)
	}
	l.checkSkipRanges(coming)
	if len(unlisted) > 0 {
		l.Notes.AddOncef("no catalog has the bundle folders of %s, so they are not installed", english.And(unlisted))
	}
	for _, w := range worlds {
		if added := forPlatform(coming, w.Platform); len(added) > 0 && w.Catalog.Validate() == nil {
			l.addNextTo(w, added)
		}
	}
}

// addNextTo takes a CSV's edges if it has any that count. Otherwise the bundle replaces the head, as a release would.
func (l *loader) addNextTo(w *World, added []*folder) {
	next, written := *w, w.clone()
	for _, f := range added {
		own := next.own()
		channels := slices.DeleteFunc(slices.Clone(f.Channels), func(name string) bool { return own.Channel(name) == nil })
		if len(channels) == 0 {
			channels = []string{own.DefaultChannel}
		}
		hasEdges := w.template == nil && (f.Entry.Replaces != "" || len(f.Entry.Skips) > 0) || f.source.csv != ""
		for _, channel := range channels {
			placed := *f
			if placed.Channels = []string{channel}; !hasEdges {
				placed.Entry = catalogs.Entry{Name: f.Entry.Name, Replaces: firstOf(own.Channel(channel).Heads()), SkipRange: f.Entry.SkipRange}
			}
			next.Catalog = grow(next.Catalog, []*folder{&placed}, catalogs.ModeReplaces).Offered
		}
		written.addFolder(f, hasEdges)
		how := "as if it replaced the head of"
		if hasEdges {
			how = "with its CSV's edges, in"
		}
		l.Notes.AddOncef("no catalog has %s yet: it is checked %s %s %s", f.Bundle.Name, how, english.Noun(len(channels), "channel"), english.And(channels))
	}
	next.Catalog = l.alone(next.Catalog)
	next.Edition, next.writing, next.isRendered = Next, written, false
	l.Worlds = append(l.Worlds, &next)
}

// withNextRelease orders the folders. One that is edited from release to release takes the place of a release with its
// name, and comes after all others if its version is a placeholder.
func (l *loader) withNextRelease(folders []*folder) (ascending []*folder) {
	isEdited := func(f *folder) bool { return f.tag == "" && f.source.version == "" }
	for _, namesakes := range grouping.By(folders, func(f *folder) string { return f.Bundle.Name }) {
		if slices.ContainsFunc(namesakes, isEdited) {
			namesakes = []*folder{l.preferred(slices.DeleteFunc(namesakes, func(f *folder) bool { return f.tag != "" }))}
		}
		ascending = append(ascending, namesakes...)
	}
	slices.SortStableFunc(ascending, byVersion)
	newest := ascending[len(ascending)-1]
	if i := slices.IndexFunc(ascending, func(f *folder) bool {
		return isEdited(f) && isPlaceholder(f.Bundle.Version) && byVersion(f, newest) < 0
	}); i >= 0 {
		next := l.releasedAfter(ascending[i], newest.Bundle.Version)
		next.Channels, next.DefaultChannel = newest.Channels, newest.DefaultChannel
		ascending = append(slices.Delete(ascending, i, i+1), next)
	}
	for i, f := range ascending[1:] {
		if f.renumbered {
			f.Entry.Replaces = ascending[i].Bundle.Name
		}
	}
	return ascending
}

// isPlaceholder knows the versions that a release job overwrites: 0.0.1 is the one that operator-sdk starts with.
func isPlaceholder(version string) bool {
	core, _, _ := strings.Cut(version, "-")
	return core == "0.0.0" || core == "0.0.1"
}

// releasedAfter makes a bundle with a placeholder version the minor release after another.
func (l *loader) releasedAfter(f *folder, after string) *folder {
	last, _ := semver.Parse(after) // It was read from a bundle.
	version := semver.Version{Major: last.Major, Minor: last.Minor + 1}.String()
	l.Notes.AddOncef("%s has the placeholder version %s, and is checked as %s, the release after %s", l.shown(f.source.dir), f.Bundle.Version, version, after)
	return l.renumber(f, version)
}

// renumber returns a copy at another version, with no edges.
func (l *loader) renumber(f *folder, version string) *folder {
	name := versions.BundleName(l.Name, version)
	catalog, err := new(catalogs.Catalog).WithSole(f.Bundle, "any").
		WithCSVPatch(l.Name, f.Bundle.Version, fmt.Appendf(nil, "{metadata: {name: %q}, spec: {version: %q}}", name, version))
	if err == nil {
		catalog, err = catalog.WithProperty(l.Name, f.Bundle.Version, string(catalogs.SchemaPackage), fmt.Appendf(nil, "{packageName: %q, version: %q}", l.Name, version))
	}
	next := *f
	if err != nil {
		if found := faultOf(err, l.shown(f.source.dir)); f.tag == "" {
			l.faultAt(found.Place, found.Err, everywhere)
		}
		next.Bundle, next.guessed = guess(l.Name, name, version), true
	} else {
		bundle := *catalog.Package(l.Name).Bundles[0]
		bundle.Name, next.Bundle = name, &bundle
	}
	next.Entry, next.renumbered = catalogs.Entry{Name: name}, true
	return &next
}
