package conformance

import (
	"github.com/go-air/gini"
	"github.com/go-air/gini/z"

	"github.com/olmspec/olmspec/resolver/olmv0"
)

// conflict reports whether the constraints, read only by what they say, leave no solution with the given entries in it.
func conflict(constraints []olmv0.Constraint, selected ...olmv0.Ref) bool {
	solver, lits := gini.New(), map[string]z.Lit{}
	named := func(name string) z.Lit {
		if lits[name] == z.LitNull {
			lits[name] = solver.Lit()
		}
		return lits[name]
	}
	clause := func(lits ...z.Lit) {
		for _, lit := range append(lits, z.LitNull) {
			solver.Add(lit)
		}
	}
	for _, ref := range selected {
		clause(named(ref.String()))
	}
	for _, c := range constraints {
		subscription, bundle := named("subscription "+c.Subscription), named(c.Bundle.String())
		var entries []z.Lit
		for _, ref := range c.Entries {
			entries = append(entries, named(ref.String()))
		}
		switch c.Kind {
		case olmv0.SubscriptionExists:
			clause(subscription)
		case olmv0.SubscriptionRequires, olmv0.CatalogEmpty, olmv0.PackageMissing, olmv0.ChannelMissing, olmv0.StartingCSVMissing:
			clause(append(entries, subscription.Not())...)
		case olmv0.OrphanStays, olmv0.ChosenFirst:
			clause(bundle)
		case olmv0.BundleRequires, olmv0.BundleDeprecated:
			clause(append(entries, bundle.Not())...)
		case olmv0.ReplacesInstalled:
			clause(bundle.Not(), entries[0].Not())
		case olmv0.OnePerPackage, olmv0.OnePerAPI:
			for i, a := range entries {
				for _, b := range entries[:i] {
					clause(a.Not(), b.Not())
				}
			}
		}
	}
	return solver.Solve() != 1
}
