package repository

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/olmspec/olmspec/internal/usertext"
)

// Folders by these names hold others' code, or what only looks like a release.
var (
	vendorFolders  = []string{"vendor", "node_modules", "third_party"}
	exampleFolders = []string{"test", "tests", "testdata", "test-data", "test_data", "e2e", "fixtures", "example", "examples", "samples", "docs", "config"}
)

// scope says which paths count.
type scope struct {
	Options
	ignored gitignore.Matcher
}

func newScope(options Options) scope {
	options.Sources = slices.Clone(options.Sources)
	for i, source := range options.Sources {
		options.Sources[i].Path = cleanPath(source.Path)
	}
	var patterns []gitignore.Pattern
	for _, pattern := range options.Ignore {
		patterns = append(patterns, gitignore.ParsePattern(pattern, nil))
	}
	return scope{options, gitignore.NewMatcher(patterns)}
}

func cleanPath(written string) string { return path.Clean(filepath.ToSlash(written)) }

// within reports whether a path is a folder, or lies in it.
func within(file, dir string) bool {
	rest, found := strings.CutPrefix(file, dir)
	return dir == "." || found && (rest == "" || rest[0] == '/')
}

// sourceOf is the innermost source that has a path. Without one, its Path is empty.
func (s scope) sourceOf(file string) (found Source) {
	for _, source := range s.Sources {
		if within(file, source.Path) && len(source.Path) > len(found.Path) {
			found = source
		}
	}
	return found
}

func (s scope) isDependency(file string) bool {
	return slices.ContainsFunc(s.Dependencies, func(d Source) bool { return within(file, cleanPath(d.Path)) })
}

// prunes keeps the walk out of folders that are large, and no part of a release.
func (s scope) prunes(dir string) (pruned bool, reason string) {
	switch name := path.Base(dir); {
	case slices.ContainsFunc(s.Sources, func(source Source) bool { return within(source.Path, dir) }):
		return false, ""
	case slices.Contains(vendorFolders, name):
		return true, "it holds other projects' files"
	case name == "tests":
		// These are a bundle's own, and a third of the folders in a large repository.
		return versionInName.MatchString(path.Base(path.Dir(dir))), ""
	default:
		return strings.HasPrefix(name, "."), ""
	}
}

// whyNot says why what was found at a path does not count, and is empty if it does.
func (r *Repository) whyNot(found string, isDir bool) string {
	source := r.sourceOf(found)
	switch {
	case len(r.Sources) > 0 && source.Path == "":
		return "it is not among the sources"
	case len(r.Ignore) > 0 && r.ignored.Match(strings.Split(found, "/"), isDir):
		return "it is ignored"
	case r.isDependency(found):
		return "it is a catalog of dependencies"
	}
	for dir := found; dir != "." && dir != source.Path; dir, _ = split(dir) {
		// An operator of the community repository may have any name.
		if name := path.Base(dir); slices.Contains(exampleFolders, name) && !r.files.Has(path.Join(dir, ciFile)) {
			return fmt.Sprintf("what is below %s/ is taken for an example or an ingredient; name it as a source to check it", name)
		}
	}
	return ""
}

func (r *Repository) checkSources() error {
	for _, source := range r.Sources {
		if _, err := r.files.Stat(source.Path); err != nil {
			return usertext.InFile(r.shown(source.Path), errors.New("this source is no file or folder of the repository"))
		}
	}
	return nil
}
