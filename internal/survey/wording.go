package survey

import (
	"cmp"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/survey/internal/walk"
)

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
