package survey

import (
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/survey/internal/walk"
	"github.com/olmspec/olmspec/internal/versions"
)

// graph is a channel for which to think of fixes. Each of its lists of candidates has the smallest first.
type graph struct {
	pkg     *catalogs.Package
	channel *catalogs.Channel
}

const (
	// mostTargets is how many entries are tried as the far end of a new edge.
	mostTargets = 4
	// mostSkips is how many versions are named one by one, before a range is the smaller edit.
	mostSkips = 2
)

// ascending lists the channel's bundles by version.
func (g graph) ascending() []*catalogs.Bundle { return byVersion(BundlesOf(g.pkg, g.channel.Name)) }

func (g graph) entry(name string) catalogs.Entry {
	return g.channel.Entries[slices.IndexFunc(g.channel.Entries, func(e catalogs.Entry) bool { return e.Name == name })]
}

func (g graph) isBelowHead(bundle *catalogs.Bundle) bool {
	return walk.Compare(bundle, g.pkg.Bundle(g.channel.Heads()[0])) < 0
}

func (g graph) edit(name string, field edge.Kind, change func(*catalogs.Entry)) edge.Edit {
	e := edge.Edit{Package: g.pkg.Name, Channel: g.channel.Name, Field: field, Old: g.entry(name), New: g.entry(name)}
	e.New.Skips = slices.Clone(e.New.Skips)
	change(&e.New)
	return e
}

// withEdgesFrom leads from the bundles to the head. If that upgrade fails, one to a nearer entry may not.
func (g graph) withEdgesFrom(stops []*catalogs.Bundle) [][]edge.Edit {
	if len(stops) == 0 {
		return nil
	}
	stops = slices.CompactFunc(byVersion(stops), func(a, b *catalogs.Bundle) bool { return a.Name == b.Name })
	head := g.pkg.Bundle(g.channel.Heads()[0])
	targets := append([]*catalogs.Bundle{head}, slices.DeleteFunc(g.ascending(), func(b *catalogs.Bundle) bool {
		return b == head || walk.Compare(b, stops[len(stops)-1]) <= 0
	})...)
	var candidates [][]edge.Edit
	for _, target := range targets[:min(len(targets), mostTargets)] {
		entry := g.entry(target.Name)
		if len(stops) == 1 && entry.Replaces == "" && entry.SkipRange == "" {
			candidates = append(candidates, []edge.Edit{g.edit(target.Name, edge.Replaces, func(e *catalogs.Entry) { e.Replaces = stops[0].Name })})
		}
		skips := g.edit(target.Name, edge.Skips, func(e *catalogs.Entry) { e.Skips = append(e.Skips, namesOf(stops)...) })
		skipRange := g.edit(target.Name, edge.SkipRange, func(e *catalogs.Entry) { e.SkipRange = widened(e.SkipRange, stops[0].Version, target.Version) })
		if len(stops) > mostSkips || entry.SkipRange != "" {
			candidates = append(candidates, []edge.Edit{skipRange}, []edge.Edit{skips})
		} else {
			candidates = append(candidates, []edge.Edit{skips}, []edge.Edit{skipRange})
		}
	}
	return candidates
}

// simpleRange matches a range with a lower bound, an upper one, or both, and captures the lower.
var simpleRange = regexp.MustCompile(`^\s*(>=?\s*([^\s<>|=]+))?\s*(<=?\s*[^\s<>|=]+)?\s*$`)

// widened covers all below the target that the range did, and all from the lowest version up.
func widened(skipRange, lowest, target string) string {
	lower, upper := ">="+lowest, "<"+target
	switch match := simpleRange.FindStringSubmatch(skipRange); {
	case skipRange == "":
	case match == nil:
		return skipRange + " || " + lower + " " + upper
	case match[1] == "":
		return upper
	case versions.Compare(strings.ReplaceAll(match[2], ".x", ".0"), lowest) < 0:
		lower = match[1]
	}
	return lower + " " + upper
}

// withoutBackwardEdges takes out the skips, and the parts of skipRanges, that lead from a version to a lower one.
func (g graph) withoutBackwardEdges() [][]edge.Edit {
	var edits []edge.Edit
	bundles := g.ascending()
	for i, bundle := range bundles {
		into := edge.Into(g.entry(bundle.Name))
		higher := func(kind edge.Kind) []string {
			return namesOf(slices.DeleteFunc(slices.Clone(bundles[i+1:]), func(b *catalogs.Bundle) bool { return into(b.Name, b.Version) != kind }))
		}
		if len(higher(edge.SkipRange)) > 0 {
			edits = append(edits, g.edit(bundle.Name, edge.SkipRange, func(e *catalogs.Entry) { e.SkipRange = narrowed(e.SkipRange, bundle.Version) }))
		} else if skipped := higher(edge.Skips); len(skipped) > 0 {
			edits = append(edits, g.edit(bundle.Name, edge.Skips, func(e *catalogs.Entry) {
				e.Skips = slices.DeleteFunc(e.Skips, func(name string) bool { return slices.Contains(skipped, name) })
			}))
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return [][]edge.Edit{edits}
}

// narrowed ends a range below its own entry's version. It is empty if nothing is left of it.
func narrowed(skipRange, version string) string {
	var parts []string
	for part := range strings.SplitSeq(skipRange, "||") {
		switch match := simpleRange.FindStringSubmatch(part); {
		case match == nil:
			parts = append(parts, strings.TrimSpace(part)+" <"+version)
		case versions.Compare(strings.ReplaceAll(match[2], ".x", ".0"), version) < 0:
			parts = append(parts, strings.TrimSpace(match[1]+" <"+version))
		}
	}
	return strings.Join(parts, " || ")
}

// isOfGraph matches the faults that withOneChain is for.
var isOfGraph = regexp.MustCompile(`multiple channel heads|stranded bundles`)

// withOneChain makes the highest version the only head, with every entry on its chain of replaces or skipped.
func (g graph) withOneChain() [][]edge.Edit {
	bundles, heads := g.ascending(), g.channel.Heads()
	if len(bundles) != len(g.channel.Entries) {
		return nil
	}
	var replaces, unskips []edge.Edit
	for i, bundle := range bundles {
		if i > 0 && slices.Contains(heads, bundles[i-1].Name) {
			replaces = append(replaces, g.edit(bundle.Name, edge.Replaces, func(e *catalogs.Entry) { e.Replaces = bundles[i-1].Name }))
		}
		// The chain ends at an entry that is skipped.
		if entry := g.entry(bundle.Name); slices.Contains(entry.Skips, entry.Replaces) {
			unskips = append(unskips, g.edit(bundle.Name, edge.Skips, func(e *catalogs.Entry) {
				e.Skips = slices.DeleteFunc(e.Skips, func(name string) bool { return name == e.Replaces })
			}))
		}
	}
	top := bundles[len(bundles)-1].Name
	skips := []edge.Edit{g.edit(top, edge.Skips, func(e *catalogs.Entry) { e.Skips = append(e.Skips, g.offChain(top)...) })}
	return slices.DeleteFunc([][]edge.Edit{replaces, unskips, skips}, func(edits []edge.Edit) bool { return len(edits) == 0 })
}

// offChain names the entries that are neither skipped nor on the chain of replaces from a head.
func (g graph) offChain(head string) []string {
	covered, replaces := map[string]bool{}, map[string]string{}
	for _, entry := range g.channel.Entries {
		replaces[entry.Name] = entry.Replaces
		for _, name := range entry.Skips {
			covered[name] = true
		}
	}
	for name := head; name != "" && !covered[name]; name = replaces[name] {
		covered[name] = true
	}
	return slices.DeleteFunc(namesOf(g.ascending()), func(name string) bool { return covered[name] })
}
