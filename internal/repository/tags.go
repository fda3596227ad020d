package repository

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
)

// mostReleases is how many of a lone bundle's earlier releases are read.
const mostReleases = 30

// tag is a git tag that ends in a version.
type tag struct {
	name    string
	version semver.Version
}

var versionInTag = regexp.MustCompile(`\d+\.\d+(\.\d+([-+][0-9A-Za-z.+-]+)?)?$`)

// releaseTags are from the highest version down. A folder that git does not know has none.
func (l *loader) releaseTags() (tags []tag) {
	names, _ := l.clone.Tags(l.ctx)
	for _, name := range names {
		if version, err := semver.ParseTolerant(versionInTag.FindString(name)); err == nil {
			tags = append(tags, tag{name, version})
		}
	}
	slices.SortStableFunc(tags, func(a, b tag) int { return b.version.Compare(a.version) })
	return tags
}

// releasesOf reads a lone bundle's folder at each tag, and keeps the versions up to its own. A pre-release counts only if
// an edge names it. Of several tags with one bundle, that with the bundle's version counts, or else the lowest.
func (l *loader) releasesOf(current *folder) (releases []*folder) {
	var unread []string
	exact := map[string]bool{}
	for _, t := range l.releaseTags() {
		if len(t.version.Pre) > 0 && !leadsFrom(append(releases, current), t.version.String()) {
			continue
		} else if len(releases) == mostReleases {
			l.Notes.AddOncef("only the last %d releases of %s are read from its tags", mostReleases, l.shown(current.source.dir))
			break
		}
		f, err := l.folderAt(t.name, current.source.dir)
		if err != nil {
			unread = append(unread, fmt.Sprintf("%s (%v)", t.name, err))
		}
		if f != nil && isPlaceholder(f.Bundle.Version) && !isPlaceholder(t.version.String()) && isPlaceholder(current.Bundle.Version) {
			f = l.renumber(f, t.version.String())
			l.Notes.AddOncef("where a tag has a placeholder version in %s, the tag's own is taken", l.shown(current.source.dir))
		}
		if f == nil || exact[f.Bundle.Name] || byVersion(f, current) > 0 && !isPlaceholder(current.Bundle.Version) {
			continue
		}
		exact[f.Bundle.Name] = f.Bundle.Version == t.version.String()
		if exact[f.Bundle.Name] || !isPlaceholder(f.Bundle.Version) {
			releases = append(slices.DeleteFunc(releases, func(other *folder) bool { return other.Bundle.Name == f.Bundle.Name }), f)
		}
	}
	if len(unread) > 0 {
		l.Notes.AddOncef("the bundle cannot be read at %s %s", english.Noun(len(unread), "tag"), english.And(unread))
	}
	if f := l.releaseInBase(current); f != nil && !slices.ContainsFunc(releases, func(other *folder) bool { return other.Bundle.Name == f.Bundle.Name }) {
		releases = append(releases, f)
	} else if len(releases) == 0 {
		l.Notes.AddOncef("no git tag has an earlier release of %s; a shallow clone needs `git fetch --tags`", l.shown(current.source.dir))
	}
	return releases
}

// releaseInBase is the base's bundle, if the change gives it a higher version. It may lack a tag, and yet be released.
func (l *loader) releaseInBase(current *folder) *folder {
	if l.base == nil {
		return nil
	}
	source := bundleAt(l.base.files, current.source.dir)
	read, err := l.base.readFolder(l.shelf, l.Name, source)
	if err != nil {
		return nil
	}
	f := &folder{Folder: *read.folder, source: source}
	if byVersion(f, current) >= 0 || f.isInTheMaking() || isPlaceholder(f.Bundle.Version) && !leadsFrom([]*folder{current}, f.Bundle.Version) {
		return nil
	}
	f.tag = l.Options.Base
	return f
}

func leadsFrom(folders []*folder, version string) bool {
	return slices.ContainsFunc(folders, func(f *folder) bool {
		return slices.ContainsFunc(append([]string{f.Entry.Replaces}, f.Entry.Skips...), func(name string) bool { return strings.HasSuffix(name, version) })
	})
}

// folderAt returns nil if the tag has no bundle of the package there.
func (l *loader) folderAt(tag, dir string) (*folder, error) {
	files, err := l.shelf.tags.Get([2]string{tag, dir}, func() (*snapshot.Snapshot, error) {
		return l.files.Revision(l.ctx, "refs/tags/"+tag, path.Join(dir, "manifests"), path.Join(dir, "metadata"))
	})
	if err != nil {
		return nil, err
	}
	source := bundleAt(files, dir)
	if source.annotations().pkg != l.Name {
		return nil, source.annotations().err
	}
	read, err := l.readFolder(l.shelf, l.Name, source)
	if err != nil {
		return nil, err
	}
	return &folder{Folder: *read.folder, source: source, tag: tag}, nil
}
