package imageset

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/suggest"
)

// The rules here are those of openshift/oc-mirror, docs/features/filtering.md. What that leaves open was found by
// comparing results with its filter, as conformance/ocmirror does.

// Refusal is why oc-mirror would stop at a package. Channel is empty unless the cause lies in one.
type Refusal struct{ Channel, Cause string }

func (r *Refusal) Error() string { return r.Cause }

// Filter returns what oc-mirror keeps of a package, which is nil if the mirror does not ask for it. An error is a
// *Refusal. That there is none does not mean that opm serves the result.
func (m Mirror) Filter(full *catalogs.Package) (*catalogs.Package, error) {
	asked, ok := m.Package(full.Name)
	if !ok {
		return nil, nil
	} else if m.Full && len(m.Packages) == 0 {
		return full, nil
	}
	entries := map[string][]catalogs.Entry{}
	var pins []*catalogs.Bundle
	for _, channel := range full.Channels {
		bounds, ok := asked.Channel(channel.Name)
		if !ok {
			continue
		} else if m.Full && bounds.IsSet() {
			return nil, &Refusal{channel.Name, fmt.Sprintf(`%s cannot go with "full: true"`, bounds)}
		}
		kept, err := m.Entries(full, channel, bounds)
		if err != nil {
			return nil, &Refusal{channel.Name, fmt.Sprintf("channel %q: %v", channel.Name, err)}
		}
		if bounds.isPin() {
			entries[channel.Name], pins = kept, append(pins, bundleAt(full, bounds.Min))
		} else if len(kept) > 0 {
			entries[channel.Name] = kept
		} else if channel.Name == full.DefaultChannel {
			return nil, &Refusal{channel.Name, fmt.Sprintf("nothing is left of channel %q, the full catalog's default, with %s", channel.Name, bounds)}
		}
	}
	name := cmp.Or(asked.DefaultChannel, full.DefaultChannel)
	switch _, wanted := asked.Channel(name); {
	case full.Channel(name) == nil:
		return nil, &Refusal{Cause: fmt.Sprintf("the default channel %q does not exist%s", name, suggest.Hint(name, full.ChannelNames()))}
	case !wanted:
		return nil, &Refusal{Cause: fmt.Sprintf("the default channel %q is not among those that are mirrored", name)}
	}
	return full.WithChannels(name, entries).WithPruned(pins...), nil
}

// Entries returns what some bounds keep of a channel, in the channel's order.
func (m Mirror) Entries(full *catalogs.Package, channel *catalogs.Channel, bounds Range) ([]catalogs.Entry, error) {
	if m.Full {
		return channel.Entries, nil
	}
	if bounds.isPin() {
		return pinned(full, channel, bounds.Min)
	}
	chain, err := chainOf(channel)
	if err != nil {
		return nil, err
	} else if !bounds.IsSet() {
		return chain[:1], nil
	}
	within, err := bounds.in(full)
	if err != nil {
		return nil, err
	}
	kept := span(chain, within)
	return slices.DeleteFunc(slices.Clone(channel.Entries), func(e catalogs.Entry) bool { return !kept[e.Name] }), nil
}

// isPin is true of bounds that are written alike. They name one version, and a channel that lacks it stays, empty.
func (r Range) isPin() bool { return r.IsSet() && r.Min == r.Max }

func pinned(full *catalogs.Package, channel *catalogs.Channel, version string) ([]catalogs.Entry, error) {
	bundle := bundleAt(full, version)
	if bundle == nil {
		return nil, fmt.Errorf("minVersion and maxVersion are both %s, and the package has no such version", version)
	}
	return slices.DeleteFunc(slices.Clone(channel.Entries), func(e catalogs.Entry) bool { return e.Name != bundle.Name }), nil
}

// bundleAt takes "v1.2" for 1.2.0, and looks past build metadata. It returns nil if there is no such bundle.
func bundleAt(p *catalogs.Package, version string) *catalogs.Bundle {
	wanted, wantedErr := semver.NewVersion(version)
	for _, bundle := range p.Bundles {
		if own, err := semver.NewVersion(bundle.Version); cmp.Or(wantedErr, err) == nil && own.Equal(wanted) {
			return bundle
		}
	}
	return nil
}

// chainOf follows replaces from the head.
func chainOf(channel *catalogs.Channel) ([]catalogs.Entry, error) {
	heads := channel.Heads()
	if len(heads) != 1 {
		return nil, fmt.Errorf("it has %d heads in the full catalog", len(heads))
	}
	left := make(map[string]catalogs.Entry, len(channel.Entries))
	for _, entry := range channel.Entries {
		left[entry.Name] = entry
	}
	var chain []catalogs.Entry
	for entry, ok := left[heads[0]]; ok; entry, ok = left[entry.Replaces] {
		chain = append(chain, entry)
		delete(left, entry.Name)
	}
	return chain, nil
}

// span names the bundles within the bounds, and the stretch of the chain that holds them together. A bundle hangs on
// the lowest link that is it or skips it.
func span(chain []catalogs.Entry, within func(bundle string) bool) map[string]bool {
	links := map[string]int{}
	for i, entry := range chain {
		for _, name := range append([]string{entry.Name}, entry.Skips...) {
			if within(name) {
				links[name] = i
			}
		}
	}
	kept, first, last := map[string]bool{}, len(chain), -1
	for name, link := range links {
		kept[name], first, last = true, min(first, link), max(last, link)
	}
	for i := first; i <= last; i++ {
		kept[chain[i].Name] = true
	}
	return kept
}

// in tells which bundles of a package are within the bounds.
//
// Upstream: oc-mirror/internal/pkg/operator/catalog_handler.go, filterPackage.
func (r Range) in(p *catalogs.Package) (func(bundle string) bool, error) {
	var text string
	if r.Min != "" {
		text = ">=" + r.Min
	}
	if r.Max != "" {
		text += " <=" + r.Max
	}
	constraints, err := semver.NewConstraint(text)
	return func(name string) bool {
		bundle := p.Bundle(name)
		if bundle == nil {
			return false
		}
		version, err := semver.NewVersion(bundle.Version)
		return err == nil && constraints.Check(version)
	}, err
}
