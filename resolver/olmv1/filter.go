package olmv1

import (
	"fmt"
	"slices"

	ranges "github.com/Masterminds/semver/v3"
	"github.com/blang/semver/v4"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/catalogs"
)

// filter is a request, parsed.
type filter struct {
	selector labels.Selector
	// channels and versions are nil where any will do.
	channels []string
	versions *ranges.Constraints
	// from is the bundle from which an edge must lead, or nil if none is needed.
	from        *ocv1.BundleMetadata
	fromVersion version
}

// Upstream: internal/operator-controller/resolve/catalog.go, CatalogResolver.Resolve.
func newFilter(request ocv1.CatalogFilter, installed *ocv1.BundleMetadata) (filter, error) {
	var f filter
	var err error
	if f.selector, err = selectorOf(request); err != nil {
		return f, fmt.Errorf("desired catalog selector is invalid: %w", err)
	}
	if len(request.Channels) > 0 {
		f.channels = request.Channels
	}
	if request.Version != "" {
		if f.versions, err = ranges.NewConstraint(request.Version); err != nil {
			return f, fmt.Errorf("desired version range %q is invalid: %w", request.Version, err)
		}
	}
	if installed != nil && request.UpgradeConstraintPolicy != ocv1.UpgradeConstraintPolicySelfCertified {
		f.from, f.fromVersion = installed, parseVersion(installed.Version)
		if f.fromVersion.err != nil {
			return f, fmt.Errorf("error walking catalogs: error finding upgrade edges: failed to get version and release of installed bundle: %w", f.fromVersion.err)
		}
	}
	return f, nil
}

func selectorOf(request ocv1.CatalogFilter) (labels.Selector, error) {
	if request.Selector == nil {
		return labels.Everything(), nil
	}
	return metav1.LabelSelectorAsSelector(request.Selector)
}

// candidatesIn returns, in order of name, a catalog's bundles that pass every filter.
func (r *resolution) candidatesIn(catalog Catalog) ([]candidate, error) {
	pkg := catalog.Content.Package(r.Request.PackageName)
	if pkg == nil {
		return nil, nil
	}
	entries := r.filter.entriesOf(pkg)
	var candidates []candidate
	for _, bundle := range pkg.Bundles {
		offer, v := Offer{catalog.Name, bundle}, parseVersion(bundle.Version)
		reason, err := r.filter.judge(v, entries[bundle.Name])
		switch {
		case err != nil:
			return nil, err
		case reason != Chosen:
			r.note(offer, reason, Offer{})
		default:
			candidates = append(candidates, candidate{offer, v, isDeprecated(pkg, bundle), catalog.Priority, pkg})
		}
	}
	return candidates, nil
}

// entriesOf gives each bundle's entries in the requested channels. No other entry supplies an edge.
// Upstream: internal/operator-controller/catalogmetadata/filter/bundle_predicates.go, InAnyChannel.
func (f *filter) entriesOf(pkg *catalogs.Package) map[string][]*catalogs.Entry {
	if f.channels == nil && f.from == nil {
		return nil
	}
	entries := make(map[string][]*catalogs.Entry, len(pkg.Bundles))
	for _, channel := range pkg.Channels {
		if f.channels == nil || slices.Contains(f.channels, channel.Name) {
			for i, entry := range channel.Entries {
				entries[entry.Name] = append(entries[entry.Name], &channel.Entries[i])
			}
		}
	}
	return entries
}

// judge returns the first filter that a bundle fails, or Chosen.
// Upstream: internal/operator-controller/catalogmetadata/filter/successors.go, SuccessorsOf.
func (f *filter) judge(v version, entries []*catalogs.Entry) (Reason, error) {
	switch {
	case f.channels != nil && len(entries) == 0:
		return OutsideChannels, nil
	case f.versions != nil && !v.within(f.versions):
		return OutsideRange, nil
	case f.from == nil:
		return Chosen, nil
	}
	for _, entry := range entries {
		if entry.Replaces == f.from.Name || slices.Contains(entry.Skips, f.from.Name) {
			return Chosen, nil
		}
		if covered, err := skipRangeCovers(entry, f.fromVersion.Version); covered || err != nil {
			return Chosen, err
		}
	}
	if v.compare(f.fromVersion) == 0 {
		return Chosen, nil
	}
	return NoEdge, nil
}

// skipRangeCovers gives no edge for a range that does not parse.
// Upstream: internal/operator-controller/catalogmetadata/filter/successors.go, legacySuccessor.
func skipRangeCovers(entry *catalogs.Entry, installed semver.Version) (covered bool, crash error) {
	if entry.SkipRange == "" {
		return false, nil
	}
	defer func() {
		if recover() != nil {
			crash = &CrashError{entry: *entry}
		}
	}()
	contains, err := semver.ParseRange(entry.SkipRange)
	return err == nil && contains(installed), nil
}
