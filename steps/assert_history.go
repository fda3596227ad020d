package steps

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func historyAssertions() []Step {
	return []Step{{
		Phrase: string(phrase.WentThrough),
		Help:   "Every version installed so far, in order.",
		Example: `When I subscribe to "app" starting at "1.0.0"
Then "app" went through "1.0.0, 1.1.0"`,
		APIs: everyAPI, role: assertion, tellsVersion: true,
		run: func(c *call) error {
			want, way := splitList(c.arg("CHOICE")), c.wayOf(c.arg("P"))
			if slices.Equal(way, want) {
				return nil
			}
			missed := cluster.Bundle{Package: c.arg("P")}
			if end := want[len(want)-1]; !slices.Contains(way, end) {
				missed.Version = end
			}
			return mismatchf("%q went another way", c.arg("P")).sides(strings.Join(want, ", "), listed(way)...).about(missed)
		},
	}, {
		Phrase: `"P" never went through "V"`,
		Help:   "That version has not been installed at any time.",
		Example: `When I subscribe to "app"
Then "app" never went through "1.0.0"`,
		APIs: everyAPI, role: assertion, denies: true, tellsVersion: true,
		run: func(c *call) error {
			way := c.wayOf(c.arg("P"))
			if slices.Contains(way, c.arg("V")) {
				return mismatchf("%q went through %s: its way was %s", c.arg("P"), c.arg("V"), strings.Join(way, ", "))
			}
			return c.checkAbsentBundle()
		},
	}, {
		Phrase: string(phrase.LoopsThrough),
		Help:   "The step before never settled, because these versions, in any order, upgrade to each other for ever.",
		Example: `Given a catalog "circle" with bundles:
  | package | version | replaces | skipRange |
  | wheel   | 1.0.0   |          | >1.1.0    |
  | wheel   | 1.1.0   | 1.0.0    |           |
  | wheel   | 1.2.0   | 1.1.0    |           |
When I subscribe to "wheel"
Then "wheel" loops through "1.0.0, 1.1.0, 1.2.0"`,
		APIs: everyAPI, role: assertion, excuses: isLoop, run: expectLoop,
	}, {
		Phrase: `"P" stays within "VERSIONS"`,
		Help:   `It has been installed, and only at versions in the range, such as "1.5.x" or ">=1.5 <2". Pre-releases count as versions.`,
		Example: `When I subscribe to "app" starting at "1.0.0"
Then "app" stays within "1.x"`,
		APIs: everyAPI, role: assertion, run: on((*call).versionRange, expectWithin),
		check: func(c *call) error { _, err := c.versionRange(); return err },
	}}
}

func (w *World) wayOf(pkg string) []string {
	var way []string
	for _, bundle := range ofPackage(w.session.History.Installs, pkg) {
		if w.inView(bundle) {
			way = append(way, bundle.Version)
		}
	}
	return way
}

func isLoop(err error) bool { return errors.As(err, new(*cluster.LoopError)) }

func expectLoop(c *call) error {
	pkg := c.arg("P")
	want := slices.Compact(slices.Sorted(slices.Values(splitList(c.arg("CHOICE")))))
	loop, looped := errors.AsType[*cluster.LoopError](c.last.excused)
	if !looped {
		return mismatchf("%q does not loop: the cluster settled after it went through [%s]", pkg, strings.Join(c.wayOf(pkg), ", "))
	}
	var found []string
	for _, bundle := range ofPackage(loop.Bundles, pkg) {
		found = append(found, bundle.Version)
	}
	if slices.Sort(found); !slices.Equal(found, want) {
		return mismatchf("the loop is another: %v", loop).sides(strings.Join(want, ", "), listed(found)...)
	}
	return nil
}

// listed puts versions on one line, or on none.
func listed(versions []string) []string {
	if len(versions) == 0 {
		return nil
	}
	return []string{strings.Join(versions, ", ")}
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
