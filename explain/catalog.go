package explain

import (
	"slices"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/whatif"
)

// versionsOf lists the versions in a channel, or with no channel all of them.
func versionsOf(p *catalogs.Package, channel string) []string {
	if p == nil {
		return nil
	}
	var versions []string
	for _, bundle := range p.Bundles {
		if channel == "" || slices.Contains(whatif.ChannelsWith(p, bundle.Name), channel) {
			versions = append(versions, bundle.Version)
		}
	}
	return inOrder(versions)
}

// inRange reads the range as OLM v0 does. One that does not parse holds nothing.
func inRange(version, versions string) bool {
	parsed, err := semver.Parse(version)
	return err == nil && catalogs.Entry{SkipRange: versions}.SkippedVersions()(parsed)
}
