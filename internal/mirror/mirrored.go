package mirror

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
	"github.com/olmspec/olmspec/internal/versions"
)

// asMirrored is the mirror as it was given: what oc-mirror made where that is known, and otherwise what it would make.
// A fault that needs no bundle to mend is a finding, but is played as mended, so that one run shows what lies behind it.
func (c *checker) asMirrored() *trial {
	t := c.filter(nil)
	for _, repair := range slices.CompactFunc(slices.Clone(t.repairs), func(a, b change) bool { return a.place() == b.place() }) {
		full := c.fullOf(repair.place())
		t.broken = append(t.broken, c.faultFinding(repair.catalog, full, c.filterPackage(repair.catalog, c.mirrorOf(repair.catalog), full)))
	}
	for i, catalog := range c.Catalogs {
		if catalog.Mirrored == nil {
			continue
		}
		t.broken = slices.DeleteFunc(t.broken, func(f Finding) bool { return f.at.catalog == i })
		t.contents[i] = new(catalogs.Catalog).WithPackages(catalog.Mirrored.Content.Packages()...)
		for name, fault := range catalog.Mirrored.Content.Faults() {
			t.broken = append(t.broken, c.newFinding(Unservable, place{catalog: i, pkg: name}, refusedByOpm(fault)))
			t.contents[i] = t.contents[i].Without(name)
		}
		t.broken = append(t.broken, c.absent(i, t)...)
	}
	return t
}

// absent finds the packages and channels that the configuration names, and that oc-mirror's catalog lacks.
func (c *checker) absent(catalog int, t *trial) (findings []Finding) {
	const why = "The configuration names it, and the mirrored catalog lacks it."
	for _, asked := range c.mirrorOf(catalog).Packages {
		kept := t.contents[catalog].Package(asked.Name)
		if at := (place{catalog: catalog, pkg: asked.Name}); kept == nil && !t.leftOut(at) {
			findings = append(findings, c.newFinding(Missing, at, why))
		}
		for _, channel := range asked.Channels {
			if kept != nil && kept.Channel(channel.Name) == nil {
				findings = append(findings, c.newFinding(Missing, place{catalog, asked.Name, channel.Name}, why))
			}
		}
	}
	return findings
}

func refusedByOpm(fault error) string {
	return fmt.Sprintf("opm would refuse the whole mirrored catalog: %v.", fault)
}

// packagesLike is the configuration that comes nearest to a mirrored catalog.
func packagesLike(mirrored, full *catalogs.Catalog) (packages []imageset.Package) {
	for _, p := range mirrored.Packages() {
		asked := imageset.Package{Name: p.Name, DefaultChannel: p.DefaultChannel}
		for _, channel := range p.Channels {
			bundles := bundlesOf(p, channel.Entries)
			if len(bundles) == 0 {
				continue
			}
			slices.SortFunc(bundles, func(a, b *catalogs.Bundle) int { return versions.Compare(a.Version, b.Version) })
			bounds := imageset.Range{Min: bundles[0].Version, Max: bundles[len(bundles)-1].Version}
			if whole := cmp.Or(full.Package(p.Name), p).Channel(channel.Name); whole != nil && slices.Contains(whole.Heads(), bundles[len(bundles)-1].Name) {
				bounds.Max = ""
			}
			asked.Channels = append(asked.Channels, imageset.Channel{Name: channel.Name, Range: bounds})
		}
		packages = append(packages, asked)
	}
	return packages
}
