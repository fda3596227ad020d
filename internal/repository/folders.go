package repository

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
	"github.com/olmspec/olmspec/internal/versions"
)

// folder is a bundle folder that was read.
type folder struct {
	catalogs.Folder
	source *bundleSource
	// tag is set for an earlier release of a lone bundle.
	tag string
	// guessed says that the folder has a fault, and this only keeps its place in the graph.
	guessed bool
	// renumbered says that its version was a placeholder, and so its edges are assumed.
	renumbered bool
}

type readFolder struct {
	folder   *catalogs.Folder
	warnings []catalogs.Warning
}

// isInTheMaking is true of a folder that is edited from release to release, while it has a version that is not shipped.
func (f *folder) isInTheMaking() bool {
	return f.tag == "" && f.source.version == "" && (f.renumbered || unshipped.MatchString(f.Bundle.Version))
}

var unshipped = regexp.MustCompile(`(?i)-.*(dev|snapshot|next|nightly|latest)`)

func byVersion(a, b *folder) int { return versions.Compare(a.Bundle.Version, b.Bundle.Version) }

func (r *Repository) readFolder(shelf *shelf, pkg string, source *bundleSource) (readFolder, error) {
	return shelf.folders.Get(snapshot.Key(source.files), func() (read readFolder, err error) {
		shelf.mu.Lock()
		defer shelf.mu.Unlock()
		if files := r.files.Only(source.files); source.csv != "" {
			read.folder, read.warnings, err = shelf.reader.ReadManifests(files, r.prefix, source.dir, pkg)
		} else {
			read.folder, read.warnings, err = shelf.reader.Read(files, r.prefix, source.dir)
		}
		if err == nil && read.folder.Bundle.Package != pkg {
			err = fmt.Errorf("the bundle is of package %q, not %q", read.folder.Bundle.Package, pkg)
		}
		return read, err
	})
}

func (l *loader) readFolders() {
	l.all = map[*bundleSource]*folder{}
	var all []*folder
	for _, source := range l.held.bundles {
		if l.ctx.Err() != nil {
			return
		}
		read, err := l.readFolder(l.shelf, l.Name, source)
		l.remark(read.warnings, everywhere)
		if _, err := parseOpenShiftRange(source.annotations().openShift); err != nil {
			l.faultAt(l.annotation(source, openShiftKey), err, everywhere)
		}
		if err == nil {
			l.all[source] = &folder{Folder: *read.folder, source: source}
		} else {
			found := faultOf(err, l.shown(source.dir))
			l.faultAt(found.Place, found.Err, everywhere)
			l.all[source] = l.salvage(source)
		}
		if f := l.all[source]; f != nil {
			all = append(all, f)
		}
	}
	for _, namesakes := range grouping.By(all, func(f *folder) string { return f.Bundle.Name }) {
		l.folders = append(l.folders, l.preferred(namesakes))
		l.doubtCopies(namesakes)
	}
	slices.SortStableFunc(l.folders, byVersion)
}

// doubtCopies finds a release that was copied to the next version's folder, and kept its name. Where the folders are
// their own catalog, growing that finds it.
func (l *loader) doubtCopies(namesakes []*folder) {
	if len(l.held.catalogs)+len(l.held.templates) == 0 {
		return
	}
	first := slices.MinFunc(namesakes, func(a, b *folder) int { return versions.Compare(a.source.version, b.source.version) }).source
	for _, f := range namesakes {
		if f.source.series == first.series && f.source.version != first.version && !f.guessed {
			l.warnAt(l.locate(l.manifest(f.source, csvKind, "").file, "metadata", "name"),
				fmt.Errorf("bundle %q is also in %s, so this is no new release", f.Bundle.Name, l.shown(first.dir)), everywhere)
		}
	}
}

// preferred picks among copies of one bundle: the one that the change touches, or else the one in a version's folder.
func (l *loader) preferred(namesakes []*folder) *folder {
	return best(namesakes, func(f *folder) (score int) {
		if l.touches(f.source) {
			score += 2
		}
		if f.source.version != "" {
			score++
		}
		return score
	})[0]
}

// addFolders makes the worlds of bundle folders that are their own catalog.
func (l *loader) addFolders(p *publication) {
	var folders, tagged []*folder
	for _, source := range p.bundles {
		if f := l.all[source]; f != nil {
			folders = append(folders, f)
		}
	}
	if len(folders) == 0 {
		return
	}
	if p.lone {
		tagged = l.releasesOf(folders[0])
		folders = append(slices.Clone(tagged), folders...)
	}
	folders = l.withNextRelease(folders)
	l.checkSkipRanges(folders)
	mode, sources := l.modeOf(p, folders), slices.Clone(p.bundles)
	for _, f := range tagged {
		sources = append(sources, f.source)
	}
	var last []*folder
	var index catalogs.Index
	for _, on := range l.platformsOfBundles(p.path, sources) {
		offered := forPlatform(folders, on)
		if len(offered) == 0 {
			continue
		} else if !slices.Equal(offered, last) {
			index, last = grow(new(catalogs.Catalog), offered, mode), offered
		}
		w := l.addIndex(p, on, index, l.writingOf(offered, mode))
		if released := forPlatform(tagged, on); len(released) > 0 {
			w.Previous = l.alone(grow(new(catalogs.Catalog), released, mode).Released)
		}
		if slices.ContainsFunc(offered, (*folder).isInTheMaking) {
			w.Released = new(catalogs.Catalog)
			if done := slices.DeleteFunc(slices.Clone(offered), (*folder).isInTheMaking); len(done) > 0 {
				w.Released = l.alone(grow(w.Released, done, mode).Released)
			}
		}
	}
	if last == nil {
		l.Notes.AddOncef("no bundle of %s is for any platform that is checked", l.shown(p.path))
	}
}

func forPlatform(folders []*folder, on platform.Platform) []*folder {
	return slices.DeleteFunc(slices.Clone(folders), func(f *folder) bool { return !f.source.isFor(on) })
}

// checkSkipRanges reports those that do not parse. grow leaves them out, so that the rest of the package is still checked.
func (l *loader) checkSkipRanges(folders []*folder) {
	for _, f := range folders {
		if err := versions.CheckSkipRange(f.Entry.SkipRange); err != nil && f.tag == "" {
			l.faultAt(l.locate(l.manifest(f.source, csvKind, "").file, edgeInCSV["skipRange"]...), err, everywhere)
		}
	}
}

func grow(catalog *catalogs.Catalog, folders []*folder, mode catalogs.Mode) catalogs.Index {
	plain := make([]catalogs.Folder, len(folders))
	for i, f := range folders {
		if plain[i] = f.Folder; versions.CheckSkipRange(f.Entry.SkipRange) != nil {
			plain[i].Entry.SkipRange = ""
		}
	}
	return catalog.Grow(plain, mode)
}

func (l *loader) alone(catalog *catalogs.Catalog) *catalogs.Catalog {
	return new(catalogs.Catalog).WithPackages(l.shelf.intern(catalog.Package(l.Name)))
}

func (l *loader) addIndex(p *publication, on platform.Platform, index catalogs.Index, written *writing) *World {
	w := l.add(p, on, p.path, index.Offered.Package(l.Name), written)
	if index.Released != index.Offered {
		w.Released = l.alone(index.Released)
	}
	for _, fault := range index.Faults {
		if found := faultOf(fault, ""); errors.Is(fault, catalogs.ErrNoDefaultChannel) {
			l.faultAt(w.DefaultChannel(), found.Err, on)
		} else {
			l.faultAt(found.Place, found.Err, on)
		}
	}
	return w
}

// modeOf takes releases that have long stated no edge at all to be ordered by version. A first or second release
// without one has more likely forgotten it.
func (l *loader) modeOf(p *publication, ascending []*folder) catalogs.Mode {
	const habit = 3
	if mode := l.statedMode(p); mode != "" {
		return mode
	}
	newest := ascending[max(0, len(ascending)-habit):]
	if len(newest) < habit || slices.ContainsFunc(newest, func(f *folder) bool { return !f.renumbered && statesEdges(f.Entry) }) {
		return catalogs.ModeReplaces
	}
	l.Notes.AddOncef("the newest CSVs of %s state no edges, so each version is taken to replace the one before it (mode semver)", l.shown(p.path))
	return catalogs.ModeSemver
}

func statesEdges(entry catalogs.Entry) bool {
	return entry.Replaces != "" || len(entry.Skips) > 0 || entry.SkipRange != ""
}
