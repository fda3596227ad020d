package repository

import (
	"path"
	"slices"

	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/platform"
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

// publishBundles makes a publication of each series of folders. A folder with no version in its path joins the nearest
// series as its next release, and is lone if there is none.
func publishBundles(sources []*bundleSource) (all []*publication) {
	var lone []*publication
	for _, series := range grouping.By(sources, func(b *bundleSource) string { return b.series }) {
		if first := series[0]; first.version == "" {
			lone = append(lone, &publication{path: first.dir, bundles: series, lone: true})
		} else {
			all = append(all, &publication{path: path.Dir(first.series), bundles: series})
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
