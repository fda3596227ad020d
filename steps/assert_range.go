package steps

import (
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"
)

func rangeAssertions() []Step {
	return []Step{{
		Phrase: `"P" stays within "VERSIONS"`,
		Help:   `It has been installed, and only at versions in the range, such as "1.5.x" or ">=1.5 <2". Pre-releases count as versions.`,
		Example: `When I subscribe to "app" starting at "1.0.0"
Then "app" stays within "1.x"`,
		APIs: everyAPI, role: assertion, run: on((*call).versionRange, expectWithin),
		check: func(c *call) error { _, err := c.versionRange(); return err },
	}}
}

func (c *call) versionRange() (*semver.Constraints, error) {
	allowed, err := semver.NewConstraint(c.arg("VERSIONS"))
	if err != nil {
		return nil, fmt.Errorf("bad range %q: %w", c.arg("VERSIONS"), err)
	}
	allowed.IncludePrerelease = true
	return allowed, nil
}

func expectWithin(c *call, allowed *semver.Constraints) error {
	pkg, way := c.arg("P"), c.wayOf(c.arg("P"))
	if len(way) == 0 {
		return mismatchf("%q has never been installed", pkg)
	}
	for _, text := range way {
		if version, err := semver.NewVersion(text); err != nil || !allowed.Check(version) {
			return mismatchf("%q went to %s", pkg, text).sides(c.arg("VERSIONS"), strings.Join(way, ", "))
		}
	}
	return nil
}
