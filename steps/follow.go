package steps

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func followSteps() []Step {
	return []Step{{
		Phrase: string(phrase.Follow),
		Help:   "A Subscription on v0. Otherwise an extension, pinned to V until that is installed, and then unpinned.",
		Example: `When I follow "app" on channel "stable" starting at "1.0.0"
Then "app" went through "1.0.0, 1.1.0"`,
		APIs: everyAPI, run: func(c *call) error { return c.follow(c.clause("CH"), c.clause("V")) },
	}, {
		Phrase: `I follow "P" [on channel "CH"] [from catalog "C"] starting at the previous release`,
		Help:   "The same, from the bundle that the head of the channel replaces. With no channel, that is the default one.",
		Example: `When I follow "app" on channel "stable" starting at the previous release
Then "app" went through "1.0.0, 1.1.0"`,
		APIs: everyAPI, run: on((*call).catalogToFollow, followFromPreviousRelease),
	}, {
		Phrase: string(phrase.SwitchChannel),
		Help:   "Edits the package's Subscription or extension.",
		Example: `Given I follow "app" on channel "stable"
When I switch "app" to channel "fast"
Then "app" is installed at "2.0.0"`,
		APIs: everyAPI, run: onRequest("P", func(c *call, request object.Ref) error { return c.setChannel(request, c.arg("CH")) }),
	}}
}

func (c *call) follow(channel, start clause) error {
	if c.API == cluster.V0 {
		return c.subscribe(channel, start)
	}
	if err := c.installExtension(start, channel.value); err != nil || !start.given {
		return err
	}
	if err := c.Settle(c.ctx); err != nil {
		return err
	}
	// A start that cannot be installed stays pinned, so that its failure shows, as it does on v0.
	installed, err := c.installed()
	if err != nil || !slices.ContainsFunc(installed, func(b cluster.Bundle) bool { return b.Place == c.arg("P") }) {
		return err
	}
	return onRequest("P", unpin)(c)
}

func followFromPreviousRelease(c *call, source *cluster.Source) error {
	pkg := source.Content.Package(c.arg("P"))
	if pkg == nil {
		return fmt.Errorf("catalog %q has no package %q", source.Name, c.arg("P"))
	}
	name := cmp.Or(c.arg("CH"), pkg.DefaultChannel)
	channel := pkg.Channel(name)
	if channel == nil {
		return fmt.Errorf("package %q has no channel %q", pkg.Name, name)
	}
	heads := channel.Heads()
	for _, entry := range channel.Entries {
		if previous := pkg.Bundle(entry.Replaces); previous != nil && slices.Equal(heads, []string{entry.Name}) {
			return c.follow(clause{name, true}, clause{previous.Version, true})
		}
	}
	return fmt.Errorf("channel %q of package %q has no single head that replaces a bundle of the catalog", name, pkg.Name)
}

func (c *call) catalogToFollow() (*cluster.Source, error) {
	if name, named := c.optional("C"); named {
		return c.shelf.find(name)
	}
	return c.catalogOf(c.arg("P"))
}
