package world

import (
	"fmt"

	"github.com/olmspec/olmspec/catalogs"
)

// Capped describes a namespace in which many operators depend on the package "base", and a few cap its version.
// Every package has the versions 1.0.0, 1.1.0 and so on, and a Subscription unless a field says otherwise.
type Capped struct {
	// Cappers require a base below 1.1.0. Each version of a follower requires a base that is at least as new.
	// Any base suits the Tolerant, and Bystanders require nothing.
	Cappers, Followers, Tolerant, Bystanders int
	// Versions is how many each package has.
	Versions int
	// CapFrom and CapUntil are the first minor version of a capper that has the cap, and the first that is rid of it.
	CapFrom, CapUntil int
	// SkipRanges lead from each version to all later ones.
	SkipRanges bool
	// OrphanBase leaves base without a Subscription.
	OrphanBase bool
	// Fresh says that nothing is installed. Otherwise every package is, at 1.0.0.
	Fresh bool
}

// OneCap has one capper that never lets go, and followers up to the given number of dependents.
func OneCap(dependents int) Capped {
	return Capped{Cappers: 1, Followers: dependents - 1, Versions: 3, CapUntil: 3}
}

// GenerateCapped makes the seed's neighbour of OneCap, with up to the given number of followers.
func GenerateCapped(seed, mostFollowers int) Capped {
	d := newDice(seed)
	return Capped{
		Cappers: pick(d, 1, 1, 1, 2), Followers: 1 + d.IntN(mostFollowers), Tolerant: pick(d, 0, 0, 1, 3), Bystanders: pick(d, 0, 0, 1, 3),
		Versions: pick(d, 2, 3, 3, 4), CapFrom: pick(d, 0, 0, 0, 1), CapUntil: pick(d, 4, 4, 2, 1),
		SkipRanges: d.oneIn(4), OrphanBase: d.oneIn(8), Fresh: d.oneIn(8),
	}
}

// World builds the namespace.
func (c Capped) World() World {
	w := World{Catalogs: []Catalog{{Name: "main"}}}
	nothing := func(int) string { return "" }
	c.add(&w, "base", nothing)
	if c.OrphanBase {
		w.Subscriptions = nil
	}
	addEach := func(count int, name string, requires func(minor int) string) {
		for i := range count {
			c.add(&w, fmt.Sprint(name, i), requires)
		}
	}
	addEach(c.Cappers, "capper", func(minor int) string {
		if minor < c.CapFrom || minor >= c.CapUntil {
			return "base"
		}
		return "base <1.1.0"
	})
	addEach(c.Followers, "follower", func(minor int) string { return "base >=" + minorVersion(minor) })
	addEach(c.Tolerant, "tolerant", func(int) string { return "base" })
	addEach(c.Bystanders, "bystander", nothing)
	return w
}

func (c Capped) add(w *World, pkg string, requires func(minor int) string) {
	rows := make([]catalogs.Row, c.Versions)
	for minor := range rows {
		rows[minor] = catalogs.Row{Package: pkg, Version: minorVersion(minor), Requires: requires(minor)}
		if minor > 0 {
			rows[minor].Replaces = minorVersion(minor - 1)
		}
		if c.SkipRanges {
			rows[minor].SkipRange = "<" + minorVersion(minor)
		}
	}
	subscription := Subscription{Name: pkg, Package: pkg, Catalog: "main", Channel: "stable"}
	if !c.Fresh {
		subscription.InstalledVersion = rows[0].Version
		w.CSVs = append(w.CSVs, CSV{Package: pkg, Version: rows[0].Version, Source: Catalog{Rows: rows[:1]}})
	}
	w.Catalogs[0].Rows, w.Subscriptions = append(w.Catalogs[0].Rows, rows...), append(w.Subscriptions, subscription)
}

func minorVersion(minor int) string { return fmt.Sprintf("1.%d.0", minor) }
