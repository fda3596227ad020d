package repository

import (
	"path"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
)

// ChangedFiles lists the files that differ from the base's, whether they are committed, tracked or neither.
func (r *Repository) ChangedFiles() []string {
	files := make([]string, len(r.changed))
	for i, file := range r.changed {
		files[i] = r.shown(file)
	}
	return files
}

func (c *common) isChanged(file string) bool {
	_, found := slices.BinarySearch(c.changed, file)
	return found
}

func (c *common) anyChanged(files []snapshot.File) bool {
	return slices.ContainsFunc(files, func(f snapshot.File) bool { return c.isChanged(f.Name) })
}

// touches also sees a file that only the other revision has.
func (c *common) touches(b *bundleSource) bool {
	for _, dir := range []string{"/manifests/", "/metadata/"} {
		dir = strings.TrimPrefix(b.dir+dir, "./")
		if i, _ := slices.BinarySearch(c.changed, dir); i < len(c.changed) && strings.HasPrefix(c.changed[i], dir) {
			return true
		}
	}
	return b.csv != "" && c.anyChanged(b.files)
}

// Changed lists the packages that have a changed file, here or in the base.
func (r *Repository) Changed() (packages []string) {
	if r.base == nil {
		return nil
	}
	for _, revision := range []*Repository{r, r.base} {
		for name, h := range revision.held {
			if r.hasChange(h) {
				packages = append(packages, name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(packages)))
}

func (c *common) hasChange(h *holdings) bool {
	return len(c.changed) > 0 && (slices.ContainsFunc(h.manifests, c.isChanged) ||
		slices.ContainsFunc(h.faults, func(f Fault) bool { return c.isChanged(c.unshown(f.File)) }) ||
		slices.ContainsFunc(h.catalogs, func(s *catalogSource) bool { return c.anyChanged(s.files) }) ||
		slices.ContainsFunc(h.templates, func(t *templateSource) bool { return c.isChanged(t.file) || c.isChanged(t.ci) }) ||
		slices.ContainsFunc(h.publications, func(p *publication) bool { return c.isChanged(path.Join(p.path, ciFile)) }) ||
		slices.ContainsFunc(h.bundles, func(b *bundleSource) bool {
			parent, _ := split(b.dir)
			return c.touches(b) || c.isChanged(b.dir+"/"+releaseFile) || c.isChanged(parent+"/"+releaseFile)
		}))
}
