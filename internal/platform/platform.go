// Package platform describes what OLM runs on: a release of Kubernetes or OpenShift, with its version, the APIs
// that it serves, and the namespace of its global catalogs.
package platform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	utilversion "k8s.io/apimachinery/pkg/util/version"

	"github.com/olmspec/olmspec/internal/suggest"
)

// Platform is a release of Kubernetes or OpenShift. The zero value is the default, which nobody has named.
type Platform struct {
	// openShift is zero for plain Kubernetes.
	openShift, kubernetes release
	patch                 uint
	// exact says that the patch was asked for, or found on a cluster.
	exact bool
}

// Forms is the help for a flag that Parse reads.
const Forms = "kubernetes:VERSION or openshift:VERSION, such as openshift:4.21"

// Parse reads "kubernetes:1.36" or "openshift:4.21". An empty text is the default.
func Parse(text string) (Platform, error) {
	if text == "" {
		return Platform{}, nil
	}
	name, version, found := strings.Cut(strings.ToLower(text), ":")
	switch {
	case !found:
		return Platform{}, fmt.Errorf("platform %q is not %s", text, Forms)
	case name == "kubernetes":
		return Kubernetes(version)
	case name == "openshift":
		return OpenShift(version)
	default:
		return Platform{}, suggest.Unknown("platform", name, []string{"kubernetes", "openshift"})
	}
}

// Kubernetes finds a release such as "1.36" or "1.36.2".
func Kubernetes(version string) (Platform, error) {
	parsed, err := parseKnown("Kubernetes", version, kubernetesReleases())
	if err != nil {
		return Platform{}, err
	}
	p := ofKubernetes(releaseOf(parsed))
	if len(parsed.Components()) > 2 {
		p.patch, p.exact = parsed.Patch(), true
	}
	return p, nil
}

// OpenShift finds a release such as "4.21". A patch version makes no difference.
func OpenShift(version string) (Platform, error) {
	parsed, err := parseKnown("OpenShift", version, openShiftReleases())
	if err != nil {
		return Platform{}, err
	}
	return ofOpenShift(releaseOf(parsed)), nil
}

func parseKnown(name, version string, known []release) (*utilversion.Version, error) {
	newest := known[len(known)-1]
	parsed, err := utilversion.ParseGeneric(version)
	if err != nil || strings.TrimPrefix(version, "v") != parsed.String() || len(parsed.Components()) > 3 {
		return nil, fmt.Errorf("%q is no version of %s, such as %q", version, name, newest)
	}
	if !slices.Contains(known, releaseOf(parsed)) {
		return nil, fmt.Errorf("%s %s is not known; this release of olmspec knows %s to %s", name, version, known[0], newest)
	}
	return parsed, nil
}

// Found is the platform of a real cluster, from the versions that it reports. Either may be empty. A release
// outside the tables has the APIs of the nearest one in them.
func Found(kubernetesVersion, openShiftVersion string) (Platform, error) {
	var p Platform
	if kubernetesVersion == "" && openShiftVersion == "" {
		return p, errors.New("the cluster reports no version")
	}
	if openShiftVersion != "" {
		parsed, err := utilversion.ParseGeneric(openShiftVersion)
		if err != nil {
			return p, fmt.Errorf("the version of OpenShift: %w", err)
		}
		p = ofOpenShift(releaseOf(parsed))
	}
	if kubernetesVersion != "" {
		parsed, err := utilversion.ParseGeneric(kubernetesVersion)
		if err != nil {
			return p, fmt.Errorf("the version of Kubernetes: %w", err)
		}
		p.kubernetes, p.patch, p.exact = releaseOf(parsed), parsed.Patch(), true
	}
	return p, nil
}

// Named reports whether p was asked for or found, and is not merely the default.
func (p Platform) Named() bool { return p != Platform{} }

// Known reports whether the tables cover p.
func (p Platform) Known() bool {
	return slices.Contains(kubernetesReleases(), p.filled().kubernetes) && (!p.IsOpenShift() || slices.Contains(openShiftReleases(), p.openShift))
}

// Nearest is p if it is Known, and else the first or the last known release of its distribution.
func (p Platform) Nearest() Platform {
	switch known := p.siblings(); {
	case p.Known():
		return p
	case p.kubernetes.before(firstKubernetes):
		return known[0]
	default:
		return known[len(known)-1]
	}
}

func (p Platform) filled() Platform { return cmp.Or(p, ofKubernetes(defaultKubernetes)) }

// IsOpenShift reports whether p is a release of OpenShift.
func (p Platform) IsOpenShift() bool { return p.openShift != release{} }

// Distribution is "Kubernetes" or "OpenShift".
func (p Platform) Distribution() string {
	if p.IsOpenShift() {
		return "OpenShift"
	}
	return "Kubernetes"
}

// Version is that of the distribution, such as "4.21".
func (p Platform) Version() string {
	switch {
	case p.IsOpenShift():
		return p.openShift.String()
	case p.exact:
		return p.KubernetesVersion()
	default:
		return p.filled().kubernetes.String()
	}
}

// String is what Parse reads, such as "openshift:4.21".
func (p Platform) String() string { return strings.ToLower(p.Distribution()) + ":" + p.Version() }

// Compare orders by distribution, and then from the oldest release.
func Compare(a, b Platform) int {
	return cmp.Or(cmp.Compare(a.Distribution(), b.Distribution()), cmp.Compare(a.KubernetesMinor(), b.KubernetesMinor()), cmp.Compare(a.Version(), b.Version()))
}

// Title is such as "OpenShift 4.21".
func (p Platform) Title() string { return p.Distribution() + " " + p.Version() }

// KubernetesVersion is what the API server reports, such as "1.34.3".
func (p Platform) KubernetesVersion() string {
	p = p.filled()
	return fmt.Sprintf("%s.%d", p.kubernetes, p.patch)
}

// KubernetesMinor is the 34 of 1.34.
func (p Platform) KubernetesMinor() uint { return p.filled().kubernetes.minor }

// CatalogNamespace is where OLM v0 finds global catalogs.
func (p Platform) CatalogNamespace() string {
	if p.IsOpenShift() {
		return "openshift-marketplace"
	}
	return "olm"
}

// HasOLMv1 reports whether OLM v1 can run on p. OpenShift brings its own.
func (p Platform) HasOLMv1() bool { return !p.IsOpenShift() || !p.openShift.before(firstWithOLMv1) }

// On returns p as a real cluster would give it, with that cluster's patch version. It reports false if the
// cluster has another version, or is OpenShift and p is not that release. A p that is not named fits any cluster.
func (p Platform) On(found Platform) (Platform, bool) {
	if !p.Named() {
		return found, true
	}
	found = found.filled()
	fits := p.kubernetes == found.kubernetes && (!p.exact || p.patch == found.patch) && (!found.IsOpenShift() || p.openShift == found.openShift)
	if fits {
		p.patch = found.patch
	}
	return p, fits
}

// Route lists the platforms that an upgrade from p passes, one for each minor version, and to last.
func (p Platform) Route(to Platform) ([]Platform, error) {
	p, to = p.filled(), to.filled()
	switch {
	case p.IsOpenShift() != to.IsOpenShift():
		return nil, fmt.Errorf("%s cannot be upgraded to %s", p.Title(), to.Title())
	case p.kubernetes == to.kubernetes && !p.IsOpenShift() && p.patch < to.patch:
		return []Platform{to}, nil
	case !p.kubernetes.before(to.kubernetes):
		return nil, fmt.Errorf("%s is no upgrade from %s", to.Title(), p.Title())
	}
	var route []Platform
	for _, between := range p.siblings() {
		if p.kubernetes.before(between.kubernetes) && between.kubernetes.before(to.kubernetes) {
			route = append(route, between)
		}
	}
	return append(route, to), nil
}

// siblings lists the known releases of p's distribution, oldest first.
func (p Platform) siblings() []Platform {
	releases, of := kubernetesReleases(), ofKubernetes
	if p.IsOpenShift() {
		releases, of = openShiftReleases(), ofOpenShift
	}
	all := make([]Platform, len(releases))
	for i, r := range releases {
		all[i] = of(r)
	}
	return all
}

// IsBelow reports whether p is too old for a CSV's minKubeVersion. One that is malformed asks for nothing here.
func (p Platform) IsBelow(minKubeVersion string) bool {
	minimum, err := utilversion.ParseGeneric(minKubeVersion)
	return err == nil && utilversion.MustParseGeneric(p.KubernetesVersion()).LessThan(minimum)
}

// AtLeast returns the oldest release of p's distribution, from p on, that meets a CSV's minKubeVersion.
func (p Platform) AtLeast(minKubeVersion string) (Platform, bool) {
	for _, candidate := range append([]Platform{p}, p.siblings()...) {
		if !candidate.IsBelow(minKubeVersion) {
			return candidate, true
		}
	}
	return p, false
}
