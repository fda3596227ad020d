package world

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
)

var (
	packageNames = []string{"ant", "bee", "cow", "doe"}
	someVersions = []string{"0.9.0", "1.0.0", "1.1.0-rc.1", "1.1.0", "2.0.0-rc.1", "2.0.0", "3.0.0+b1"}
)

// dice make the random choices of one world.
type dice struct{ *rand.Rand }

func newDice(seed int) dice { return dice{rand.New(rand.NewPCG(uint64(seed), 0))} }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

func pick[T any](d dice, items ...T) T { return items[d.IntN(len(items))] }

// Generate makes the seed's world. It has few names, so that its parts often meet.
func Generate(seed int) World {
	d := newDice(seed)
	var w World
	for i, name := range []string{"main", "extra", "other"} {
		if i == 0 || d.oneIn(2*i) {
			w.Catalogs = append(w.Catalogs, d.catalog(name, i == 0))
		}
	}
	for _, pkg := range packageNames {
		if d.oneIn(2) || len(w.Subscriptions) == 0 && pkg == packageNames[len(packageNames)-1] {
			d.subscribe(&w, pkg, pkg)
		} else if d.oneIn(8) {
			d.install(&w, pkg)
		}
	}
	if d.oneIn(32) {
		d.subscribe(&w, "second", pick(d, packageNames...))
	}
	if len(w.CSVs) > 0 && d.oneIn(16) {
		d.beginUpgrade(&w)
	}
	if d.oneIn(16) {
		w.Subscriptions[d.IntN(len(w.Subscriptions))].PlannedVersion = pick(d, someVersions...)
	}
	return w
}

func (d dice) catalog(name string, complete bool) Catalog {
	c := Catalog{Name: name, Local: d.oneIn(4), Priority: pick(d, 0, 0, 10, -10), Unreachable: d.oneIn(256)}
	for _, pkg := range packageNames {
		if complete || d.oneIn(2) || len(c.Rows) == 0 && pkg == packageNames[len(packageNames)-1] {
			d.addPackage(&c, pkg)
		}
	}
	return c
}

func (d dice) addPackage(c *Catalog, pkg string) {
	bundles := map[string]catalogs.Row{}
	channels := []string{"stable"}
	if d.oneIn(2) {
		channels = append(channels, pick(d, "beta", "tech"))
	}
	if d.oneIn(256) {
		channels = append(channels, "release/1")
	}
	if d.oneIn(4) {
		slices.Reverse(channels) // The first is the default.
	}
	for _, channel := range channels {
		var chain []string
		for _, version := range someVersions {
			if d.IntN(8) > 4 {
				chain = append(chain, version)
			}
		}
		if len(chain) == 0 {
			chain = []string{pick(d, someVersions...)}
		}
		if d.oneIn(16) {
			slices.Reverse(chain)
		}
		for i, version := range chain {
			if _, known := bundles[version]; !known {
				bundles[version] = d.bundle(c, pkg, version)
			}
			row := bundles[version]
			row.Channel = channel
			d.addEdges(&row, chain, i)
			c.Rows = append(c.Rows, row)
		}
	}
}

func (d dice) addEdges(row *catalogs.Row, chain []string, i int) {
	switch {
	case d.oneIn(512): // Makes a cycle, or a second head.
		row.Replaces = pick(d, chain...)
	case i == 0 && d.oneIn(4):
		if outside := pick(d, someVersions...); !slices.Contains(chain, outside) {
			row.Replaces = outside
		}
	case i == 0:
	case !d.oneIn(8):
		row.Replaces = chain[i-1]
	default:
		row.Skips = chain[i-1]
		if i > 1 {
			row.Replaces = pick(d, chain[i-2], chain[i-1], "")
		}
	}
	if d.oneIn(4) {
		row.SkipRange = pick(d, "<"+row.Version, "<"+row.Version, ">=1.0.0 <2.0.0", "1.x || 0.9.0", ">=0.0.0")
	}
}

// bundle describes a bundle in a row, and adds its further properties to the catalog.
func (d dice) bundle(c *Catalog, pkg, version string) catalogs.Row {
	var provides, requires []string
	if d.IntN(4) > 0 {
		provides = append(provides, ownAPI(pkg))
	}
	if d.oneIn(8) {
		provides = append(provides, pick(d, sharedAPIs...))
	}
	for len(requires) < 3 && d.IntN(8) > 4 {
		requires = append(requires, d.requirement(pkg))
	}
	for _, p := range d.properties(pkg) {
		p.Package, p.Version = pkg, version
		c.Properties = append(c.Properties, p)
	}
	return catalogs.Row{Package: pkg, Version: version, Provides: strings.Join(provides, "; "), Requires: strings.Join(requires, "; ")}
}

func (d dice) subscribe(w *World, name, pkg string) {
	c := w.Catalogs[0]
	if other := pick(d, w.Catalogs...); len(other.rowsOf(pkg)) > 0 {
		c = other
	}
	row := pick(d, c.rowsOf(pkg)...)
	s := Subscription{Name: name, Package: pkg, Catalog: c.Name, Channel: row.Channel}
	if d.oneIn(8) {
		s.Channel = ""
	}
	if d.oneIn(16) {
		s.StartingVersion = row.Version
	}
	if d.oneIn(32) {
		*pick(d, &s.Catalog, &s.Channel, &s.Package, &s.StartingVersion) = "missing"
	} else if d.oneIn(64) {
		s.Catalog = ""
	}
	if s.Package == pkg && d.oneIn(2) {
		s.InstalledVersion = row.Version
		if !d.oneIn(32) {
			s.InstalledVersion = d.install(w, pkg)
		}
	}
	w.Subscriptions = append(w.Subscriptions, s)
}

// install adds a CSV unless the package has one, and returns its version. It is mostly a bundle of some catalog.
func (d dice) install(w *World, pkg string) string {
	if at := slices.IndexFunc(w.CSVs, func(c CSV) bool { return c.Package == pkg }); at >= 0 {
		return w.CSVs[at].Version
	}
	csv := d.csv(pkg, pick(d, someVersions[:4]...))
	if c := pick(d, w.Catalogs...); len(c.rowsOf(pkg)) > 0 && !d.oneIn(4) {
		row := pick(d, c.rowsOf(pkg)...)
		csv.Version = row.Version
		csv.Source.Rows = []catalogs.Row{{Package: pkg, Version: row.Version, Provides: row.Provides, Requires: row.Requires}}
		csv.Source.Properties = slices.DeleteFunc(slices.Clone(c.Properties), func(p Property) bool {
			return p.Package != pkg || p.Version != row.Version
		})
	}
	w.CSVs = append(w.CSVs, csv)
	return csv.Version
}

func (d dice) csv(pkg, version string) CSV {
	csv := CSV{Package: pkg, Version: version, Unannotated: d.oneIn(8), Phase: v1alpha1.CSVPhaseSucceeded}
	csv.Source.Rows = []catalogs.Row{d.bundle(&csv.Source, pkg, version)}
	return csv
}

// beginUpgrade gives a CSV a predecessor that is still there.
func (d dice) beginUpgrade(w *World) {
	newer := &w.CSVs[d.IntN(len(w.CSVs))]
	older := d.csv(newer.Package, "0.1.0")
	older.Phase = pick(d, v1alpha1.CSVPhaseReplacing, v1alpha1.CSVPhaseReplacing, v1alpha1.CSVPhaseReplacing, v1alpha1.CSVPhaseSucceeded)
	newer.Phase, newer.ReplacesVersion = pick(d, v1alpha1.CSVPhaseFailed, v1alpha1.CSVPhasePending), older.Version
	w.CSVs, w.FailForward = append(w.CSVs, older), d.oneIn(2)
}

func (c Catalog) rowsOf(pkg string) []catalogs.Row {
	return slices.DeleteFunc(slices.Clone(c.Rows), func(r catalogs.Row) bool { return r.Package != pkg })
}
