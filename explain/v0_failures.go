package explain

import (
	"errors"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// whyFailed explains a failed resolution, which stops pkg whether or not it has a part in it.
func (r resolutionV0) whyFailed(pkg string) []Cause {
	unsatisfiable, ok := errors.AsType[*olmv0.UnsatisfiableError](r.err)
	if !ok {
		return r.whyPrevented()
	}
	causes := r.conflicts(unsatisfiable.Constraints, olmv0.Ref{})
	subscribed := slices.ContainsFunc(r.Subscriptions, func(s *v1alpha1.Subscription) bool { return cluster.RequestedPackage(s) == pkg })
	if subscribed && !slices.Contains(Explanation{Causes: causes}.Packages(), pkg) {
		causes = append(causes, Cause{Kind: Bystander, Bundle: Bundle{Package: pkg}})
	}
	return causes
}

func (r resolutionV0) whyPrevented() []Cause {
	var causes []Cause
	for _, c := range r.Catalogs {
		if c.Err != nil {
			causes = append(causes, Cause{Kind: CatalogDown, Object: object.CatalogSource.Ref(c.Namespace, c.Name), Detail: c.Name})
		}
	}
	if causes == nil {
		return []Cause{{Kind: Unresolvable, Detail: r.err.Error()}}
	}
	return causes
}

// missing explains a Subscription whose catalog, package, channel or startingCSV does not exist, if the constraint is that.
func (r resolutionV0) missing(c olmv0.Constraint) (Cause, bool) {
	if c.Spec == nil {
		return Cause{}, false
	}
	cause := Cause{Object: r.subscriptionRef(c.Subscription), Bundle: Bundle{Package: c.Spec.Package, Catalog: c.Spec.CatalogSource}}
	p := r.packageIn(c.Spec.CatalogSource, c.Spec.Package)
	switch c.Kind {
	case olmv0.CatalogEmpty:
		cause.Kind, cause.Detail, cause.Others = NoCatalog, c.Spec.CatalogSourceNamespace, r.catalogsWith(c.Spec.Package)
	case olmv0.PackageMissing:
		cause.Kind, cause.Others = NoPackage, r.catalogsWith(c.Spec.Package)
	case olmv0.ChannelMissing:
		cause.Kind, cause.Bundle.Channel, cause.Others = NoChannel, c.Spec.Channel, p.ChannelNames()
	case olmv0.StartingCSVMissing:
		cause.Kind, cause.Bundle.Name, cause.Bundle.Channel = NoVersion, c.Spec.StartingCSV, c.Spec.Channel
		cause.Others = versionsOf(p, c.Spec.Channel)
	default:
		return Cause{}, false
	}
	return cause, true
}

func (r resolutionV0) catalogsWith(pkg string) []string {
	var names []string
	for _, c := range r.Catalogs {
		if c.Content != nil && c.Content.Package(pkg) != nil {
			names = append(names, c.Name)
		}
	}
	return names
}

// unmet explains a requirement that has no candidate.
func (r resolutionV0) unmet(c olmv0.Constraint) Cause {
	cause := Cause{Kind: UnmetRequirement, Bundle: r.bundle(c.Bundle), Needs: need(c.Requirement), By: Bundle{Package: c.Requirement.Package}}
	for _, name := range r.catalogsWith(c.Requirement.Package) {
		cause.Others = append(cause.Others, versionsOf(r.packageIn(name, c.Requirement.Package), "")...)
	}
	cause.Others = inOrder(cause.Others)
	// A version in the range that is no candidate is one that its channels skip.
	cause.By.Version, _ = find(cause.Others, func(version string) bool { return inRange(version, c.Requirement.Range) })
	return cause
}

func (r resolutionV0) orphan(blocked Bundle, csv olmv0.Ref) Cause {
	return Cause{Kind: OrphanedCSV, Bundle: blocked, By: r.bundle(csv), Object: object.ClusterServiceVersion.Ref(r.Namespace, csv.Name)}
}
