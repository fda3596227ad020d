package olmv1

import (
	"cmp"
	"strings"

	ranges "github.com/Masterminds/semver/v3"
	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/model"

	"github.com/olmspec/olmspec/internal/order"
)

// version is a bundle's version, with its build metadata read as a release where it can be.
type version struct {
	semver.Version
	release model.Release
	err     error
}

// Upstream: internal/operator-controller/bundleutil/bundle.go, ParseLegacyVersionRelease.
func parseVersion(text string) version {
	parsed, err := semver.Parse(text)
	v := version{Version: parsed, err: err}
	if len(parsed.Build) > 0 {
		v.release, _ = model.NewRelease(strings.Join(parsed.Build, ".")) // Other build metadata is no release.
	}
	return v
}

// compare puts a version that does not parse below all others.
func (v version) compare(other version) int {
	if v.err != nil || other.err != nil {
		return order.TrueLast(v.err == nil, other.err == nil)
	}
	return cmp.Or(v.Compare(other.Version), v.release.Compare(other.release))
}

// Upstream: internal/operator-controller/catalogmetadata/compare/compare.go, newMastermindsRange.
func (v version) within(versions *ranges.Constraints) bool {
	pre := make([]string, len(v.Pre))
	for i, part := range v.Pre {
		pre[i] = part.String()
	}
	return v.err == nil && versions.Check(ranges.New(v.Major, v.Minor, v.Patch, strings.Join(pre, "."), ""))
}
