package dryrun

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
)

// staged returns the catalogs as they might once have been: with nothing of an installed package but the installed
// bundle. Installing from those and then swapping them is a way to the start that a real cluster can take too.
func (in *Input) staged(api cluster.API) ([]cluster.Source, error) {
	sources := slices.Clone(in.sources)
	for _, r := range in.requests {
		if r.installed == nil {
			continue
		}
		bundle, err := in.installedBundle(r)
		if err != nil {
			return nil, fmt.Errorf("the installed %s %s: %w", r.pkg, r.installed.version, err)
		}
		channels := in.channelsOf(r, api)
		if len(channels) == 0 {
			channels = []string{"stable"}
		}
		for i, source := range sources {
			if sources[i].Content = source.Content.Without(r.pkg); source.Name == in.home(r).Name {
				sources[i].Content = source.Content.WithSole(bundle, channels...)
			}
		}
	}
	return sources, nil
}

// installedBundle makes one up if no catalog has it.
func (in *Input) installedBundle(r *request) (*catalogs.Bundle, error) {
	row := catalogs.Row{Package: r.pkg, Version: r.installed.version, Name: r.installed.name}
	for _, source := range append([]cluster.Source{in.home(r)}, in.sources...) {
		p := source.Content.Package(r.pkg)
		if p == nil {
			continue
		}
		if bundle := p.BundleAt(row.Version); bundle != nil && (r.installed.name == "" || r.installed.name == bundle.Name) {
			return bundle, nil
		}
		if row.Name == "" {
			row.Name = nameInEdges(p, row.Version)
		}
	}
	madeUp, err := catalogs.FromRows([]catalogs.Row{row})
	for _, p := range r.installed.properties {
		if err == nil && p.Type != property.TypePackage && p.Type != property.TypeBundleObject && p.Type != property.TypeCSVMetadata {
			madeUp, err = madeUp.WithProperty(r.pkg, row.Version, p.Type, p.Value)
		}
	}
	if err != nil {
		return nil, err
	}
	return madeUp.Find(r.pkg, row.Version)
}

// nameInEdges finds the name of a pruned bundle, which an edge may still give.
func nameInEdges(p *catalogs.Package, version string) string {
	for _, channel := range p.Channels {
		for _, entry := range channel.Entries {
			for _, name := range append([]string{entry.Replaces}, entry.Skips...) {
				if strings.HasSuffix(name, "v"+version) || strings.HasSuffix(name, "."+version) {
					return name
				}
			}
		}
	}
	return ""
}

// channelsOf gives a Subscription that names none the default channel, or else one that lists what is installed.
func (in *Input) channelsOf(r *request, api cluster.API) []string {
	p := in.home(r).Content.Package(r.pkg)
	switch {
	case api == cluster.V1:
		return r.channels
	case len(r.channels) > 0:
		return r.channels[:1]
	case p == nil:
		return []string{"stable"}
	case r.installed == nil || r.asked || p.BundleAt(r.installed.version) == nil:
		return []string{p.DefaultChannel}
	}
	return []string{channelWith(p, p.BundleAt(r.installed.version).Name)}
}

// channelWith picks a channel that lists a bundle: the default one if that does, or if none does.
func channelWith(p *catalogs.Package, bundle string) string {
	picked := ""
	for _, channel := range p.Channels {
		if picked != p.DefaultChannel && slices.ContainsFunc(channel.Entries, func(e catalogs.Entry) bool { return e.Name == bundle }) {
			picked = channel.Name
		}
	}
	return cmp.Or(picked, p.DefaultChannel)
}
