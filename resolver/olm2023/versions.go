package olm2023

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	masterminds "github.com/Masterminds/semver/v3"
	"github.com/blang/semver/v4"
)

// CheckVersion is the controller's own check of an Operator's version, which is stricter than admission.
// Upstream: v0.6.0 internal/controllers/validators/validators.go, validateSemver.
func (p Profile) CheckVersion(version string) error {
	var err error
	switch {
	case version == "":
	case p == April:
		_, err = semver.Parse(version)
	default:
		_, err = parseConstraint(version)
	}
	return err
}

type versionFilter func(*candidate) bool

func (p Profile) parseVersion(version string) (versionFilter, error) {
	switch {
	case version == "":
		return func(*candidate) bool { return true }, nil
	case p == April:
		exact, err := semver.ParseRange(version)
		return func(c *candidate) bool { return c.in(exact) }, err
	default:
		return parseConstraint(version)
	}
}

var comparatorPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[=!<>~^]*\s*[^\s,=!<>~^]+`) })

// parseConstraint reads a range as Masterminds/semver v3.2.1 did. There a prerelease had to suit each comparator
// by itself, whereas today one comparator with a prerelease opens the whole group to them.
func parseConstraint(text string) (versionFilter, error) {
	var groups [][]*masterminds.Constraints
	for group := range strings.SplitSeq(text, "||") {
		improper := fmt.Errorf("improper constraint: %s", group)
		if _, err := masterminds.NewConstraint(group); err != nil {
			return nil, improper
		}
		var comparators []*masterminds.Constraints
		for _, written := range comparatorPattern().FindAllString(group, -1) {
			comparator, err := masterminds.NewConstraint(written)
			if err != nil {
				return nil, improper
			}
			comparators = append(comparators, comparator)
		}
		groups = append(groups, comparators)
	}
	return func(c *candidate) bool {
		version, err := masterminds.StrictNewVersion(c.Bundle.Version)
		refuses := func(comparator *masterminds.Constraints) bool { return !comparator.Check(version) }
		return err == nil && slices.ContainsFunc(groups, func(group []*masterminds.Constraints) bool {
			return !slices.ContainsFunc(group, refuses)
		})
	}, nil
}
