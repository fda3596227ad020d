package repository

import (
	"cmp"
	"context"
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
	return c.isChangedBelow(path.Join(b.dir, "manifests")) || c.isChangedBelow(path.Join(b.dir, "metadata")) || b.csv != "" && c.anyChanged(b.files)
}

func (c *common) isChangedBelow(dir string) bool {
	i, _ := slices.BinarySearch(c.changed, dir+"/")
	return i < len(c.changed) && strings.HasPrefix(c.changed[i], dir+"/")
}

// addChangedDependencies has the catalogs of dependencies that lie where the walk does not go, as in vendor.
func (r *Repository) addChangedDependencies(ctx context.Context) error {
	if len(r.Dependencies) == 0 {
		return nil
	}
	touched, err := r.clone.Touched(ctx, r.base.commit)
	touched = slices.DeleteFunc(touched, func(file string) bool { return r.files.Has(file) || !r.isDependency(file) })
	r.changed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(r.changed, touched))))
	return err
}

// ChangesPassedOver lists what the change touches, but no package has.
func (r *Repository) ChangesPassedOver() []PassedOver {
	return slices.DeleteFunc(r.PassedOver(), func(p PassedOver) bool {
		return !r.isChanged(r.unshown(p.Path)) && !r.isChangedBelow(r.unshown(p.Path))
	})
}

// Changed lists the packages that have a changed file, here or in the base, or that another file, such as an
// .indexignore, takes out of a catalog or brings into one.
func (r *Repository) Changed() (packages []string) {
	if r.base == nil {
		return nil
	}
	for _, revision := range []*Repository{r, r.base} {
		for name, h := range revision.held {
			if r.hasChange(h) || !slices.Equal(r.held[name].paths(), r.base.held[name].paths()) {
				packages = append(packages, name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(packages)))
}

// paths are those of the publications. The holdings may be nil.
func (h *holdings) paths() (paths []string) {
	for _, p := range cmp.Or(h, new(holdings)).publications {
		paths = append(paths, p.path)
	}
	return paths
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
