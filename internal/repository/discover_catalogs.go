package repository

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/catalog/indexignore"
	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
)

// catalogSource is the files of one package in one file-based catalog.
type catalogSource struct {
	// path is the package's folder, or else the file that declares it.
	path  string
	files []snapshot.File
}

func (d *discovery) addCatalogs() {
	for _, f := range d.marked[catalogFile] {
		if indexignore.Ignores(d.files, f.Name) {
			d.passOver(f.Name, "an "+indexignore.File+" names it")
			continue
		}
		for _, pkg := range d.sniffed[f].packages {
			if h := d.of(pkg); slices.Contains(d.sniffed[f].declared, pkg) {
				h.declare(pkg, f)
			} else {
				h.fragments = append(h.fragments, f)
			}
		}
	}
	for _, pkg := range d.Packages() {
		h := d.held[pkg]
		d.joinFragments(pkg, h)
		for _, c := range h.catalogs {
			d.addCompanions(c)
		}
		d.dropSkeletons(h)
		if len(h.bundles)+len(h.catalogs) == 0 {
			delete(d.held, pkg)
		}
	}
	if d.base != nil {
		d.findSpoiledCatalogs()
	}
}

// findSpoiledCatalogs has the changes after which a catalog's file no longer looks like one. It would pass for removed.
func (d *discovery) findSpoiledCatalogs() {
	for _, pkg := range d.base.Packages() {
		for _, c := range d.base.held[pkg].catalogs {
			f, exists := d.files.File(c.files[0].Name)
			if m := d.sniffed[f]; exists && d.isChanged(f.Name) && (m.kind == otherFile || m.kind == unreadFile) &&
				!slices.ContainsFunc(d.of(pkg).catalogs, func(now *catalogSource) bool { return now.path == c.path }) {
				cause := fmt.Errorf("this was a catalog, but now %s", cmp.Or(m.reason, "no olm.package can be read from it"))
				d.of(pkg).faults = append(d.of(pkg).faults, Fault{Place: Place{d.shown(f.Name), 1}, Err: cause})
			}
		}
	}
}

// declare starts a catalog. Files in a folder that is named after their package are one catalog. In any other folder,
// those that declare the same package are alternatives.
func (h *holdings) declare(pkg string, f snapshot.File) {
	at := f.Name
	if dir := path.Dir(f.Name); path.Base(dir) == pkg && withoutPlatform(path.Base(at)) == path.Base(at) {
		at = dir
	}
	if i := slices.IndexFunc(h.catalogs, func(c *catalogSource) bool { return c.path == at }); i >= 0 {
		h.catalogs[i].files = append(h.catalogs[i].files, f)
	} else {
		h.catalogs = append(h.catalogs, &catalogSource{at, []snapshot.File{f}})
	}
}

// joinFragments gives a file to the catalogs that are declared in the nearest folder at or above it.
func (d *discovery) joinFragments(pkg string, h *holdings) {
	// Bundles make a catalog even so, and its fault is then the missing declaration.
	for _, f := range h.fragments {
		if d.sniffed[f].hasBundles && len(h.around(f.Name)) == 0 && (path.Base(path.Dir(f.Name)) == pkg || len(h.catalogs)+len(h.bundles) == 0) {
			h.declare(pkg, f)
		}
	}
	for _, f := range h.fragments {
		around := h.around(f.Name)
		for _, c := range around {
			c.files = append(c.files, f)
		}
		if len(around) == 0 {
			d.passOver(f.Name, "it is a part of a catalog, but no olm.package beside or above it declares "+pkg)
		}
	}
}

func (h *holdings) around(file string) []*catalogSource {
	return best(h.catalogs, func(c *catalogSource) int {
		dir := path.Dir(c.files[0].Name)
		if on := platformIn(file); !within(file, dir) || on.Named() && on != platformIn(c.path) {
			return -1
		}
		return len(dir)
	})
}

// dropSkeletons passes over a catalog with no bundle at all beside one that has some: a release job fills that in.
func (d *discovery) dropSkeletons(h *holdings) {
	isFilled := func(c *catalogSource) bool {
		return slices.ContainsFunc(c.files, func(f snapshot.File) bool { return d.sniffed[f].hasBundles })
	}
	if slices.ContainsFunc(h.catalogs, isFilled) {
		h.catalogs = slices.DeleteFunc(h.catalogs, func(c *catalogSource) bool {
			skeleton := !isFilled(c) && !platformIn(c.path).Named()
			if skeleton {
				d.passOver(c.path, "this catalog has no bundle yet")
			}
			return skeleton
		})
	}
}

// addCompanions adds the other files of a package's own folder, since opm reads them all, unless it holds sources too.
func (d *discovery) addCompanions(c *catalogSource) {
	all := d.files.Below(c.path)
	if slices.ContainsFunc(all, func(f snapshot.File) bool {
		kind := d.sniffed[f].kind
		return kind != otherFile && kind != catalogFile || kind == catalogFile && !slices.Contains(c.files, f) || strings.Contains(f.Name, "Dockerfile")
	}) {
		return
	}
	c.files = append(c.files, all...)
	for dir := c.path; dir != "." && len(all) > 0; {
		dir = path.Dir(dir)
		if f, found := d.files.File(path.Join(dir, indexignore.File)); found {
			c.files = append(c.files, f)
		}
	}
}
