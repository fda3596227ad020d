package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/survey"
	"github.com/olmspec/olmspec/internal/versions"
)

// comparison finds what no install shows, by holding a package against its previous edition.
type comparison struct {
	world *repository.World
	// before is nil if there is no previous edition.
	now, before *catalogs.Package
	switches    []survey.Switch
	findings    []finding
}

func compare(world *repository.World, now, before *catalogs.Package, switches []survey.Switch) []finding {
	c := &comparison{world: world, now: now, before: before, switches: switches}
	c.defaultChannel()
	for _, bundle := range now.Bundles {
		c.releasedBundle(bundle)
	}
	for _, channel := range now.Channels {
		head := headOf(now, channel.Name)
		if head == nil {
			continue
		}
		c.misspelt(channel.Name, head)
		for _, bundle := range survey.BundlesOf(now, channel.Name) {
			if bundle == head || before != nil && !c.wasIn(channel.Name, bundle) {
				c.limit(channel.Name, bundle)
				c.minor(channel.Name, bundle, head)
			}
		}
		if previous := c.predecessor(channel.Name, head); previous != nil && !world.Guessed(head.Name) && !world.Guessed(previous.Name) {
			c.apis(channel.Name, previous, head)
			c.permissions(channel.Name, previous, head)
		}
	}
	return c.findings
}

// add completes a finding about a bundle.
func (c *comparison) add(kind, channel string, bundle *catalogs.Bundle, f finding) {
	f.Kind, f.Package, f.Channel, f.Bundle, f.version = kind, c.now.Name, channel, bundle.Name, bundle.Version
	f.cause = cmp.Or(f.cause, bundle.Name)
	c.findings = append(c.findings, f)
}

// headOf is nil unless the package has the channel, and that has one head.
func headOf(pkg *catalogs.Package, channel string) *catalogs.Bundle {
	if pkg == nil || pkg.Channel(channel) == nil || len(pkg.Channel(channel).Heads()) != 1 {
		return nil
	}
	return pkg.Bundle(pkg.Channel(channel).Heads()[0])
}

func (c *comparison) wasIn(channel string, bundle *catalogs.Bundle) bool {
	return slices.ContainsFunc(survey.BundlesOf(c.before, channel), func(old *catalogs.Bundle) bool { return old.Name == bundle.Name })
}

// predecessor is the release that users of a new head come from: the old head, or else the newest one below it.
func (c *comparison) predecessor(channel string, head *catalogs.Bundle) *catalogs.Bundle {
	candidates := survey.BundlesOf(c.now, channel)
	if old := headOf(c.before, channel); old != nil {
		candidates = []*catalogs.Bundle{old}
	} else if c.before != nil && c.before.Bundle(head.Name) != nil {
		return nil
	} else if c.before != nil && len(candidates) == 1 {
		candidates = slices.Clone(c.before.Bundles)
	}
	candidates = slices.DeleteFunc(candidates, func(b *catalogs.Bundle) bool { return versions.Compare(b.Version, head.Version) >= 0 })
	if len(candidates) == 0 {
		return nil
	}
	return slices.MaxFunc(candidates, func(a, b *catalogs.Bundle) int { return versions.Compare(a.Version, b.Version) })
}

func (c *comparison) defaultChannel() {
	if c.before == nil || c.before.DefaultChannel == c.now.DefaultChannel {
		return
	}
	was, is := headOf(c.before, c.before.DefaultChannel), headOf(c.now, c.now.DefaultChannel)
	if was == nil || is == nil {
		return
	}
	if versions.Compare(is.Version, was.Version) >= 0 {
		c.leftBehind(was, is)
		return
	}
	c.add(defaultMovesBack, c.now.DefaultChannel, is, finding{
		sighting: sighting{cause: c.now.DefaultChannel}, place: c.world.DefaultChannel(),
		headline: fmt.Sprintf("an install that names no channel falls from %s to %s", was.Version, is.Version),
		why:      []string{fmt.Sprintf("The default channel was %q, and is now %q.", c.before.DefaultChannel, c.now.DefaultChannel)},
		advice:   []string{fmt.Sprintf("Keep %q as the default channel.", c.before.DefaultChannel)},
	})
}

// leftBehind finds a renamed channel, where the catalog still has the old one and so nothing fails.
func (c *comparison) leftBehind(was, is *catalogs.Bundle) {
	from, to := c.before.DefaultChannel, c.now.DefaultChannel
	isDeclared := slices.ContainsFunc(c.switches, func(s survey.Switch) bool { return s.Matches(c.now.Name, from, to) })
	if head := headOf(c.now, from); head == nil || head.Name != was.Name || c.before.Bundle(is.Name) != nil || isDeclared || isNumbered(from) {
		return
	}
	c.add(channelLeftBehind, from, is, finding{
		sighting: sighting{cause: from}, place: c.world.Channel(to),
		headline: fmt.Sprintf("%s is not in channel %q, so users of the old default stay at %s", is.Version, from, was.Version),
		advice:   []string{fmt.Sprintf("Release it there too. If they are to switch, declare %q under \"switches\" in olmspec.yaml, which checks that they can.", from+":"+to)},
	})
}

// misspelt finds a release in a new channel whose name is a slip for an old one's. Numbered channels are alike by design.
func (c *comparison) misspelt(channel string, head *catalogs.Bundle) {
	if c.before == nil || c.before.Channel(channel) != nil || isNumbered(channel) {
		return
	}
	for _, meant := range c.before.ChannelNames() {
		if !isNumbered(meant) && suggest.IsSlip(channel, meant) && !slices.Contains(survey.BundlesOf(c.now, meant), head) {
			c.add(wrongChannel, channel, head, finding{
				sighting: sighting{cause: channel}, place: c.world.Channel(channel),
				headline: fmt.Sprintf("%s is in the new channel %q, and does not reach the users of %q", head.Version, channel, meant),
				advice:   []string{fmt.Sprintf("If %q was meant, correct the name.", meant)},
			})
		}
	}
}

func isNumbered(channel string) bool { return strings.ContainsAny(channel, "0123456789") }

// limit finds a bundle whose olm.maxOpenShiftVersion is below the platform whose catalog has it.
func (c *comparison) limit(channel string, bundle *catalogs.Bundle) {
	var values []json.RawMessage
	for _, property := range bundle.Properties {
		if property.Type == platform.LimitProperty {
			values = append(values, property.Value)
		}
	}
	on := c.world.Platform
	limit, err := platform.LimitOnV0(values)
	if err != nil || !limit.IsSet() || !on.IsOpenShift() || !limit.IsBelow(on) {
		return
	}
	// Each platform's catalog keeps old releases as the way up to its head.
	if bundle != headOf(c.now, channel) && c.before.Bundle(bundle.Name) != nil {
		return
	}
	c.add(cappedBelow, channel, bundle, finding{
		place:    c.world.Property(bundle.Name, platform.LimitProperty),
		headline: fmt.Sprintf("%s runs on OpenShift up to %s, and is offered on a later one", bundle.Version, limit),
		why:      []string{fmt.Sprintf("Its %s is %s. OLM installs it all the same, and then holds back the cluster's next upgrade.", platform.LimitProperty, limit)},
		advice:   []string{fmt.Sprintf("Raise %s, or keep the bundle out of the catalogs after OpenShift %s.", platform.LimitProperty, limit)},
	})
}

var minorInName = regexp.MustCompile(`(\d+)\.(\d+)`)

// minor finds a release such as 1.3.0 in a channel such as "stable-1.2". Older ones are there as the way up.
func (c *comparison) minor(channel string, bundle, head *catalogs.Bundle) {
	named, err := semver.ParseTolerant(minorInName.FindString(channel))
	if err != nil {
		return
	}
	order := func(b *catalogs.Bundle) int {
		version, _ := semver.ParseTolerant(b.Version) // One that does not parse makes the package invalid.
		return semver.Version{Major: version.Major, Minor: version.Minor}.Compare(named)
	}
	// The number may be something else's, such as a platform's, or the channel may always have run on.
	isNamedAfterMinor := slices.ContainsFunc(c.now.Bundles, func(b *catalogs.Bundle) bool { return order(b) == 0 }) &&
		!slices.ContainsFunc(survey.BundlesOf(c.before, channel), func(b *catalogs.Bundle) bool { return order(b) > 0 })
	if !isNamedAfterMinor || order(bundle) == 0 || order(bundle) < 0 && bundle != head {
		return
	}
	c.add(wrongChannel, channel, bundle, finding{
		sighting: sighting{cause: channel + " " + bundle.Name}, place: c.world.Entry(channel, bundle.Name, ""),
		headline: fmt.Sprintf("%s is in channel %q, which is named after %d.%d", bundle.Version, channel, named.Major, named.Minor),
		advice:   []string{"Put it in the channel of its own minor version."},
	})
}
