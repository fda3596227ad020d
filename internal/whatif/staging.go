package whatif

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
)

// staged returns the catalogs as they might once have been: with nothing of an installed package but the installed
// bundle. Installing from those and then swapping them is a way to the start that a real cluster can take too.
func (s Setup) staged(installed []*Request) ([]cluster.Source, error) {
	sources := slices.Clone(s.Sources)
	for _, r := range installed {
		bundle, err := s.installedBundle(r)
		if err != nil {
			return nil, fmt.Errorf("the installed %s %s: %w", r.Package, r.Installed.Version, err)
		}
		channels := s.ChannelsOf(r)
		if len(channels) == 0 {
			channels = []string{"stable"}
		}
		for i, source := range sources {
			if sources[i].Content = source.Content.Without(r.Package); source.Name == s.Home(r.Package, r.Catalog).Name {
				sources[i].Content = source.Content.WithSole(bundle, channels...)
			}
		}
	}
	return sources, nil
}

// Known returns the installed bundle of a request, or nil if nothing is installed or no catalog has that.
func (s Setup) Known(r *Request) *catalogs.Bundle {
	if r.Installed == nil {
		return nil
	} else if r.Installed.Bundle != nil {
		return r.Installed.Bundle
	}
	for _, source := range s.homeFirst(r) {
		if bundle := source.Content.Package(r.Package).BundleAt(r.Installed.Version); bundle != nil && (r.Installed.Name == "" || r.Installed.Name == bundle.Name) {
			return withLimitAsInstalled(bundle, r.Installed.Properties)
		}
	}
	return nil
}

// homeFirst lists the catalogs that have a request's package, starting with its own.
func (s Setup) homeFirst(r *Request) []cluster.Source {
	return Setup{Sources: append([]cluster.Source{s.Home(r.Package, r.Catalog)}, s.Sources...)}.Having(r.Package)
}

// withLimitAsInstalled gives a bundle the olm.maxOpenShiftVersion of its CSV's properties, if those are known.
// OpenShift goes by the CSV, and a catalog may have changed since.
func withLimitAsInstalled(bundle *catalogs.Bundle, installed []catalogs.Property) *catalogs.Bundle {
	if len(installed) == 0 {
		return bundle
	}
	bundle = new(*bundle)
	bundle.Properties = slices.DeleteFunc(slices.Clone(bundle.Properties), func(p catalogs.Property) bool { return p.Type == platform.LimitProperty })
	for _, p := range installed {
		if p.Type == platform.LimitProperty {
			bundle.Properties = append(bundle.Properties, p)
		}
	}
	return bundle
}

// installedBundle makes one up if no catalog has it.
func (s Setup) installedBundle(r *Request) (*catalogs.Bundle, error) {
	if bundle := s.Known(r); bundle != nil {
		return bundle, nil
	}
	row := catalogs.Row{Package: r.Package, Version: r.Installed.Version, Name: r.Installed.Name}
	for _, source := range s.homeFirst(r) {
		row.Name = cmp.Or(row.Name, nameInEdges(source.Content.Package(r.Package), row.Version))
	}
	madeUp, err := catalogs.FromRows([]catalogs.Row{row})
	for _, p := range r.Installed.Properties {
		if err == nil && p.Type != property.TypePackage && p.Type != property.TypeBundleObject && p.Type != property.TypeCSVMetadata {
			madeUp, err = madeUp.WithProperty(r.Package, row.Version, p.Type, p.Value)
		}
	}
	if err != nil {
		return nil, err
	}
	return madeUp.Find(r.Package, row.Version)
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

// ChannelsOf gives a Subscription that names none the default channel, or else one that lists what is installed.
func (s Setup) ChannelsOf(r *Request) []string {
	p := s.Home(r.Package, r.Catalog).Content.Package(r.Package)
	switch {
	case s.API == cluster.V1:
		return r.Channels
	case len(r.Channels) > 0:
		return r.Channels[:1]
	case p == nil:
		return []string{"stable"}
	case r.Installed == nil || r.Asked || p.BundleAt(r.Installed.Version) == nil:
		return []string{p.DefaultChannel}
	}
	return []string{ChannelWith(p, p.BundleAt(r.Installed.Version).Name)}
}

// ChannelWith picks a channel that lists a bundle: the default one if that does, or if none does.
func ChannelWith(p *catalogs.Package, bundle string) string {
	if listing := ChannelsWith(p, bundle); len(listing) > 0 && !slices.Contains(listing, p.DefaultChannel) {
		return listing[len(listing)-1]
	}
	return p.DefaultChannel
}

// ChannelsWith names the channels that list a bundle. The package may be nil.
func ChannelsWith(p *catalogs.Package, bundle string) []string {
	var names []string
	for _, channel := range cmp.Or(p, &catalogs.Package{}).Channels {
		if slices.ContainsFunc(channel.Entries, func(e catalogs.Entry) bool { return e.Name == bundle }) {
			names = append(names, channel.Name)
		}
	}
	return names
}
