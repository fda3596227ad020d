package repository

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
	"github.com/olmspec/olmspec/internal/repository/internal/template"
)

const indexIgnoreFile = ".indexignore"

// catalogSource is the files of one package in one file-based catalog.
type catalogSource struct {
	// path is the package's folder, or else the file that declares it.
	path  string
	files []snapshot.File
}

// templateSource is a template, and what ci.yaml says of it.
type templateSource struct {
	file, schema string
	platforms    []platform.Platform
	// ci is the ci.yaml that maps it to the platforms, if one does. The template may then be yet to be written.
	ci string
}

func (d *discovery) addCatalogs() {
	for _, f := range d.marked[catalogFile] {
		if catalogs.Ignores(d.files, f.Name) {
			d.passOver(f.Name, "an "+indexIgnoreFile+" names it")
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

// best returns the items with the highest score that is not negative.
func best[T any](items []T, score func(T) int) (top []T) {
	highest := 0
	for _, item := range items {
		if s := score(item); s > highest {
			top, highest = []T{item}, s
		} else if s == highest {
			top = append(top, item)
		}
	}
	return top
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
		if f, found := d.files.File(path.Join(dir, indexIgnoreFile)); found {
			c.files = append(c.files, f)
		}
	}
}

func (d *discovery) addTemplates() {
	mapped := d.addMappedTemplates()
	for _, f := range slices.Concat(d.marked[basicTemplateFile], d.marked[semverTemplateFile]) {
		if mapped[f.Name] {
			continue
		} else if mapped[path.Dir(f.Name)] {
			d.passOver(f.Name, ciFile+" maps this template to no catalog")
			continue
		}
		packages := d.packagesOfTemplate(f)
		for _, pkg := range packages {
			d.of(pkg).templates = append(d.of(pkg).templates, &templateSource{file: f.Name, platforms: d.platformsOfPath(f.Name)})
		}
		if len(packages) == 0 {
			d.passOver(f.Name, "this template names no package and no image")
		}
	}
}

// packagesOfTemplate tells a semver template's package, which it does not name, by its images, or else by its neighbours.
func (d *discovery) packagesOfTemplate(f snapshot.File) []string {
	if m := d.sniffed[f]; len(m.packages) > 0 || m.kind != semverTemplateFile {
		return m.packages
	}
	text, _ := d.files.ReadFile(f.Name) // It was read just now.
	var image template.Image
	if t, _ := template.Read(f.Name, "", text); len(t.Images) > 0 {
		image = t.Images[0]
	}
	var repository string
	if parsed, err := name.ParseReference(image.Reference); err == nil {
		repository = strings.TrimSuffix(path.Base(parsed.Context().RepositoryStr()), "-bundle")
	}
	if d.held[repository] != nil {
		return []string{repository}
	}
	near := best(d.Packages(), func(pkg string) (score int) {
		for _, c := range d.held[pkg].catalogs {
			if image.Reference != "" && d.files.ReadInto(&d.text, c.files[0].Name) == nil && bytes.Contains(d.text.Bytes(), []byte(image.Reference)) {
				return mostDepth
			}
			score = max(score, commonDepth(c.path, f.Name))
		}
		for _, b := range d.held[pkg].bundles {
			score = max(score, commonDepth(b.dir, f.Name))
		}
		return score
	})
	if len(near) == 1 {
		return near
	}
	return slices.Collect(strings.FieldsSeq(repository))
}

// mostDepth outscores any two paths.
const mostDepth = 1 << 16

// commonDepth counts the folders that two paths start with alike.
func commonDepth(a, b string) (depth int) {
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	for depth < min(len(as), len(bs)) && as[depth] == bs[depth] {
		depth++
	}
	return depth
}

// templateOf finds the template from which a catalog was rendered: one for its platform, or else for any; then by name,
// and then by place. If two fit as well, it takes neither.
func (d *discovery) templateOf(c *catalogSource, on platform.Platform, h *holdings) *templateSource {
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
	fitting := best(h.templates, func(t *templateSource) int {
		score := commonDepth(t.file, c.path)
		if stem(t.file) == stem(c.path) {
			score += mostDepth
		}
		if slices.Contains(t.platforms, on) {
			return score + 2*mostDepth
		} else if len(t.platforms) > 0 || t.ci != "" {
			return -1
		}
		return score
	})
	if len(fitting) != 1 {
		return nil
	}
	// Of several catalogs on one platform, a template that has the name of one is not the source of the others.
	if stem(fitting[0].file) != stem(c.path) && slices.ContainsFunc(h.catalogs, func(other *catalogSource) bool {
		return stem(other.path) == stem(fitting[0].file) && platformIn(other.path) == platformIn(c.path)
	}) {
		return nil
	}
	return fitting[0]
}
