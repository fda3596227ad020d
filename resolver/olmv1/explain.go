package olmv1

import (
	"cmp"
	"slices"
)

// Verdict is what became of one bundle in a resolution.
type Verdict struct {
	Offer
	Reason Reason
	// Rival is what the bundle lost to or tied with, if anything. For OtherCatalogDown it names only a catalog.
	Rival Offer
}

// Reason is the first rule that put a bundle out. The rules apply in the order listed.
type Reason int

const (
	// Chosen is the verdict on the one bundle that resolution returns.
	Chosen Reason = iota
	// CatalogNotSelected says that the catalog's labels do not match the selector.
	CatalogNotSelected
	// CatalogUnavailable says that the catalog's availabilityMode is Unavailable.
	CatalogUnavailable
	// OtherCatalogDown says that another selected catalog is not being served, which fails the whole resolution.
	OtherCatalogDown
	// OutsideChannels says that no requested channel lists the bundle.
	OutsideChannels
	// OutsideRange says that the bundle's version is not in the requested range.
	OutsideRange
	// NoEdge says that no entry for the bundle, in the requested channels, replaces or skips the installed one.
	NoEdge
	// InstalledIsKept is for the variant keep-installed-version.
	InstalledIsKept
	// Deprecated says that the bundle is, and its rival is not.
	Deprecated
	// InvalidVersion says that the bundle's version does not parse.
	InvalidVersion
	// LowerVersion says that a rival in the same catalog has a higher version or release.
	LowerVersion
	// SameVersion says that chance chose an equal rival in the same catalog.
	SameVersion
	// LowerPriority says that the rival's catalog has a higher priority.
	LowerPriority
	// SamePriority says that the rival's catalog shares the highest priority, so neither is chosen.
	SamePriority
	// HasDependency says that the bundle won, and was then refused.
	HasDependency
)

// Explain gives a verdict on each bundle of the package, in every catalog that has content, in order of catalog
// and name. The error is that of Resolve. A request that does not parse has no verdicts.
func Explain(problem Problem) ([]Verdict, error) {
	var verdicts []Verdict
	r := resolution{Problem: problem, record: func(v Verdict) { verdicts = append(verdicts, v) }}
	_, err := r.run()
	slices.SortFunc(verdicts, func(a, b Verdict) int {
		return cmp.Or(cmp.Compare(a.Catalog, b.Catalog), cmp.Compare(a.Bundle.Name, b.Bundle.Name))
	})
	return verdicts, err
}

func (r *resolution) note(offer Offer, reason Reason, rival Offer) {
	if r.record != nil {
		r.record(Verdict{offer, reason, rival})
	}
}

func (r *resolution) loseAll(catalog Catalog, reason Reason, rival Offer) {
	if r.record == nil || catalog.Content == nil {
		return
	}
	if pkg := catalog.Content.Package(r.Request.PackageName); pkg != nil {
		for _, bundle := range pkg.Bundles {
			r.note(Offer{catalog.Name, bundle}, reason, rival)
		}
	}
}
