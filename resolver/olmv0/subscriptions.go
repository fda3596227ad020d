package olmv0

import (
	"cmp"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/internal/order"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/index"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// request is what a Subscription asks for.
type request struct {
	name string
	spec *v1alpha1.SubscriptionSpec
	// current is its installed CSV, if that exists.
	current *installedCSV
	// missing says which of the spec's filters left no entry, if one did.
	missing ConstraintKind
	// qualified are the entries that it can move to, best first.
	qualified []located
	// entries is how many of its candidates are catalog entries. The installed CSV comes after them, as the last resort.
	entries int
}

func specOf(s *v1alpha1.Subscription) *v1alpha1.SubscriptionSpec {
	if s.Spec == nil {
		return &v1alpha1.SubscriptionSpec{}
	}
	return s.Spec
}

func allowsCatalog(spec *v1alpha1.SubscriptionSpec, s *source) bool {
	return spec.CatalogSource == s.Name && spec.CatalogSourceNamespace == s.Namespace ||
		spec.CatalogSource == "" && spec.CatalogSourceNamespace == ""
}

func allowsChannel(spec *v1alpha1.SubscriptionSpec, channel string) bool {
	return spec.Channel == "" || spec.Channel == channel
}

// startingCSV is the one bundle that the request allows, if it allows only one.
func (q *request) startingCSV() string {
	if q.current != nil {
		return ""
	}
	return q.spec.StartingCSV
}

// addSubscription requires one of the entries that the Subscription can move to, or else its installed CSV.
// Upstream: pkg/controller/registry/resolver/resolver.go, getSubscriptionVariables.
func (r *resolution) addSubscription(s *v1alpha1.Subscription) error {
	q := &request{name: s.Name, spec: specOf(s), current: r.installedNamed(s.Status.InstalledCSV)}
	var channels []sourcedChannel
	channels, q.missing = r.channelsFor(q)
	var err error
	if q.qualified, err = q.qualify(channels); err != nil {
		return err
	}
	entries, hasTwins := withTwins(q.qualified, channels)
	q.entries = len(entries)
	hidden := r.Variants.Has(variant.HiddenSubscribedCSVs)
	if hidden && len(entries) == 0 {
		return nil
	}
	candidates := make([]solve.Var, 0, len(entries)+1)
	for _, l := range entries {
		n := r.node(l)
		if err := r.expand(n); err != nil {
			return err
		}
		candidates = append(candidates, n.id)
		if q.current != nil {
			n.replaces = q.current.Name
		}
		if q.current != nil && !hidden {
			r.exclude(exclusion{kind: ReplacesInstalled}, []solve.Var{n.id, q.current.node.id})
		}
	}
	if q.current != nil && !hidden && q.missing == "" && !slices.Contains(candidates, q.current.node.id) {
		candidates = append(candidates, q.current.node.id)
	}
	var tie solve.Tie
	if hasTwins {
		tie = r.twinTie(candidates[:q.entries])
	}
	n := r.newNode()
	n.request = q
	r.model.Anchor(n.id)
	r.model.Need(n.id, r.model.NewOffer(candidates, tie))
	return nil
}

type sourcedChannel struct {
	*index.Channel
	source *source
}

// channelsFor applies the Subscription's filters in upstream's order, and names the first that leaves nothing.
// Upstream: pkg/controller/registry/resolver/resolver.go, getSubscriptionVariables.
func (r *resolution) channelsFor(q *request) ([]sourcedChannel, ConstraintKind) {
	var channels []sourcedChannel
	anyEntry := false
	for _, s := range r.sources {
		if allowsCatalog(q.spec, s) {
			anyEntry = anyEntry || !s.index.Empty()
			for _, channel := range s.index.Channels(q.spec.Package) {
				channels = append(channels, sourcedChannel{channel, s})
			}
		}
	}
	if allowsCatalog(q.spec, r.existing) {
		anyEntry = anyEntry || len(r.installed) > 0
		channels = append(channels, r.installedAsChannels(q.spec.Package)...)
	}
	if !anyEntry {
		return nil, CatalogEmpty
	}
	if len(channels) == 0 {
		return nil, PackageMissing
	}
	channels = slices.DeleteFunc(channels, func(c sourcedChannel) bool { return !allowsChannel(q.spec, c.Name) })
	if len(channels) == 0 {
		return nil, ChannelMissing
	}
	if name := q.startingCSV(); name != "" {
		if channels = narrowTo(name, channels); len(channels) == 0 {
			return nil, StartingCSVMissing
		}
	}
	slices.SortStableFunc(channels, func(a, b sourcedChannel) int {
		return cmp.Or(order.TrueLast(b.Default, a.Default), strings.Compare(a.Name, b.Name))
	})
	return channels, ""
}

// installedAsChannels is for a Subscription that names no catalog. Upstream then treats the installed CSVs as one.
func (r *resolution) installedAsChannels(pkg string) []sourcedChannel {
	var channels []sourcedChannel
	for _, csv := range r.installed {
		if csv.node != nil && (csv.Package == pkg || slices.Contains(csv.Packages, pkg)) {
			channels = append(channels, sourcedChannel{&index.Channel{Entries: []*index.Entry{csv.Entry}}, r.existing})
		}
	}
	return channels
}

func narrowTo(name string, channels []sourcedChannel) []sourcedChannel {
	var narrowed []sourcedChannel
	for _, c := range channels {
		if e := c.Entry(name); e != nil {
			only := &index.Channel{Name: c.Name, Default: c.Default, Entries: []*index.Entry{e}}
			narrowed = append(narrowed, sourcedChannel{only, c.source})
		}
	}
	return narrowed
}

func (q *request) qualify(channels []sourcedChannel) ([]located, error) {
	ordered, err := inChannelOrder(channels)
	if q.current != nil {
		ordered = slices.DeleteFunc(ordered, func(l located) bool { return !l.entry.Upgrades(q.current.Operator) })
	}
	return ordered, err
}

// withTwins puts after each entry its twins: the entries of the same name in other channels, even with no edge there.
// Upstream: pkg/controller/registry/resolver/resolver.go, getSubscriptionVariables.
func withTwins(ordered []located, channels []sourcedChannel) (candidates []located, hasTwins bool) {
	if len(channels) == 1 {
		return ordered, false
	}
	listed := map[string]bool{}
	for _, l := range ordered {
		if listed[l.entry.Name] {
			continue
		}
		listed[l.entry.Name] = true
		candidates = append(candidates, l)
		for _, c := range channels {
			if twin := (located{c.source, c.Entry(l.entry.Name)}); twin.entry != nil && twin != l {
				candidates, hasTwins = append(candidates, twin), true
			}
		}
	}
	return candidates, hasTwins
}

// inChannelOrder orders each channel. Neighbours of one name, from several catalogs, count as a single channel.
// Upstream: pkg/controller/registry/resolver/resolver.go, getSubscriptionVariables.
func inChannelOrder(channels []sourcedChannel) ([]located, error) {
	var ordered []located
	for len(channels) > 0 {
		run := 1
		for run < len(channels) && channels[run].Name == channels[0].Name {
			run++
		}
		entries, err := orderAsOne(channels[:run])
		if err != nil {
			return nil, err
		}
		ordered, channels = append(ordered, entries...), channels[run:]
	}
	return ordered, nil
}

func orderAsOne(channels []sourcedChannel) ([]located, error) {
	if len(channels) == 1 {
		entries, err := channels[0].Order()
		return locate(channels[0].source, entries), err
	}
	var merged []located
	for _, c := range channels {
		merged = append(merged, locate(c.source, c.Entries)...)
	}
	return index.Order(merged, entryOf)
}

func locate(s *source, entries []*index.Entry) []located {
	all := make([]located, len(entries))
	for i, e := range entries {
		all[i] = located{s, e}
	}
	return all
}

// twinTie lets chance pick among twins, which upstream lists in map order, unless nothing could tell them apart.
// The installed CSV that a Subscription falls back on can have their name, but is not among the entries.
func (r *resolution) twinTie(entries []solve.Var) solve.Tie {
	return func(better []solve.Var, candidate solve.Var) bool {
		n := r.nodes[candidate]
		if n.entry.Name != r.nodes[better[0]].entry.Name || !slices.Contains(entries, candidate) {
			return false
		}
		return !slices.ContainsFunc(better, func(v solve.Var) bool {
			twin := r.nodes[v]
			return twin.source == n.source && twin.replaces == n.replaces &&
				slices.Equal(r.model.OfferedIn(v), r.model.OfferedIn(candidate)) && twin.traceable() == nil && n.traceable() == nil
		})
	}
}
