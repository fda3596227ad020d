package repository

import (
	"path"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/platform"
)

// Layout names a form in which a repository holds a package.
type Layout string

// The layouts.
const (
	FileBasedCatalog Layout = "file-based catalog"
	BasicTemplate    Layout = "basic template"
	SemverTemplate   Layout = "semver template"
	BundleFolders    Layout = "bundle folders"
	LoneBundle       Layout = "bundle, with earlier releases from tags"
	PackageManifest  Layout = "package manifest"
	// Manifests are bundle folders that supply a catalog, template or package manifest.
	Manifests Layout = "bundle folders, for their manifests"
)

// Found is a file or folder that holds a package.
type Found struct {
	Path    string
	Layout  Layout
	Package string
	// Platforms is empty if none is named.
	Platforms []platform.Platform
}

// PassedOver is a file or folder that looks as if it held a package, but is not read.
type PassedOver struct{ Path, Reason string }

// PassedOver is in order of path.
func (r *Repository) PassedOver() []PassedOver {
	return slices.SortedStableFunc(slices.Values(r.passed), func(a, b PassedOver) int { return strings.Compare(a.Path, b.Path) })
}

// Found is in order of package.
func (r *Repository) Found() (all []Found) {
	for _, pkg := range r.Packages() {
		h, first := r.held[pkg], len(all)
		add := func(at string, layout Layout, platforms ...platform.Platform) {
			i := first + slices.IndexFunc(all[first:], func(f Found) bool { return f.Path == r.shown(at) && f.Layout == layout })
			if i < first {
				i, all = len(all), append(all, Found{Path: r.shown(at), Layout: layout, Package: pkg})
			}
			all[i].Platforms = slices.DeleteFunc(inOrder(append(all[i].Platforms, platforms...)), func(p platform.Platform) bool { return !p.Named() })
		}
		supplying := slices.Clone(h.bundles)
		for _, p := range h.publications {
			r.describe(p, add)
			supplying = slices.DeleteFunc(supplying, func(b *bundleSource) bool { return slices.Contains(p.bundles, b) })
		}
		for _, source := range supplying {
			if source.version == "" {
				add(source.dir, Manifests)
			} else {
				add(path.Dir(source.series), Manifests)
			}
		}
	}
	return all
}

func (r *Repository) describe(p *publication, add func(string, Layout, ...platform.Platform)) {
	if p.template != nil {
		layout := BasicTemplate
		if f, _ := r.files.File(p.template.file); r.sniffed[f].kind == semverTemplateFile {
			layout = SemverTemplate
		}
		add(p.template.file, layout, p.platform)
	}
	if p.catalog != nil {
		add(p.catalog.path, FileBasedCatalog, p.platform)
	}
	if p.bundles == nil {
		return
	}
	layout := BundleFolders
	if p.lone {
		layout = LoneBundle
	} else if p.packageManifest != "" {
		layout = PackageManifest
	}
	add(p.path, layout, slices.DeleteFunc(r.platformsOfBundles(p.path, p.bundles), func(on platform.Platform) bool {
		return !slices.ContainsFunc(p.bundles, func(b *bundleSource) bool { return b.isFor(on) })
	})...)
}
