package steps

import (
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func followSteps() []Step {
	return []Step{{
		Phrase: string(phrase.Follow) + inNamespace,
		Help: "A Subscription on v0. Otherwise an extension, pinned to V until that is installed, and then unpinned. " +
			"With `starting at every version`, the scenario runs once for each entry of the channel.",
		Example: `When I follow "app" on channel "stable" starting at "1.0.0"
Then "app" went through "1.0.0, 1.1.0"`,
		APIs: everyAPI, starts: true, run: func(c *call) error { return c.follow(c.clause("CH"), c.clause("V")) },
	}, {
		Phrase: string(phrase.SwitchChannel) + inNamespace,
		Help:   "Edits the package's Subscription or extension.",
		Example: `Given I follow "app" on channel "stable"
When I switch "app" to channel "fast"
Then "app" is installed at "2.0.0"`,
		APIs: everyAPI, run: onRequest("P", func(c *call, request object.Ref) error { return c.setChannel(request, c.arg("CH")) }),
	}}
}

func (c *call) follow(channel, start clause) error {
	if c.API == cluster.V0 {
		return c.subscribe(channel, start, false)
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
