package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/audit/internal/walk"
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/english"
)

// longestList is how many items a line for people names. The JSON has them all.
const longestList = 8

// abridged keeps both ends of a long list.
func abridged(items []string) []string {
	if len(items) <= longestList {
		return items
	}
	const kept = longestList/2 - 1
	return slices.Concat(items[:kept], []string{fmt.Sprintf("(%d more)", len(items)-2*kept)}, items[len(items)-kept:])
}

func listed(items []string) string { return english.And(abridged(items)) }

func byVersion(bundles []*catalogs.Bundle) []*catalogs.Bundle {
	return slices.SortedFunc(slices.Values(bundles), func(a, b *catalogs.Bundle) int {
		return cmp.Or(walk.Compare(a, b), cmp.Compare(a.Name, b.Name))
	})
}

func versionsOf(bundles []*catalogs.Bundle) []string {
	versions := make([]string, len(bundles))
	for i, bundle := range bundles {
		versions[i] = bundle.Version
	}
	return versions
}

func namesOf(bundles []*catalogs.Bundle) []string {
	names := make([]string, len(bundles))
	for i, bundle := range bundles {
		names[i] = bundle.Name
	}
	return names
}
