package repository

import (
	"bytes"
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
)

// Dependents lists the other packages that require one of the given ones, or a kind that it provides here or in the base.
func (r *Repository) Dependents(ctx context.Context, packages []string) (dependents []string) {
	var offered offer
	for _, name := range packages {
		r.shelves.keep(r.shelves.of(name))
		offered.packages = append(offered.packages, name)
		for _, revision := range []*Repository{r, r.base} {
			if revision == nil {
				continue
			}
			for _, w := range revision.own(ctx, name).Worlds {
				for _, a := range provided(w.own().Bundles).apis {
					offered.add(&requirement{api: a})
				}
			}
		}
	}
	mayRequire := func(text []byte) bool {
		byName := bytes.Contains(text, []byte("packageName")) || bytes.Contains(text, []byte("olm.constraint"))
		return (bytes.Contains(text, []byte("required")) || bytes.Contains(text, []byte("olm."))) && offered.isMentioned(text) ||
			byName && slices.ContainsFunc(packages, func(name string) bool { return bytes.Contains(text, []byte(name)) })
	}
	r.search(ctx, mayRequire, func(pkg string, bundles []*catalogs.Bundle) bool {
		if !slices.Contains(packages, pkg) && required(bundles).meets(offered) {
			dependents = append(dependents, pkg)
		}
		return slices.Contains(packages, pkg) || slices.Contains(dependents, pkg)
	})
	return dependents
}

// isMentioned reports whether a text has the group and the name of one of the kinds.
func (o offer) isMentioned(text []byte) bool {
	has := map[string]bool{}
	return slices.ContainsFunc(o.apis, func(a api) bool {
		if _, known := has[a.Group]; !known {
			has[a.Group] = bytes.Contains(text, []byte(a.Group))
		}
		return has[a.Group] && bytes.Contains(text, []byte(a.Kind))
	})
}

// search hands to visit the bundles whose text passes a test, and so parses few. Once visit returns true, it goes on to the next package.
func (r *Repository) search(ctx context.Context, test func([]byte) bool, visit func(pkg string, bundles []*catalogs.Bundle) (done bool)) {
	var text bytes.Buffer
	passes := func(f snapshot.File) bool {
		return ctx.Err() == nil && r.files.ReadInto(&text, f.Name) == nil && test(text.Bytes())
	}
	for _, pkg := range r.Packages() {
		for bundles := range r.samples(pkg, passes) {
			if visit(pkg, bundles) {
				break
			}
		}
	}
}

// samples yields those of a package's bundles that are worth a search, and have a file that passes. In a large repository
// those of an unchanged package are its first and its last folder.
func (r *Repository) samples(pkg string, passes func(snapshot.File) bool) iter.Seq[[]*catalogs.Bundle] {
	h, shelf := r.held[pkg], r.shelves.of(pkg)
	folders, sources := h.bundles, h.catalogs
	if r.large && len(folders) > 0 && !r.hasChange(h) {
		folders, sources = slices.DeleteFunc(slices.Clone(folders), func(b *bundleSource) bool { return !b.isEnd }), nil
	}
	return func(yield func([]*catalogs.Bundle) bool) {
		for _, source := range slices.Backward(folders) {
			if slices.ContainsFunc(source.statements(), passes) {
				if read, err := r.readFolder(shelf, pkg, source); err == nil && !yield([]*catalogs.Bundle{read.folder.Bundle}) {
					return
				}
			}
		}
		for _, source := range slices.Backward(sources) {
			if slices.ContainsFunc(source.files, passes) {
				if catalog, err := r.readCatalog(shelf, source); err == nil && catalog.Package(pkg) != nil && !yield(catalog.Package(pkg).Bundles) {
					return
				}
			}
		}
	}
}

// statements are the files in which a bundle says what it provides and requires: its metadata, and its CSV if the name tells that.
func (b *bundleSource) statements() []snapshot.File {
	isCSV := func(f snapshot.File) bool {
		name := strings.ToLower(path.Base(f.Name))
		return strings.Contains(name, "clusterserviceversion") || strings.Contains(name, ".csv.")
	}
	if !slices.ContainsFunc(b.files, isCSV) {
		return b.files
	}
	return slices.DeleteFunc(slices.Clone(b.files), func(f snapshot.File) bool { return !isCSV(f) && !within(f.Name, path.Join(b.dir, "metadata")) })
}
