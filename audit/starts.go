package audit

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
)

// start is a way to come to follow a channel.
type start struct {
	// bundle is installed first. It is nil for a fresh install.
	bundle *catalogs.Bundle
	// previous says that the bundle is installed from the previous catalog, which is then swapped.
	previous bool
	// from is the channel on which the bundle is installed, if that is then switched.
	from string
}

// surveys lists the channels to audit, by catalog, package and name, each with its starts.
func (s *scope) surveys() ([]*survey, error) {
	var surveys []*survey
	used := map[channelSwitch]bool{}
	for _, catalog := range s.catalogs {
		for _, name := range catalog.packageNames() {
			versions := catalog.versionsOf(name)
			in := packageIn{catalog.Name, name}
			for _, channel := range versions.channelNames() {
				sources := s.switchesTo(versions, channel, used)
				if !s.selects(name) || s.invalid[in] {
					continue
				}
				starts := versions.starts(channel, "")
				for _, from := range sources {
					starts = append(starts, versions.starts(from, from)...)
				}
				for _, api := range s.apis {
					surveys = append(surveys, &survey{scope: s.under(api), packageIn: in, channel: channel, starts: starts})
				}
			}
		}
	}
	for _, declared := range s.switches {
		if !used[declared] {
			return nil, fmt.Errorf("the switch %q matches nothing: no package has both channels", declared.written)
		}
	}
	return surveys, nil
}

// switchesTo names the channels from which a switch to this one is declared, and marks the declarations as used.
func (s *scope) switchesTo(versions packageVersions, to string, used map[channelSwitch]bool) []string {
	if len(s.switches) == 0 || versions.now == nil || versions.now.Channel(to) == nil {
		return nil
	}
	var sources []string
	for _, from := range versions.channelNames() {
		for _, declared := range s.switches {
			if declared.matches(versions.now.Name, from, to) {
				sources, used[declared] = append(sources, from), true
			}
		}
	}
	return slices.Compact(sources)
}

// packageVersions is a package in a catalog, and in the previous one. Either may be nil.
type packageVersions struct{ now, before *catalogs.Package }

func (c Catalog) versionsOf(pkg string) packageVersions {
	versions := packageVersions{now: c.Content.Package(pkg)}
	if c.Previous != nil {
		versions.before = c.Previous.Package(pkg)
	}
	return versions
}

func (v packageVersions) channelNames() []string {
	names := slices.Concat(v.now.ChannelNames(), v.before.ChannelNames())
	slices.Sort(names)
	return slices.Compact(names)
}

// starts has those of today's catalog first, so that a fault which needs no swap is reported without one.
func (v packageVersions) starts(channel, from string) []start {
	var starts []start
	for _, bundle := range bundlesOf(v.now, channel) {
		starts = append(starts, start{bundle: bundle, from: from})
	}
	if from == "" && len(starts) > 0 {
		starts = append(starts, start{})
	}
	for _, bundle := range bundlesOf(v.before, channel) {
		starts = append(starts, start{bundle: bundle, previous: true, from: from})
	}
	return starts
}

func bundlesOf(pkg *catalogs.Package, channel string) []*catalogs.Bundle {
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
