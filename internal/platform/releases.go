package platform

import (
	"cmp"
	"fmt"

	utilversion "k8s.io/apimachinery/pkg/util/version"
)

// release is a minor version.
type release struct{ major, minor uint }

func releaseOf(version *utilversion.Version) release {
	return release{version.Major(), version.Minor()}
}

func (r release) String() string { return fmt.Sprintf("%d.%d", r.major, r.minor) }

func (r release) before(other release) bool {
	return cmp.Or(cmp.Compare(r.major, other.major), cmp.Compare(r.minor, other.minor)) < 0
}

var (
	defaultKubernetes = release{1, 34}
	firstKubernetes   = release{1, 21}
	// patches holds the patch version of each release from the first on: the newest tag of k8s.io/api, but for
	// the default release, which has that of the local back end.
	patches = []uint{14, 17, 17, 17, 16, 15, 16, 15, 15, 14, 14, 13, 13, 3, 7, 3, 0}

	// firstOpenShift is built on firstKubernetes, and each later one on the next. Upstream: openshift/api, go.mod.
	firstOpenShift = release{4, 8}
	// firstWithOLMv1 is also the first whose cluster-olm-operator reads olm.maxOpenShiftVersion.
	firstWithOLMv1 = release{4, 18}
	// OpenShift 4.23 and 5.0 are one release under two names.
	lastOpenShift4, firstOpenShift5 = release{4, 23}, release{5, 0}
)

func kubernetesReleases() []release {
	return through(firstKubernetes, firstKubernetes.minor+uint(len(patches))-1)
}

func openShiftReleases() []release {
	return append(through(firstOpenShift, lastOpenShift4.minor), firstOpenShift5)
}

func through(first release, lastMinor uint) []release {
	var all []release
	for r := first; r.minor <= lastMinor; r.minor++ {
		all = append(all, r)
	}
	return all
}

func ofKubernetes(r release) Platform {
	p := Platform{kubernetes: r}
	if i := r.minor - firstKubernetes.minor; i < uint(len(patches)) {
		p.patch = patches[i]
	}
	return p
}

func ofOpenShift(r release) Platform {
	p := ofKubernetes(release{1, firstKubernetes.minor + r.asOpenShift4().minor - firstOpenShift.minor})
	p.openShift = r
	return p
}

// asOpenShift4 counts on from 4.23 where OpenShift counts from 5.0.
func (r release) asOpenShift4() release {
	if r.major == firstOpenShift5.major {
		return release{lastOpenShift4.major, lastOpenShift4.minor + r.minor}
	}
	return r
}

// OpenShiftOn returns the release of OpenShift that is built on p's Kubernetes, or else the nearest that is known.
func OpenShiftOn(p Platform) Platform {
	p = p.filled()
	minor := max(p.kubernetes.minor, firstKubernetes.minor) - firstKubernetes.minor + firstOpenShift.minor
	found := ofOpenShift(release{firstOpenShift.major, min(minor, lastOpenShift4.minor)})
	if found.kubernetes == p.kubernetes {
		found.patch, found.exact = p.patch, p.exact
	}
	return found
}
