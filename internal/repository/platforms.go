package repository

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/platform"
)

// platformName matches "v4.21", "4.21", "ocp-4-21", "catalog-v4.21.yaml", "v5.0" and "k8s-1.34", but no "4.21.0".
var platformName = regexp.MustCompile(`(?i)(?:^|[/_-]|[a-z]\.)((?:(?:v|ocp|openshift)?(4)|(?:v|ocp-?|openshift-?)(5)|(?:k8s|kubernetes)-?v?(1))[._-](\d{1,2}))(?:$|/|[._-][a-z])`)

// platformIn is the last platform that a path names, or else the zero value.
func platformIn(file string) (found platform.Platform) {
	for part := range strings.SplitSeq(file, "/") {
		switch match := platformName.FindStringSubmatch(part); {
		case match == nil:
		case match[4] != "":
			found, _ = platform.Kubernetes("1." + match[5]) // A release that is not known names no platform.
		default:
			found, _ = platform.Found("", match[2]+match[3]+"."+match[5]) // This parses.
		}
	}
	return found
}

// withoutPlatform is the same for the paths of one catalog on different platforms.
func withoutPlatform(file string) string {
	parts := strings.Split(file, "/")
	for i, part := range parts {
		if at := platformName.FindStringSubmatchIndex(part); at != nil {
			parts[i] = part[:at[2]] + "*" + part[at[3]:]
		}
	}
	return strings.Join(parts, "/")
}

// platformsOfPath is empty if neither the path nor its source names any.
func (r *Repository) platformsOfPath(file string) []platform.Platform {
	if stated := r.sourceOf(file).Platforms; len(stated) > 0 {
		return stated
	} else if named := platformIn(file); named.Named() {
		return []platform.Platform{named}
	}
	return nil
}

func inOrder(platforms []platform.Platform) []platform.Platform {
	return slices.Compact(slices.SortedFunc(slices.Values(platforms), platform.Compare))
}

// openShiftRange is a bundle's com.redhat.openshift.versions. An end that is not named is open.
type openShiftRange struct{ first, last platform.Platform }

var rangeForm = regexp.MustCompile(`^(=)?v?([345]\.\d+)(?:-v?([45]\.\d+))?$`)

// parseOpenShiftRange reads "v4.14" (from then on), "=v4.14" and "v4.14-v4.16". With an error, the range is open.
func parseOpenShiftRange(text string) (r openShiftRange, err error) {
	if text == "" {
		return r, nil
	}
	match := rangeForm.FindStringSubmatch(text)
	if match == nil || match[1] != "" && match[3] != "" {
		return r, fmt.Errorf(`%s is %q, but must be such as "v4.14", "=v4.14" or "v4.14-v4.16"`, openShiftKey, text)
	}
	if strings.HasPrefix(match[2], "3.") {
		match[2] = "4.0"
	}
	r.first, _ = platform.Found("", match[2]) // These parse.
	if match[1] != "" {
		r.last = r.first
	} else if match[3] != "" {
		r.last, _ = platform.Found("", match[3])
	}
	if !r.has(r.first) {
		return openShiftRange{}, fmt.Errorf("%s is %q, which ends before it starts", openShiftKey, text)
	}
	return r, nil
}

// has is true of any platform but OpenShift.
func (r openShiftRange) has(p platform.Platform) bool {
	return !p.IsOpenShift() || (!r.first.Named() || r.first.KubernetesMinor() <= p.KubernetesMinor()) && (!r.last.Named() || p.KubernetesMinor() <= r.last.KubernetesMinor())
}

// platformsOfBundles gives the worlds of bundle folders: those that are asked for, or the repository's, or else the releases
// of OpenShift that the bundles name, up to today's or the newest named.
func (r *Repository) platformsOfBundles(at string, sources []*bundleSource) []platform.Platform {
	for _, stated := range [][]platform.Platform{r.sourceOf(at).Platforms, r.Platforms, r.platforms} {
		if len(stated) > 0 {
			return inOrder(stated)
		}
	}
	var ends []platform.Platform
	for _, source := range sources {
		if span, _ := parseOpenShiftRange(source.annotations().openShift); span.first.Named() {
			ends = append(ends, span.first.Nearest(), cmp.Or(span.last, platform.OpenShiftOn(platform.Platform{})).Nearest())
		}
	}
	if ends = inOrder(ends); len(ends) == 0 {
		return []platform.Platform{{}}
	}
	route, _ := ends[0].Route(ends[len(ends)-1]) // There is none from a release to itself.
	return append(ends[:1], route...)
}
