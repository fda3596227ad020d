package mirror

import (
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
	"github.com/olmspec/olmspec/internal/versions"
)

// written is the range that the configuration has for a channel, and whether it asks for the channel at all.
func (c *checker) written(at place) (imageset.Range, bool) {
	asked, hasPackage := c.mirrorOf(at.catalog).Package(at.pkg)
	if bounds, ok := asked.Channel(at.channel); ok && hasPackage {
		return bounds, true
	}
	return imageset.Range{}, false
}

// entries is what a range keeps of a channel. One that is refused keeps nothing.
func (c *checker) entries(at place, bounds imageset.Range) []catalogs.Entry {
	entries, _ := c.mirrorOf(at.catalog).Entries(c.fullOf(at), c.fullOf(at).Channel(at.channel), bounds)
	return entries
}

// boundsOf gives each version of a channel as a minVersion, and as a maxVersion, from the lowest up.
func (c *checker) boundsOf(at place) (lower, upper []string) {
	for _, bundle := range bundlesOf(c.fullOf(at), c.fullOf(at).Channel(at.channel).Entries) {
		version, _, _ := strings.Cut(bundle.Version, "+")
		upper = append(upper, version)
	}
	slices.SortFunc(upper, versions.Compare)
	isPrerelease := func(version string) bool { return strings.Contains(version, "-") }
	for i, version := range upper {
		// A range holds no pre-release unless it names one.
		if !isPrerelease(version) && slices.ContainsFunc(upper[i:], isPrerelease) {
			version += "-0"
		}
		lower = append(lower, version)
	}
	return lower, upper
}

// widestRange keeps a whole channel, or if capped all of it up to the maxVersion that is written.
func (c *checker) widestRange(at place, capped bool) imageset.Range {
	lower, _ := c.boundsOf(at)
	if c.mirrorOf(at.catalog).Full || len(lower) == 0 {
		return imageset.Range{}
	}
	written, _ := c.written(at)
	if within := (imageset.Range{Min: lower[0], Max: written.Max}); capped && written.Max != "" && len(c.entries(at, within)) > 0 {
		return within
	}
	return imageset.Range{Min: lower[0]}
}

// narrower keeps those ranges that hold less than a change does, and sorts them from the widest. Each still holds all
// that the configuration did, and without a maxVersion the channel's head.
func (c *checker) narrower(than change, candidates []imageset.Range, orEqual bool) []imageset.Range {
	at := than.place()
	needed := keptOf(c.mirrorOf(at.catalog), c.fullOf(at), c.fullOf(at).Channel(at.channel))
	head, most, sizes := c.entries(at, imageset.Range{}), len(c.entries(at, than.Range)), map[imageset.Range]int{}
	candidates = slices.DeleteFunc(candidates, func(r imageset.Range) bool {
		kept := c.entries(at, r)
		sizes[r] = len(kept)
		return r == than.Range || len(kept) == 0 || len(kept) > most || len(kept) == most && !orEqual ||
			len(lacking(needed, kept)) > 0 || r.Max == "" && len(lacking(head, kept)) > 0
	})
	slices.SortStableFunc(candidates, func(a, b imageset.Range) int { return sizes[b] - sizes[a] })
	return candidates
}

func lacking(entries, in []catalogs.Entry) []catalogs.Entry {
	has := make(map[string]bool, len(in))
	for _, entry := range in {
		has[entry.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e catalogs.Entry) bool { return has[e.Name] })
}

// isNewer prefers a release to a pre-release. The other may be nil.
func isNewer(bundle, other *catalogs.Bundle) bool {
	if other == nil {
		return true
	} else if early, otherEarly := strings.Contains(bundle.Version, "-"), strings.Contains(other.Version, "-"); early != otherEarly {
		return otherEarly
	}
	return versions.Compare(bundle.Version, other.Version) >= 0
}
