package platform

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/blang/semver/v4"
)

// LimitProperty is the property by which a bundle names the last release of OpenShift that it runs on.
const LimitProperty = "olm.maxOpenShiftVersion"

// Limit is the last release of OpenShift that a bundle runs on. The zero value sets no limit.
type Limit struct {
	last release
	set  bool
}

func (l Limit) String() string { return l.last.String() }

// IsSet reports whether the bundle has a limit.
func (l Limit) IsSet() bool { return l.set }

// Holds reports whether the limit keeps an OpenShift cluster from its next minor version.
func (l Limit) Holds(p Platform) bool {
	last, current := l.last, p.openShift
	if current == lastOpenShift4 {
		current = firstOpenShift5
	}
	return l.set && !current.before(last)
}

// IsBelow reports whether a release of OpenShift is past the limit.
func (l Limit) IsBelow(p Platform) bool {
	return l.set && l.last.asOpenShift4().before(p.openShift.asOpenShift4())
}

// LimitOnV0 reads the values of a bundle's LimitProperty. OLM holds the cluster back for an error too.
//
// Upstream: openshift/operator-framework-olm, pkg/controller/operators/openshift/helpers.go, maxOpenShiftVersion.
func LimitOnV0(values []json.RawMessage) (Limit, error) {
	if len(values) == 0 {
		return Limit{}, nil
	} else if len(values) > 1 {
		return Limit{}, fmt.Errorf("defining more than one %q property is not allowed", LimitProperty)
	}
	text := strings.Trim(string(values[0]), `"`)
	if text == "" {
		return Limit{}, errors.New(`value cannot be "" (an empty string)`)
	}
	version, err := semver.ParseTolerant(text)
	if err != nil {
		return Limit{}, fmt.Errorf(`failed to parse "%s" as semver: %w`, text, err)
	}
	if version.Patch != 0 || len(version.Pre) > 0 {
		return Limit{}, fmt.Errorf("property %s must specify only <major>.<minor> version, got invalid value %s", LimitProperty, version)
	}
	return limitAt(version), nil
}

var majorMinor = regexp.MustCompile(`^[1-9]\d*\.(0|[1-9]\d*)$`)

// LimitOnV1 is LimitOnV0 for an extension's bundle, which may have neither a "v" nor a third number.
//
// Upstream: openshift/cluster-olm-operator, internal/versionutils/version_utils.go, ToAllowedSemver.
func LimitOnV1(values []json.RawMessage) (Limit, error) {
	if len(values) == 0 {
		return Limit{}, nil
	} else if len(values) > 1 {
		return Limit{}, fmt.Errorf("more than one %s found in bundle", LimitProperty)
	}
	text := string(values[0])
	var version semver.Version
	err := errors.New("invalid version format")
	if majorMinor.MatchString(text) || (json.Unmarshal(values[0], &text) == nil && !strings.HasPrefix(text, "v") && strings.Count(text, ".") == 1) {
		version, err = semver.ParseTolerant(text)
	}
	if err != nil {
		return Limit{}, fmt.Errorf("error converting to semver for version %s: %w", values[0], err)
	}
	return limitAt(version), nil
}

func limitAt(version semver.Version) Limit {
	return Limit{last: release{uint(version.Major), uint(version.Minor)}, set: true}
}
