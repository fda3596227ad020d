package olmv1

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/internal/order"
	"github.com/olmspec/olmspec/internal/variant"
)

// nominate picks the best of one catalog's candidates.
func (r *resolution) nominate(candidates []candidate) candidate {
	best := slices.MaxFunc(candidates, func(a, b candidate) int {
		order, _ := r.compare(a, b)
		return order
	})
	best = r.breakTie(best, candidates)
	for _, other := range candidates {
		if r.record != nil && other.Bundle != best.Bundle {
			_, reason := r.compare(other, best)
			r.note(other.Offer, reason, best.Offer)
		}
	}
	return best
}

// compare is positive if a is the better one, and gives the reason why the other loses.
// Upstream: internal/operator-controller/catalogmetadata/compare/compare.go, ByDeprecationFunc.
// Upstream: internal/operator-controller/catalogmetadata/compare/compare.go, ByVersionAndRelease.
func (r *resolution) compare(a, b candidate) (int, Reason) {
	if r.Installed != nil && r.Variants.Has(variant.KeepInstalledVersion) {
		if sign := order.TrueLast(a.Bundle.Name == r.Installed.Name, b.Bundle.Name == r.Installed.Name); sign != 0 {
			return sign, InstalledIsKept
		}
	}
	if sign := order.TrueLast(b.deprecated, a.deprecated); sign != 0 {
		return sign, Deprecated
	}
	order := a.version.compare(b.version)
	switch {
	case order == 0:
		return 0, SameVersion
	case a.version.err != nil || b.version.err != nil:
		return order, InvalidVersion
	default:
		return order, LowerVersion
	}
}

// breakTie leaves equal bundles to chance: upstream takes the one whose file happens to be loaded first.
func (r *resolution) breakTie(best candidate, candidates []candidate) candidate {
	var names []string
	for _, other := range candidates {
		if order, _ := r.compare(other, best); order == 0 {
			names = append(names, other.Bundle.Name)
		}
	}
	if len(names) == 1 {
		return best
	}
	name := names[r.Chooser.ChooseOnce(fmt.Sprintf("the first of the bundles at %s in catalog %q", best.Bundle.Version, best.Catalog), names)]
	return candidates[slices.IndexFunc(candidates, func(c candidate) bool { return c.Bundle.Name == name })]
}
