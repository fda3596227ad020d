package repository

import (
	"cmp"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/usertext"
)

// Package is all that a repository holds of one package.
type Package struct {
	Name string
	// Worlds are in order of platform. A catalog that cannot be read has none.
	Worlds []*World
	// Faults kept a part from being read, or would keep opm from it. Those of a channel's graph are each Catalog's own.
	Faults   []Fault
	Warnings []Fault
	// Notes say what was assumed, or could not be checked.
	Notes usertext.Notes
	// Unrendered has the platforms on which a template cannot be rendered offline, and so has no world.
	Unrendered []platform.Platform
}

// Edition tells the worlds of one catalog on one platform apart.
type Edition int

const (
	// Written is the catalog as its sources give it.
	Written Edition = iota
	// Rendered is the rendered catalog, where that differs from what its template gives.
	Rendered
	// Next is Written with the bundle folders that are newer than all it has.
	Next
)

// World is a package's catalog on one platform. Two with the same content have the same *catalogs.Package.
type World struct {
	// Platform is the zero value if none is named.
	Platform platform.Platform
	// Name is empty unless the package has several catalogs on one platform. It is then this one's path.
	Name    string
	Edition Edition
	// Source is the file or folder that a person edits.
	Source string
	// Catalog has the package, and all that it requires, as far as that is to be had.
	Catalog *catalogs.Catalog
	// Released is what may be installed: Catalog with the bundles that no channel leads to any longer, and without those
	// that are still in the making.
	Released *catalogs.Catalog
	// Previous is a lone bundle's catalog as its tags give it, and otherwise nil.
	Previous *catalogs.Catalog
	// Before is the same catalog on the platform before, or nil.
	Before *World

	// line is the same for one catalog on all platforms.
	line string
	// isRendered says that this is what a rendered catalog holds, and so what is shipped.
	isRendered bool
	*writing
	// dependencies keeps their shelves in use.
	dependencies []*Package
}

func (w *World) own() *catalogs.Package { return w.Catalog.Package(w.loader.Name) }

// bundles are the package's in any of the three catalogs, some more than once.
func (w *World) bundles() (all []*catalogs.Bundle) {
	for _, catalog := range slices.Compact([]*catalogs.Catalog{w.Catalog, w.Released, cmp.Or(w.Previous, w.Released)}) {
		if own := catalog.Package(w.loader.Name); own != nil {
			all = append(all, own.Bundles...)
		}
	}
	return all
}

// Tag names the git tag from which a bundle was read, and is empty for any other.
func (w *World) Tag(bundle string) string { return cmp.Or(w.folders[bundle], new(folder)).tag }

// Guessed reports whether only a bundle's name and version are known, and not what it provides or requires.
func (w *World) Guessed(bundle string) bool { return w.guessed[bundle] }

// Counterpart finds the world to compare with one of another revision, or returns nil.
func (p *Package) Counterpart(other *World) *World { return p.Like(other, other.Platform) }

// Like finds the same catalog on a platform, or else the only one there; in the same edition, or else as written.
// What is shipped is compared with what was shipped, or else rendering a stale template anew would change nothing.
func (p *Package) Like(other *World, on platform.Platform) *World {
	there := slices.DeleteFunc(slices.Clone(p.Worlds), func(w *World) bool { return w.Platform != on })
	several := slices.ContainsFunc(there, func(w *World) bool { return w.line != there[0].line })
	return firstOf(best(there, func(w *World) int {
		switch {
		case several && w.line != other.line:
			return -1
		case w.isRendered && other.isRendered:
			return 3
		case w.Edition == other.Edition:
			return 2
		case w.Edition == Written:
			return 1
		}
		return 0
	}))
}

// link orders the worlds, names them, and gives each the one before it.
func (p *Package) link() {
	slices.SortStableFunc(p.Worlds, func(a, b *World) int { return platform.Compare(a.Platform, b.Platform) })
	for i, w := range p.Worlds {
		if slices.ContainsFunc(p.Worlds, func(other *World) bool { return other.Platform == w.Platform && other.line != w.line }) {
			w.Name = w.loader.shown(w.line)
		}
		for _, lower := range slices.Backward(p.Worlds[:i]) {
			if _, err := lower.Platform.Route(w.Platform); err == nil && lower.Platform.Named() && w.Platform.Named() {
				w.Before = p.Like(w, lower.Platform)
				break
			}
		}
	}
}
