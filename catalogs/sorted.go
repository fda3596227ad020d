package catalogs

import (
	"slices"
	"strings"
)

func packageName(p *Package) string { return p.Name }
func channelName(c *Channel) string { return c.Name }
func bundleName(b *Bundle) string   { return b.Name }

func positionOf[T any](sorted []*T, name string, nameOf func(*T) string) (int, bool) {
	return slices.BinarySearchFunc(sorted, name, func(item *T, name string) int {
		return strings.Compare(nameOf(item), name)
	})
}

func findByName[T any](sorted []*T, name string, nameOf func(*T) string) *T {
	i, found := positionOf(sorted, name, nameOf)
	if !found {
		return nil
	}
	return sorted[i]
}

// putByName inserts an item in order, or puts it in place of the one with its name.
func putByName[T any](sorted []*T, item *T, nameOf func(*T) string) []*T {
	i, found := positionOf(sorted, nameOf(item), nameOf)
	if !found {
		return slices.Insert(sorted, i, item)
	}
	sorted[i] = item
	return sorted
}

func namesOf[T any](items []*T, nameOf func(*T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = nameOf(item)
	}
	return names
}

// sortKeepingLast sorts in place, and keeps the last of several items with one name.
func sortKeepingLast[T any](items []*T, nameOf func(*T) string) []*T {
	slices.Reverse(items)
	slices.SortStableFunc(items, func(a, b *T) int { return strings.Compare(nameOf(a), nameOf(b)) })
	return slices.CompactFunc(items, func(a, b *T) bool { return nameOf(a) == nameOf(b) })
}
