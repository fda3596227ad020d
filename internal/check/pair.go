package check

import (
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/repository"
)

// pair is a package's catalog for one platform, and the one to hold it against.
type pair struct {
	// now is nil where the change takes the package away, and base where it brings it.
	now, base *repository.World
	// like is the base, or for a new platform the base of the one before. What is wrong there is no news.
	like *repository.World
}

// world is the one that exists.
func (p pair) world() *repository.World {
	if p.now != nil {
		return p.now
	}
	return p.base
}

func pairsOf(now, base *repository.Package) []pair {
	var pairs []pair
	renamed := namesPlatforms(now, true) && namesPlatforms(base, false) || namesPlatforms(now, false) && namesPlatforms(base, true)
	for _, w := range now.Worlds {
		each := pair{now: w, base: base.Counterpart(w)}
		if renamed {
			// A catalog that names no platform serves them all, so it is the same one. The latest stands for several.
			each.base = base.Like(w, base.Worlds[len(base.Worlds)-1].Platform)
			each.like = each.base
		}
		for older := w; older != nil && each.like == nil; older = older.Before {
			each.like = base.Counterpart(older)
		}
		pairs = append(pairs, each)
	}
	for _, w := range base.Worlds {
		if renamed && w.Platform.Named() || slices.Contains(now.Unrendered, w.Platform) {
			continue
		}
		remains := func(p pair) bool {
			return p.base == w || p.now != nil && p.now.Platform == w.Platform && p.now.Name == w.Name
		}
		// A catalog that cannot be read is a fault, and not gone.
		isUnread := func(f repository.Fault) bool {
			return len(f.Platforms) == 0 || slices.Contains(f.Platforms, w.Platform)
		}
		if w.Edition == repository.Written && !slices.ContainsFunc(pairs, remains) && !slices.ContainsFunc(newFaults(now, base), isUnread) {
			pairs = append(pairs, pair{base: w, like: w})
		}
	}
	return pairs
}

// namesPlatforms reports whether a package has worlds, and all or none of them are on a named platform.
func namesPlatforms(p *repository.Package, named bool) bool {
	return len(p.Worlds) > 0 && all(p.Worlds, func(w *repository.World) bool { return w.Platform.Named() == named })
}

func newFaults(now, base *repository.Package) []repository.Fault {
	return slices.DeleteFunc(slices.Clone(now.Faults), func(f repository.Fault) bool { return isAmong(f, base.Faults) })
}

// isUnchanged says that nothing which the change did can reach the pair.
func (p pair) isUnchanged() bool {
	return p.now != nil && p.base != nil && sameWorld(p.now, p.base) && sameWorld(p.now.Before, p.base.Before)
}

func sameWorld(a, b *repository.World) bool {
	if a == nil || b == nil {
		return a == b
	}
	same := func(x, y *catalogs.Catalog) bool { return slices.Equal(x.Packages(), y.Packages()) }
	return a.Platform == b.Platform && same(a.Catalog, b.Catalog) && same(a.Released, b.Released)
}

// released is false of a bundle that is still being worked on: one that no tag has, where tags mark the releases.
func (p pair) released(pkg, bundle string) bool {
	if p.now.Previous == nil || p.now.Previous.Package(pkg) == nil {
		return true
	}
	return p.now.Previous.Package(pkg).Bundle(bundle) != nil
}
