package steps

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
)

// Repeats reports whether a use of the step starts at every version. Its scenario is then to be run once for each of
// World.Starts, with that as the Input's Start.
func (s *Step) Repeats(input Input) bool {
	if !s.starts {
		return false
	}
	c, err := s.bind(input, verbatim)
	return err == nil && c.arg("V") == everyVersion
}

// Starts lists the versions of a step that repeats, from the lowest up. The steps before it must have been performed.
func (w *World) Starts(ctx context.Context, step *Step, input Input) ([]string, error) {
	c, err := step.bind(input, w.expanderFor(step))
	if err != nil {
		return nil, err
	}
	c.World, c.ctx = w, ctx
	var pkg *catalogs.Package
	var channel *catalogs.Channel
	err = c.inNamedNamespace(func() (err error) {
		pkg, channel, err = c.channelMeant(c.arg("P"), c.arg("C"), c.arg("CH"))
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", everyVersion, err)
	}
	starts := slices.Compact(each(bundlesIn(pkg, channel), func(b *catalogs.Bundle) string { return b.Version }))
	if len(starts) == 0 {
		return nil, fmt.Errorf("%s: channel %q of package %q has no bundle", everyVersion, channel.Name, pkg.Name)
	}
	return starts, nil
}

// act carries out an action. OLM v0 starts only at a bundle on the channel's chain of replaces, but clusters have the
// others too, from when each was the head. So for such a start of "every version", the catalog first has it alone.
func (c *call) act() error {
	if c.start == "" || c.API != cluster.V0 {
		return c.step.run(c)
	}
	source, err := c.catalogNamedOrOf(c.arg("C"), c.arg("P"))
	if err != nil {
		return err
	}
	whole, pkg := source.Content, source.Content.Package(c.arg("P"))
	bundle := pkg.BundleAt(c.start)
	if slices.Contains(chainOf(pkg.Channel(c.arg("CH"))), bundle.Name) {
		return c.step.run(c)
	}
	publish := func(content *catalogs.Catalog) error {
		_, err := c.shelf.edit(source.Name)
		source.Content = content
		return cmp.Or(err, c.publishCatalogs())
	}
	if err := publish(whole.WithSole(bundle, c.arg("CH"))); err != nil {
		return err
	}
	err = c.thenSettle(c.step.run(c))
	return cmp.Or(err, publish(whole))
}

// chainOf names the entries that OLM v0 can pick: down the replaces from the head, until one that another skips.
func chainOf(channel *catalogs.Channel) []string {
	var skipped, chain []string
	for _, entry := range channel.Entries {
		skipped = append(skipped, entry.Skips...)
	}
	for _, name := range channel.Heads() {
		for name != "" && !slices.Contains(skipped, name) && !slices.Contains(chain, name) {
			chain, name = append(chain, name), entryOf(channel, name).Replaces
		}
	}
	return chain
}
