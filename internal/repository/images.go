package repository

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/repository/internal/template"
	"github.com/olmspec/olmspec/internal/versions"
)

// folderOf finds the folder with a bundle's name and version, or else the only one with its version.
func (l *loader) folderOf(b *catalogs.Bundle) *folder {
	same := best(l.folders, func(f *folder) int {
		if f.Bundle.Version != b.Version {
			return -1
		} else if f.Bundle.Name == b.Name {
			return 1
		}
		return 0
	})
	if len(same) != 1 {
		return nil
	}
	return same[0]
}

// renderedBundle finds a bundle in the package's catalogs: in the one given, or else in any other.
func (l *loader) renderedBundle(first *catalogSource, matches func(*catalogs.Bundle) bool) *catalogs.Bundle {
	for _, source := range append([]*catalogSource{first}, l.held.catalogs...) {
		if own := l.rendered[source]; own != nil {
			if i := slices.IndexFunc(own.Bundles, matches); i >= 0 {
				return own.Bundles[i]
			}
		}
	}
	return nil
}

// localManifests finds a catalog's bundle's manifests in a bundle folder, or inline in another catalog.
func (l *loader) localManifests(b *catalogs.Bundle) (*catalogs.Bundle, *folder) {
	if f := l.folderOf(b); f != nil && !f.guessed && f.Bundle.Name == b.Name {
		return f.Bundle, f
	}
	return l.renderedBundle(nil, func(other *catalogs.Bundle) bool {
		return other.Name == b.Name && sameImage(other.Image, b.Image) && other.HasManifests()
	}), nil
}

// manifestsOf returns a bundle that has another's true manifests, or nil.
func (l *loader) manifestsOf(b *catalogs.Bundle, w *writing) *catalogs.Bundle {
	donor, f := l.localManifests(b)
	if f != nil {
		w.folders[b.Name] = f
	} else if donor == nil {
		donor = l.pull(b.Image)
	}
	return donor
}

// sameImage takes a digest for the same in any repository, since release jobs rewrite those.
func sameImage(a, b string) bool {
	_, digest, pinned := strings.Cut(a, "@")
	return a == b || pinned && strings.HasSuffix(b, "@"+digest)
}

// tagOf is empty for an image that has none.
func tagOf(image string) string {
	name, _, _ := strings.Cut(path.Base(image), "@")
	_, tag, _ := strings.Cut(name, ":")
	return tag
}

// resolve finds the bundle of each image of a template. It reports false if a semver template's cannot all be told, since
// its edges would then be wrong.
func (l *loader) resolve(p *publication, t *template.Template, w *writing) bool {
	var unknown []*template.Image
	for i := range t.Images {
		image := &t.Images[i]
		if image.Bundle = l.describeImage(image.Reference, p.catalog, t.Shared); image.Bundle == nil {
			unknown = append(unknown, image)
		}
	}
	l.prefetchImages(t.Images)
	unknown = slices.DeleteFunc(unknown, func(image *template.Image) bool {
		image.Bundle = l.pull(image.Reference)
		return image.Bundle != nil
	})
	if t.IsSemver() {
		unknown = slices.DeleteFunc(unknown, func(image *template.Image) bool { return l.guessByTag(image, w) })
		if len(unknown) > 0 {
			l.Notes.AddOncef("%s is not checked: the version of %s cannot be told offline; --pull fetches it", l.shown(p.template.file), unknown[0].Reference)
			return false
		}
	} else {
		l.pairByElimination(p, t, unknown, w)
	}
	for i, image := range t.Images {
		if image.Bundle != nil && !w.guessed[image.Bundle.Name] {
			l.addManifests(&t.Images[i], w)
		}
	}
	return true
}

// addManifests prefers a folder's properties too, since a rendered catalog's may be stale.
func (l *loader) addManifests(image *template.Image, w *writing) {
	b := image.Bundle
	if f := l.folderOf(b); f != nil && f.Bundle.Name == b.Name && (!f.guessed || f.Bundle == b) {
		image.Bundle, w.folders[b.Name], w.guessed[b.Name] = f.Bundle, f, f.guessed
	} else if !b.HasManifests() {
		image.Manifests = l.manifestsOf(b, w)
	}
}

// describeImage finds an image's bundle in a rendered catalog, or by its tag among the folders.
func (l *loader) describeImage(image string, first *catalogSource, shared bool) *catalogs.Bundle {
	if b := l.renderedBundle(first, func(b *catalogs.Bundle) bool { return sameImage(image, b.Image) }); b != nil {
		return b
	}
	tag := strings.TrimPrefix(tagOf(image), "v")
	if tag == "" || shared && !strings.Contains(image, l.Name) {
		return nil
	}
	for _, f := range l.folders {
		// A tag cannot have a "+".
		if version := f.Bundle.Version; slices.Contains([]string{f.source.version, strings.Replace(version, "+", "_", 1), strings.Replace(version, "+", "-", 1)}, tag) {
			return f.Bundle
		}
	}
	return nil
}

func (l *loader) guessByTag(image *template.Image, w *writing) bool {
	version := strings.TrimPrefix(tagOf(image.Reference), "v")
	if image.Bundle = l.renderedBundle(nil, func(b *catalogs.Bundle) bool { return b.Version == version }); image.Bundle != nil {
		return true
	}
	name := versions.BundleName(l.Name, version)
	// Bundles need not be named after their package, but are named alike.
	if other := l.renderedBundle(nil, func(b *catalogs.Bundle) bool { return strings.HasSuffix(b.Name, b.Version) }); other != nil {
		name = strings.TrimSuffix(other.Name, other.Version) + version
	}
	if image.Bundle = guess(l.Name, name, version); image.Bundle != nil {
		w.guessed[name] = true
		l.undescribed = append(l.undescribed, image.Bundle.Version)
	}
	return image.Bundle != nil
}

func (l *loader) noteGuesses() {
	if guessed := slices.Compact(slices.SortedFunc(slices.Values(l.undescribed), versions.Compare)); len(guessed) > 0 {
		l.Notes.AddOncef("nothing here describes the %s of %s, so only the graph is checked there; --pull fetches what is missing",
			english.Noun(len(guessed), "image"), english.And(guessed))
	}
}

// pairByElimination gives the images that nothing describes to the entries that have no bundle. An entry or an image that
// is left over is then a fault, as it is for opm.
func (l *loader) pairByElimination(p *publication, t *template.Template, unknown []*template.Image, w *writing) {
	var known, guessed []*catalogs.Bundle
	for _, name := range t.Listed() {
		if slices.ContainsFunc(t.Images, func(image template.Image) bool { return image.Bundle != nil && image.Bundle.Name == name }) {
			continue
		}
		isNamed := func(b *catalogs.Bundle) bool { return b.Name == name }
		if i := slices.IndexFunc(l.folders, func(f *folder) bool { return isNamed(f.Bundle) }); i >= 0 {
			known = append(known, l.folders[i].Bundle)
		} else if b := l.renderedBundle(p.catalog, isNamed); b != nil {
			known = append(known, b)
		} else if b := guess(l.Name, name, versionInName.FindString(strings.TrimPrefix(name, l.Name))); b != nil {
			guessed = append(guessed, b)
		}
	}
	wanting, paired := slices.Concat(known, guessed), 0
	for _, image := range unknown {
		// A tag that is a version pairs with no other version.
		tag := strings.TrimPrefix(tagOf(image.Reference), "v")
		i := slices.IndexFunc(wanting, func(b *catalogs.Bundle) bool { return b.Version == tag })
		if i < 0 {
			i = slices.IndexFunc(wanting, func(b *catalogs.Bundle) bool {
				return !slices.ContainsFunc(unknown, func(other *template.Image) bool { return strings.TrimPrefix(tagOf(other.Reference), "v") == b.Version })
			})
		}
		if i < 0 {
			if !t.Shared {
				l.faultAt(Place{l.shown(p.template.file), image.Line}, fmt.Errorf("the bundle of %s is not found in any channel entries", image.Reference), p.platform)
			}
			continue
		}
		image.Bundle = wanting[i]
		wanting = slices.Delete(wanting, i, i+1)
		if slices.Contains(guessed, image.Bundle) {
			w.guessed[image.Bundle.Name] = true
			l.undescribed = append(l.undescribed, image.Bundle.Version)
		} else if paired++; image.Bundle.Unpushed() {
			image.Reference = image.Bundle.Image // Which image is this folder's is not known.
		}
	}
	if paired > 0 {
		l.Notes.AddOncef("%s has %s that no rendered catalog has; each is taken for the bundle of an entry that has no other; --pull makes sure",
			l.shown(p.template.file), english.Count(paired, "image"))
	}
}
