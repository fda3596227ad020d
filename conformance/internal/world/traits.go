package world

import (
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
)

// Traits says, of everything that the generator can put in a world, whether this one has it.
func (w World) Traits() map[string]bool {
	catalog := func(has func(Catalog) bool) bool { return slices.ContainsFunc(w.Catalogs, has) }
	row := func(has func(catalogs.Row) bool) bool {
		return catalog(func(c Catalog) bool { return slices.ContainsFunc(c.Rows, has) })
	}
	property := func(propertyType, part string) bool {
		return catalog(func(c Catalog) bool {
			return slices.ContainsFunc(c.Properties, func(p Property) bool { return p.Type == propertyType && strings.Contains(p.Value, part) })
		})
	}
	subscription := func(has func(Subscription) bool) bool { return slices.ContainsFunc(w.Subscriptions, has) }
	csv := func(has func(CSV) bool) bool { return slices.ContainsFunc(w.CSVs, has) }
	return map[string]bool{
		"catalogs: several":             len(w.Catalogs) > 1,
		"catalogs: unequal priorities":  catalog(func(c Catalog) bool { return c.Priority != w.Catalogs[0].Priority }),
		"catalogs: local and global":    catalog(func(c Catalog) bool { return c.Local != w.Catalogs[0].Local }),
		"catalogs: unreachable":         catalog(func(c Catalog) bool { return c.Unreachable }),
		"edges: replaces":               row(func(r catalogs.Row) bool { return r.Replaces != "" }),
		"edges: skips":                  row(func(r catalogs.Row) bool { return r.Skips != "" }),
		"edges: skipRange":              row(func(r catalogs.Row) bool { return r.SkipRange != "" }),
		"bundles: pre-release":          row(func(r catalogs.Row) bool { return strings.Contains(r.Version, "-") }),
		"bundles: deprecated":           property("olm.deprecated", ""),
		"requires: API":                 row(func(r catalogs.Row) bool { return strings.Contains(r.Requires, "/") }),
		"requires: package":             row(func(r catalogs.Row) bool { return strings.ContainsAny(r.Requires, "<>") }),
		"requires: label":               property("olm.label.required", ""),
		"requires: all":                 property("olm.constraint", `"all":`),
		"requires: any":                 property("olm.constraint", `"any":`),
		"requires: not":                 property("olm.constraint", `"not":`),
		"requires: CEL":                 property("olm.constraint", `"cel":`),
		"subscriptions: several":        len(w.Subscriptions) > 1,
		"subscriptions: no channel":     subscription(func(s Subscription) bool { return s.Channel == "" }),
		"subscriptions: no catalog":     subscription(func(s Subscription) bool { return s.Catalog == "" }),
		"subscriptions: starting CSV":   subscription(func(s Subscription) bool { return s.StartingVersion != "" }),
		"subscriptions: a pending plan": subscription(func(s Subscription) bool { return s.PlannedVersion != "" }),
		"installed: subscribed":         csv(func(c CSV) bool { return len(w.ownersOf(c)) > 0 }),
		"installed: orphan":             csv(func(c CSV) bool { return len(w.ownersOf(c)) == 0 }),
		"installed: no annotation":      csv(func(c CSV) bool { return c.Unannotated }),
		"installed: being replaced":     csv(func(c CSV) bool { return c.ReplacesVersion != "" }),
		"installed: with fail-forward":  w.FailForward,
	}
}

func (w World) ownersOf(c CSV) []Subscription {
	return slices.DeleteFunc(slices.Clone(w.Subscriptions), func(s Subscription) bool {
		return s.Package != c.Package || s.InstalledVersion != c.Version
	})
}
