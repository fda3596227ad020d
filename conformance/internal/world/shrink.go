package world

import (
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
)

// Shrink takes parts out of the world for as long as it still fails.
func (w World) Shrink(fails func(World) bool) World {
	for shrunk := true; shrunk; {
		shrunk = false
		for cut := 0; ; cut++ {
			smaller, exists := w.smaller(cut)
			if !exists {
				break
			}
			if _, err := smaller.Problem(); err == nil && fails(smaller) {
				w, shrunk = smaller, true
				cut--
			}
		}
	}
	return w
}

// smaller returns a copy with the nth of the possible cuts made.
func (w World) smaller(n int) (World, bool) {
	w.Catalogs, w.Subscriptions, w.CSVs = slices.Clone(w.Catalogs), slices.Clone(w.Subscriptions), slices.Clone(w.CSVs)
	cuts := w.cuts()
	if n < len(cuts) {
		cuts[n]()
	}
	return w, n < len(cuts)
}

// cuts lists edits that each make the world smaller, the larger ones first.
func (w *World) cuts() []func() {
	cuts := slices.Concat(removals(&w.Subscriptions), removals(&w.Catalogs), removals(&w.CSVs))
	for i := range w.Catalogs {
		cuts = append(cuts, w.Catalogs[i].cuts()...)
	}
	for i := range w.CSVs {
		cuts = append(cuts, w.CSVs[i].Source.detailCuts()...)
	}
	return cuts
}

func removals[T any](items *[]T) []func() {
	cuts := make([]func(), len(*items))
	for i := range cuts {
		cuts[i] = func() { *items = slices.Delete(*items, i, i+1) }
	}
	return cuts
}

func (c *Catalog) cuts() []func() {
	var cuts []func()
	for _, pkg := range packageNames {
		if len(c.rowsOf(pkg)) > 0 {
			cuts = append(cuts, func() { c.remove(func(r catalogs.Row) bool { return r.Package == pkg }) })
		}
	}
	for _, row := range c.Rows {
		cuts = append(cuts, func() { c.unlink(row) })
	}
	if c.Local || c.Priority != 0 {
		cuts = append(cuts, func() { c.Local, c.Priority = false, 0 })
	}
	return append(cuts, c.detailCuts()...)
}

// unlink removes an entry, and closes the gap in its chain.
func (c *Catalog) unlink(gone catalogs.Row) {
	c.remove(func(r catalogs.Row) bool { return r == gone })
	for i, r := range c.Rows {
		if r.Package == gone.Package && r.Channel == gone.Channel && r.Replaces == gone.Version {
			c.Rows[i].Replaces = gone.Replaces
		}
	}
}

func (c *Catalog) remove(doomed func(catalogs.Row) bool) {
	c.Rows = slices.DeleteFunc(c.Rows, doomed)
	c.Properties = slices.DeleteFunc(c.Properties, func(p Property) bool {
		return !slices.ContainsFunc(c.Rows, func(r catalogs.Row) bool { return r.Package == p.Package && r.Version == p.Version })
	})
}

// detailCuts each drop one property, edge, API or requirement. They edit copies of the catalog's lists.
func (c *Catalog) detailCuts() []func() {
	c.Rows, c.Properties = slices.Clone(c.Rows), slices.Clone(c.Properties)
	cuts := removals(&c.Properties)
	for i, row := range c.Rows {
		for _, edge := range []*string{&c.Rows[i].Skips, &c.Rows[i].SkipRange} {
			if *edge != "" {
				cuts = append(cuts, func() { *edge = "" })
			}
		}
		for _, item := range strings.Split(row.Provides+"; "+row.Requires, "; ") {
			if item != "" {
				cuts = append(cuts, func() { c.dropItem(row, item) })
			}
		}
	}
	return cuts
}

// dropItem edits all rows of a bundle, since they have to agree.
func (c *Catalog) dropItem(bundle catalogs.Row, item string) {
	without := func(cell string) string {
		return strings.Join(slices.DeleteFunc(strings.Split(cell, "; "), func(other string) bool { return other == item }), "; ")
	}
	for i, r := range c.Rows {
		if r.Package == bundle.Package && r.Version == bundle.Version {
			c.Rows[i].Provides, c.Rows[i].Requires = without(r.Provides), without(r.Requires)
		}
	}
}
