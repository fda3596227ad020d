package repository

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
	"github.com/olmspec/olmspec/internal/repository/internal/template"
)

// templateSource is a template, and what ci.yaml says of it.
type templateSource struct {
	file, schema string
	platforms    []platform.Platform
	// ci is the ci.yaml that maps it to the platforms, if one does. The template may then be yet to be written.
	ci string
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
	if d.base != nil {
		d.findSpoiledTemplates()
	}
}

// findSpoiledTemplates has the changes after which a template no longer looks like one. Its rendered catalog would hide them.
func (d *discovery) findSpoiledTemplates() {
	for _, pkg := range d.base.Packages() {
		for _, t := range d.base.held[pkg].templates {
			f, exists := d.files.File(t.file)
			if kind := d.sniffed[f].kind; exists && d.isChanged(t.file) && (kind == otherFile || kind == unreadFile) {
				cause := fmt.Errorf("this was a template, but now has neither the schema %s nor %s", template.SchemaBasic, template.SchemaSemver)
				d.of(pkg).faults = append(d.of(pkg).faults, Fault{Place: d.locate(t.file, "schema"), Err: cause})
			}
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
