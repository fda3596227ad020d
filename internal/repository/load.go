package repository

import (
	"cmp"
	"context"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
)

// Load reads one package and what it requires. An unknown package has no worlds. What is wrong in the repository's files
// is among the Faults. An error is from a catalog of dependencies, a clone that lacks the base's files, or the context.
//
// A work tree and its base share what they read, for as long as a Package of either is in use.
func (r *Repository) Load(ctx context.Context, name string) (*Package, error) {
	own := r.own(ctx, name)
	loaded := *own
	loaded.Worlds, loaded.Notes = nil, slices.Clone(own.Notes)
	closure := &closure{Repository: r, ctx: ctx, into: &loaded}
	for _, w := range own.Worlds {
		complete, err := closure.complete(*w)
		if err != nil {
			return nil, err
		}
		loaded.Worlds = append(loaded.Worlds, complete)
	}
	loaded.link()
	if len(r.Platforms) > 0 {
		unasked := func(p platform.Platform) bool { return !slices.Contains(r.Platforms, p) }
		elsewhere := func(f Fault) bool {
			return len(f.Platforms) > 0 && len(slices.DeleteFunc(slices.Clone(f.Platforms), unasked)) == 0
		}
		loaded.Worlds = slices.DeleteFunc(loaded.Worlds, func(w *World) bool { return unasked(w.Platform) })
		loaded.Faults, loaded.Warnings = slices.DeleteFunc(slices.Clone(own.Faults), elsewhere), slices.DeleteFunc(slices.Clone(own.Warnings), elsewhere)
	}
	return &loaded, cmp.Or(ctx.Err(), lacking(own.Faults))
}

// loader reads one package, without its dependencies.
type loader struct {
	*Repository
	*Package
	ctx   context.Context
	shelf *shelf
	held  *holdings
	// folders has one for each bundle's name, from the lowest version up. all is by source, and has namesakes too.
	folders []*folder
	all     map[*bundleSource]*folder
	// rendered is nil for a catalog that cannot be read.
	rendered map[*catalogSource]*catalogs.Package
	unpulled map[string]error
	// undescribed has the versions that only a template names.
	undescribed []string
}

// everywhere is the platform of a fault that holds on all.
var everywhere platform.Platform

func (r *Repository) own(ctx context.Context, name string) *Package {
	held, shelf := r.held[name], r.shelves.of(name)
	if held == nil {
		return &Package{Name: name}
	}
	return shelf.readings.Value(r, func() *Package {
		l := &loader{Repository: r, Package: &Package{Name: name}, ctx: ctx, shelf: shelf, held: held, unpulled: map[string]error{}}
		for _, fault := range held.faults {
			l.faultAt(fault.Place, fault.Err, everywhere)
		}
		l.readFolders()
		l.readCatalogs()
		for _, p := range held.publications {
			switch {
			case p.packageManifest != "":
				l.addPackageManifest(p)
			case p.bundles != nil:
				l.addFolders(p)
			default:
				l.addCatalog(p)
			}
		}
		l.addNext()
		l.noteGuesses()
		l.noteUnpulled()
		l.link()
		return l.Package
	})
}

// fault notes an error that knows its place.
func (l *loader) fault(err error, on platform.Platform) {
	found := faultOf(err, "")
	l.faultAt(found.Place, found.Err, on)
}

func (l *loader) faultAt(at Place, cause error, on platform.Platform) {
	l.Package.Faults = withFault(l.Package.Faults, Fault{Place: at, Package: l.Name, Err: cause}, on)
}

func (l *loader) warnAt(at Place, cause error, on platform.Platform) {
	l.Warnings = withFault(l.Warnings, Fault{Place: at, Package: l.Name, Err: cause}, on)
}

// remark takes what opm refuses for a fault, and what it passes over for a warning.
func (l *loader) remark(warnings []catalogs.Warning, on platform.Platform) {
	for _, warning := range warnings {
		if found := faultOf(warning.Err, ""); warning.Refused {
			l.faultAt(found.Place, found.Err, on)
		} else {
			l.warnAt(found.Place, found.Err, on)
		}
	}
}

// take returns the package of a catalog that was just read, or nil, and notes what reading found.
func (l *loader) take(catalog *catalogs.Catalog, err error, on platform.Platform) *catalogs.Package {
	if err != nil {
		l.fault(err, on)
		return nil
	}
	l.remark(catalog.Warnings(), on)
	for _, fault := range catalog.Only().EveryFault() {
		l.fault(fault, on)
	}
	return catalog.Package(l.Name)
}

// add makes a world of the package alone.
func (l *loader) add(p *publication, on platform.Platform, source string, own *catalogs.Package, written *writing) *World {
	alone := new(catalogs.Catalog).WithPackages(l.shelf.intern(own))
	w := &World{Platform: on, Source: l.shown(source), Catalog: alone, Released: alone, line: withoutPlatform(p.path), writing: written}
	l.Worlds = append(l.Worlds, w)
	return w
}

func (l *loader) readCatalogs() {
	l.rendered = map[*catalogSource]*catalogs.Package{}
	for _, p := range l.held.publications {
		if p.catalog != nil && l.ctx.Err() == nil {
			catalog, err := l.readCatalog(l.shelf, p.catalog)
			l.rendered[p.catalog] = l.take(catalog, err, p.platform)
		}
	}
}

func (r *Repository) readCatalog(shelf *shelf, source *catalogSource) (*catalogs.Catalog, error) {
	files, known := r.files.Only(source.files), &shelf.catalogs
	if slices.ContainsFunc(files.Files, func(f snapshot.File) bool { return len(r.sniffed[f].packages) > 1 }) {
		known = &r.shelves.shared
	}
	return known.Get(snapshot.Key(files.Files), func() (*catalogs.Catalog, error) { return catalogs.ReadFS(files, r.prefix) })
}
