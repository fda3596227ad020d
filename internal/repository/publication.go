package repository

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/versions"
)

// publication is one way in which a package reaches clusters. It has a catalog, a template or both, on one platform.
// Or else it has bundles, with or without a package manifest, and their annotations say where each goes.
type publication struct {
	path     string
	platform platform.Platform
	catalog  *catalogSource
	template *templateSource

	bundles         []*bundleSource
	packageManifest string
	// lone says that there is one bundle folder, which is edited from release to release.
	lone bool
}

// publish decides on a package's publications. Where it has a catalog, its bundle folders only supply that.
func (d *discovery) publish(pkg string) {
	h := d.held[pkg]
	d.publishCatalogs(h)
	for _, p := range h.publications {
		if p.platform.Named() {
			d.platforms = append(d.platforms, p.platform)
		}
	}
	if len(h.publications) > 0 {
		return
	}
	for _, manifest := range h.manifests {
		own := slices.DeleteFunc(slices.Clone(h.bundles), func(b *bundleSource) bool { return b.packageManifest != manifest })
		h.publications = append(h.publications, &publication{path: manifest, packageManifest: manifest, bundles: own})
	}
	if len(h.publications) == 0 {
		h.publications = publishBundles(h.bundles)
	}
}

func (d *discovery) publishCatalogs(h *holdings) {
	orAsked := func(named []platform.Platform) []platform.Platform {
		if len(named) == 0 && len(d.Platforms) == 0 {
			return []platform.Platform{{}}
		} else if len(named) == 0 {
			return d.Platforms
		}
		return named
	}
	for _, c := range h.catalogs {
		for _, on := range orAsked(d.platformsOfPath(c.path)) {
			h.publications = append(h.publications, &publication{path: c.path, platform: on, catalog: c, template: d.templateOf(c, on, h)})
		}
	}
	for _, t := range h.templates {
		for _, on := range orAsked(t.platforms) {
			if !slices.ContainsFunc(h.publications, func(p *publication) bool {
				return p.template == t && (p.platform == on || len(t.platforms) == 0 && p.catalog != nil)
			}) {
				h.publications = append(h.publications, &publication{path: t.file, platform: on, template: t})
			}
		}
	}
}

// versionInPath is the version in the name of a release's folder.
var versionInPath = regexp.MustCompile(`v?(\d+\.\d+(\.\d+)?[^/]*)`)

// seriesOf is the same for the folders of one package's releases: what stands before the last version in the path.
func seriesOf(dir string) string {
	if all := versionInPath.FindAllStringIndex(dir, -1); all != nil {
		return dir[:all[len(all)-1][0]] + "*"
	}
	return dir
}

func versionOf(dir string) string {
	if all := versionInPath.FindAllStringSubmatch(dir, -1); all != nil {
		return all[len(all)-1][1]
	}
	return ""
}

// publishBundles makes a publication of each series of folders. A folder with no version in its path joins the nearest
// series as its next release, and is lone if there is none.
func publishBundles(sources []*bundleSource) (all []*publication) {
	var lone []*publication
	for _, series := range grouping.By(sources, func(b *bundleSource) string { return seriesOf(b.dir) }) {
		if dir := series[0].dir; seriesOf(dir) == dir {
			lone = append(lone, &publication{path: dir, bundles: series, lone: true})
		} else {
			all = append(all, &publication{path: path.Dir(seriesOf(dir)), bundles: series})
		}
	}
	if len(all) == 0 {
		return lone
	}
	for _, p := range lone {
		nearest := best(all, func(series *publication) int { return commonDepth(series.path, p.path) })[0]
		nearest.bundles = append(nearest.bundles, p.bundles...)
	}
	return all
}

// checkNeighbours finds a release that names another package than the one before it, and so would reach none of its users.
func (d *discovery) checkNeighbours(sources []*bundleSource, packages map[*bundleSource]string) {
	for _, series := range grouping.By(sources, func(b *bundleSource) string { return seriesOf(b.dir) }) {
		series = slices.DeleteFunc(series, func(b *bundleSource) bool { return packages[b] == "" })
		if !slices.ContainsFunc(series, func(b *bundleSource) bool { return packages[b] != packages[series[0]] }) {
			continue
		}
		slices.SortStableFunc(series, func(a, b *bundleSource) int { return versions.Compare(versionOf(a.dir), versionOf(b.dir)) })
		for i, source := range series[1:] {
			if pkg, before := packages[source], packages[series[i]]; pkg != before {
				d.held[pkg].faults = append(d.held[pkg].faults, Fault{
					Place: d.annotation(source, packageKey), Package: pkg,
					Err: fmt.Errorf("the bundle is of package %q, but the release before it, in %s, is of %q", pkg, d.shown(series[i].dir), before),
				})
			}
		}
	}
}

// whyNameless gives the fault of a bundle folder that names no package.
func (d *discovery) whyNameless(source *bundleSource) Fault {
	_, _, err := new(catalogs.FolderReader).Read(d.files, d.prefix, source.dir)
	return faultOf(cmp.Or(err, fmt.Errorf("write %s on one line, as plain text", packageKey)), d.shown(source.dir))
}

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
			at := seriesOf(source.dir)
			if at != source.dir {
				at = path.Dir(at)
			}
			add(at, Manifests)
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

func (b *bundleSource) isFor(on platform.Platform) bool {
	span, _ := parseOpenShiftRange(b.openShift) // Loading reports it.
	return span.has(on)
}
