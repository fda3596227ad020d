package repository

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/versions"
)

// salvage keeps a faulty folder's place in the graph, so that its fault does not cut off all releases before it. It
// returns nil if not even the version can be told.
func (l *loader) salvage(source *bundleSource) *folder {
	csv, annotations := l.manifest(source, csvKind, "").node(l.Repository, l.Name), fileSpot(source.annotations().file).at("annotations").node(l.Repository, l.Name)
	f := &folder{source: source, guessed: true}
	version := csv.Get("spec", "version").Text()
	if versions.Check(version) != nil {
		version = source.version
	}
	f.Entry = catalogs.Entry{
		Name: csv.Get("metadata", "name").Text(), Replaces: csv.Get("spec", "replaces").Text(),
		SkipRange: csv.Get("metadata", "annotations", skipRangeKey).Text(),
	}
	for _, skipped := range csv.Get("spec", "skips").Items() {
		f.Entry.Skips = append(f.Entry.Skips, skipped.Text())
	}
	f.Channels = strings.FieldsFunc(annotations.Get(channelsKey).Text(), func(r rune) bool { return r == ',' })
	f.DefaultChannel = annotations.Get(defaultChannelKey).Text()
	if before := l.releaseBefore(source, version); before != nil {
		if !csv.Exists() {
			f.Entry.Name, f.Entry.Replaces = strings.Replace(before.Bundle.Name, before.Bundle.Version, version, 1), before.Bundle.Name
		}
		if len(f.Channels) == 0 {
			f.Channels = before.Channels
		}
	}
	f.Entry.Name = cmp.Or(f.Entry.Name, versions.BundleName(l.Name, version))
	if f.Bundle = guess(l.Name, f.Entry.Name, version); f.Bundle == nil || len(f.Channels) == 0 && source.csv == "" {
		return nil
	}
	return f
}

// releaseBefore finds the highest lower version that can be read, beside a folder.
func (l *loader) releaseBefore(source *bundleSource, version string) (before *folder) {
	for _, other := range l.held.bundles {
		read, err := l.readFolder(l.shelf, l.Name, other)
		if err != nil || path.Dir(other.dir) != path.Dir(source.dir) || versions.Compare(read.folder.Bundle.Version, version) >= 0 {
			continue
		}
		if f := (&folder{Folder: *read.folder}); before == nil || byVersion(f, before) > 0 {
			before = f
		}
	}
	return before
}

// guess makes a bundle of which nothing is known but this. It returns nil for a bad version.
func guess(pkg, name, version string) *catalogs.Bundle {
	catalog, err := catalogs.FromContent(fmt.Appendf(nil,
		`{"schema": "olm.bundle", "package": %q, "name": %q, "image": "unknown.invalid/bundle", "properties": [{"type": "olm.package", "value": {"packageName": %[1]q, "version": %[3]q}}]}`,
		pkg, name, version))
	if err != nil || versions.Check(version) != nil {
		return nil
	}
	return catalog.Package(pkg).Bundles[0]
}
