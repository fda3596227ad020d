package survey

import (
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/cluster/maxversion"
)

// start is a way to come to follow a channel.
type start struct {
	// bundle is installed first. It is nil for a fresh install.
	bundle *catalogs.Bundle
	// origin, if set, is the edition that the bundle is installed from, which is then swapped.
	origin *edition
	// from is the channel on which the bundle is installed, if that is then switched.
	from string
}

// plain is true of a start that needs neither a swap nor a switch.
func (s start) plain() bool { return s.origin == nil && s.from == "" }

// plan lists the packages to survey, by catalog and name, each with its channels and their starts.
func (s *scope) plan() {
	for _, catalog := range s.Catalogs {
		invalid := s.invalidFindings(catalog)
		for _, name := range s.packageNames(catalog) {
			p := &packageSurvey{scope: s, Package: Package{catalog.Name, name}, coverage: newCoverage()}
			invalid = slices.DeleteFunc(invalid, func(f *Finding) bool {
				if f.Package == name {
					p.invalid = append(p.invalid, f)
				}
				return f.Package == name
			})
			if p.invalid == nil {
				p.planChannels()
			}
			s.packages = append(s.packages, p)
		}
		s.general = append(s.general, invalid...)
	}
}

// packageNames lists the selected packages that any edition of a catalog has.
func (s *scope) packageNames(catalog Catalog) []string {
	names := catalog.Content.PackageNames()
	for _, v := range s.views {
		for _, e := range v.earlier {
			if content := e.content(catalog.Name); content != nil {
				names = append(names, content.PackageNames()...)
			}
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !s.selects(name) })
}

// planChannels plans the named channels, or else all.
func (p *packageSurvey) planChannels(only ...string) {
	for _, v := range p.views {
		history := v.historyOf(p.Package)
		for _, channel := range history.channelNames() {
			if len(only) > 0 && !slices.Contains(only, channel) {
				continue
			}
			starts := history.starts(channel, "")
			for _, from := range history.channelNames() {
				declared := func(s Switch) bool { return s.Matches(p.Name, from, channel) }
				if slices.ContainsFunc(p.options.Switches, declared) && history.now != nil && history.now.Channel(channel) != nil {
					starts = append(starts, history.starts(from, from)...)
				}
			}
			p.channels = append(p.channels, &survey{view: v, of: p, channel: channel, starts: starts})
		}
	}
}

// history is a package as it is, and as it was in each of a view's earlier editions. Any of those may be nil.
type history struct {
	*view
	now    *catalogs.Package
	before []*catalogs.Package
}

func (v *view) historyOf(p Package) history {
	h := history{view: v, now: contentOf(v.now.Catalogs, p.Catalog).Package(p.Name), before: make([]*catalogs.Package, len(v.earlier))}
	for i, e := range v.earlier {
		if content := e.content(p.Catalog); content != nil {
			h.before[i] = content.Package(p.Name)
		}
	}
	return h
}

func (h history) channelNames() []string {
	names := h.now.ChannelNames()
	for _, p := range h.before {
		names = append(names, p.ChannelNames()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// starts has those of today's catalog first, so that a fault which needs no swap is reported without one.
func (h history) starts(channel, from string) []start {
	var starts []start
	for _, bundle := range BundlesOf(h.now, channel) {
		starts = append(starts, start{bundle: bundle, from: from})
	}
	if from == "" && len(starts) > 0 {
		starts = append(starts, start{})
	}
	for i, e := range h.earlier {
		for _, bundle := range BundlesOf(h.before[i], channel) {
			limit, limited := maxversion.InCatalog(bundle)
			if holdsCluster := limited && e.platform != h.Platform && e.platform.IsOpenShift() && limit.Holds(e.platform); !holdsCluster {
				starts = append(starts, start{bundle: bundle, origin: e, from: from})
			}
		}
	}
	return starts
}

// BundlesOf lists the bundles of a channel. The package may be nil.
func BundlesOf(pkg *catalogs.Package, channel string) []*catalogs.Bundle {
	if pkg == nil || pkg.Channel(channel) == nil {
		return nil
	}
	var bundles []*catalogs.Bundle
	for _, entry := range pkg.Channel(channel).Entries {
		if bundle := pkg.Bundle(entry.Name); bundle != nil {
			bundles = append(bundles, bundle)
		}
	}
	return bundles
}
