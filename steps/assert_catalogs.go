package steps

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
)

func catalogAssertions() []Step {
	return []Step{{
		Phrase:  `catalog "C" is ready`,
		Help:    "It is not unreachable, and the CatalogSource's connection is READY, or the ClusterCatalog is serving.",
		Example: `Then catalog "main" is ready`,
		APIs:    todaysAPIs, role: assertion, run: expectCatalogReady,
	}, {
		Phrase:  `catalog "C" contains "P" [at "V"] [on channel "CH"]`,
		Help:    "This step and the next three read the catalog as the scenario has left it, and ask OLM nothing.",
		Example: `Then catalog "main" contains "app" at "2.0.0" on channel "fast"`,
		APIs:    everyAPI, role: assertion,
		run: on((*call).offered, func(c *call, offered []offer) error {
			if !slices.ContainsFunc(offered, c.speaksOf) {
				return mismatchf("catalog %q does not contain that", c.arg("C")).sides(c.claimedOffer().String(), each(offered, offer.String)...)
			}
			return nil
		}),
	}, {
		Phrase:  `catalog "C" does not contain "P" [at "V"] [on channel "CH"]`,
		Help:    "A name or version that no catalog has ever had is an error or a warning.",
		Example: `Then catalog "main" does not contain "app" at "2.0.0" on channel "stable"`,
		APIs:    everyAPI, role: assertion, run: on((*call).offered, expectNotOffered),
	}, {
		Phrase:  `the default channel of "P" is "CH" [in catalog "C"]`,
		Help:    `This is a claim; "I set the default channel" changes it.`,
		Example: `Then the default channel of "app" is "stable"`,
		APIs:    everyAPI, role: assertion,
		run: func(c *call) error {
			pkg, err := c.packageIn(c.arg("P"), c.arg("C"))
			if err == nil && pkg.DefaultChannel != c.arg("CH") {
				return mismatchf("%q has another default channel", pkg.Name).sides(c.arg("CH"), pkg.DefaultChannel)
			}
			return err
		},
	}, {
		Phrase:  `the head of channel "CH" of "P" is "V" [in catalog "C"]`,
		Help:    "The head is the entry that no other replaces or skips.",
		Example: `Then the head of channel "stable" of "app" is "1.1.0"`,
		APIs:    everyAPI, role: assertion,
		run: func(c *call) error {
			if strings.Contains(c.text, `" is `+theHead) {
				return fmt.Errorf("the head is always the head, so %w", ErrCannotFail)
			}
			_, head, err := c.bundleMeant(theHead, c.arg("P"), c.arg("C"), c.arg("CH"))
			if err == nil && head.Version != c.arg("V") {
				return mismatchf("channel %q of %q has another head", c.arg("CH"), c.arg("P")).sides(c.arg("V"), head.Version)
			}
			return err
		},
	}}
}

func expectCatalogReady(c *call) error {
	source, err := c.shelf.find(c.arg("C"))
	if err != nil {
		return err
	}
	// Such a CatalogSource's server takes the connection, and then answers nothing.
	if source.Reach == cluster.Unreachable {
		return mismatchf("catalog %q is unreachable", source.Name)
	}
	ref := source.Ref(c.API)
	found, _, err := cluster.Find(c.ctx, c.cluster, ref)
	if err != nil {
		return err
	}
	subject := fmt.Sprintf("%s %q", ref.Kind.Kind, ref.Name)
	if catalog, ok := found.(*v1alpha1.CatalogSource); ok {
		connection := cmp.Or(catalog.Status.GRPCConnectionState, new(v1alpha1.GRPCConnectionState))
		return c.expectState(subject, "connection state", "READY", clause{}, cluster.Condition{Status: connection.LastObservedState})
	}
	serving, _ := cluster.ConditionsOf(found).Find(ocv1.TypeServing)
	return c.expectState(subject, "Serving condition", "True", clause{}, serving)
}

// offer is a bundle in a channel. In a claim, an empty version or channel stands for any.
type offer struct{ pkg, version, channel string }

func (o offer) String() string {
	text := strings.TrimSpace(o.pkg + " " + o.version)
	if o.channel != "" {
		text += " on channel " + o.channel
	}
	return text
}

func (c *call) claimedOffer() offer { return offer{c.arg("P"), c.arg("V"), c.arg("CH")} }

func (c *call) speaksOf(o offer) bool {
	return cmp.Or(c.arg("V"), o.version) == o.version && cmp.Or(c.arg("CH"), o.channel) == o.channel
}

// offered lists what the step's catalog has of its package.
func (c *call) offered() ([]offer, error) {
	source, err := c.shelf.find(c.arg("C"))
	if err != nil {
		return nil, err
	}
	if c.clause("CH") == (clause{given: true}) {
		return nil, errors.New("the channel's name is empty")
	}
	var offers []offer
	pkg := cmp.Or(source.Content.Package(c.arg("P")), new(catalogs.Package))
	for _, channel := range pkg.Channels {
		for _, bundle := range bundlesIn(pkg, channel) {
			offers = append(offers, offer{pkg.Name, bundle.Version, channel.Name})
		}
	}
	return offers, nil
}

func expectNotOffered(c *call, offered []offer) error {
	if found := slices.DeleteFunc(offered, func(o offer) bool { return !c.speaksOf(o) }); len(found) > 0 {
		return mismatchf("catalog %q contains %s", c.arg("C"), c.claimedOffer()).sides("(none)", each(found, offer.String)...)
	}
	w, pkg, channel := c.World, c.arg("P"), c.arg("CH")
	c.warnUnless(func() bool {
		return channel == "" || slices.ContainsFunc(w.shelf.contents, func(content *catalogs.Catalog) bool {
			return slices.Contains(content.Package(pkg).ChannelNames(), channel)
		})
	}, "no catalog of the scenario has a channel %q of %q", channel, pkg)
	return c.checkAbsentBundle()
}
