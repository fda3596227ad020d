package explain

import (
	"cmp"
	"slices"

	"github.com/olmspec/olmspec/internal/order"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// conflicts turns constraints that cannot all hold into causes. subject, if set, is a bundle that they rule out.
func (r resolutionV0) conflicts(core []olmv0.Constraint, subject olmv0.Ref) []Cause {
	var causes []Cause
	var demands []olmv0.Constraint
	if subject.Name != "" {
		demands = append(demands, olmv0.Constraint{Bundle: subject, Entries: []olmv0.Ref{subject}})
	}
	for _, c := range core {
		if cause, ok := r.missing(c); ok {
			causes = append(causes, cause)
		}
		switch c.Kind {
		case olmv0.BundleDeprecated:
			causes = append(causes, Cause{Kind: Deprecated, Bundle: r.bundle(c.Bundle)})
		case olmv0.OnePerAPI:
			causes = append(causes, r.apiConflict(c, core, subject)...)
		case olmv0.OrphanStays, olmv0.ChosenFirst:
			c.Entries = []olmv0.Ref{c.Bundle}
			demands = append(demands, c)
		case olmv0.BundleRequires, olmv0.SubscriptionRequires:
			if len(c.Entries) > 0 {
				demands = append(demands, c)
			} else if c.Kind == olmv0.BundleRequires {
				causes = append(causes, r.unmet(c))
			}
		}
	}
	for i, a := range demands {
		for _, b := range demands[i+1:] {
			if clash(a, b) {
				causes = append(causes, r.packageConflict(a, b))
			}
		}
	}
	causes = newestOfEach(causes)
	return append(r.links(demands, causes), causes...)
}

// clash reports whether two constraints want different bundles of one package. Two versions of one dependent do not
// clash, since only one of them is installed.
func clash(a, b olmv0.Constraint) bool {
	if a.Kind == olmv0.BundleRequires && b.Kind == olmv0.BundleRequires && a.Bundle.Package == b.Bundle.Package && a.Bundle != b.Bundle {
		return false
	}
	shared := false
	for _, x := range a.Entries {
		for _, y := range b.Entries {
			if x == y {
				return false
			}
			shared = shared || x.Package == y.Package
		}
	}
	return shared
}

// packageConflict describes a clash. Its Bundle is the side that could still change, and By is the side that is fixed.
func (r resolutionV0) packageConflict(a, b olmv0.Constraint) Cause {
	kinds := []olmv0.ConstraintKind{"", olmv0.BundleRequires, olmv0.SubscriptionRequires, olmv0.ChosenFirst, olmv0.OrphanStays}
	if cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), order.TrueLast(a.Bundle.Installed(), b.Bundle.Installed())) > 0 {
		a, b = b, a
	}
	c := Cause{Kind: PackageConflict, Bundle: r.bundle(a.Bundle)}
	switch a.Kind {
	case olmv0.BundleRequires:
		c.Needs = need(a.Requirement)
	case olmv0.SubscriptionRequires:
		c.Bundle = r.bundle(a.Entries[0])
	}
	switch {
	case b.Kind == olmv0.OrphanStays:
		orphan := r.orphan(c.Bundle, b.Bundle)
		orphan.Needs = c.Needs
		return orphan
	case b.Kind == olmv0.BundleRequires:
		c.By, c.ByNeeds = r.bundle(b.Bundle), need(b.Requirement)
		if a.Kind == "" {
			c.Kind = HeldBack
		}
	case b.Kind == olmv0.SubscriptionRequires && a.Kind == b.Kind:
		c.Kind, c.By, c.Others = TwoSubscriptions, r.bundle(b.Entries[0]), []string{a.Subscription, b.Subscription}
		c.Object = r.subscriptionRef(b.Subscription)
	case b.Kind == olmv0.SubscriptionRequires:
		installed, _ := find(b.Entries, olmv0.Ref.Installed)
		c.By, c.Object = r.bundle(cmp.Or(installed, b.Entries[0])), r.subscriptionRef(b.Subscription)
		// The same version may meet the need, in a channel or catalog that the Subscription does not follow.
		c.Detail = b.Spec.StartingCSV
		if c.By.Installed {
			c.Detail = ""
		}
	default:
		c.By = r.bundle(b.Bundle)
	}
	return c
}

// apiConflict names two providers of different packages that something in the core asks for.
func (r resolutionV0) apiConflict(c olmv0.Constraint, core []olmv0.Constraint, subject olmv0.Ref) []Cause {
	wanted := slices.DeleteFunc(slices.Clone(c.Entries), func(e olmv0.Ref) bool {
		return e != subject && !slices.ContainsFunc(core, func(d olmv0.Constraint) bool {
			return d.Bundle == e || d.Kind != olmv0.OnePerAPI && d.Kind != olmv0.OnePerPackage && slices.Contains(d.Entries, e)
		})
	})
	if len(wanted) == 0 {
		wanted = slices.Clone(c.Entries)
	}
	slices.SortStableFunc(wanted, func(a, b olmv0.Ref) int {
		return cmp.Or(order.TrueLast(b == subject, a == subject), order.TrueLast(b.Installed(), a.Installed()), versions.Compare(b.Version, a.Version))
	})
	first, causes := wanted[0], []Cause(nil)
	for _, other := range wanted {
		cause := Cause{Kind: APIConflict, Bundle: r.bundle(first), By: r.bundle(other), Detail: need(olmv0.Requirement{API: c.API})}
		if first.Installed() && !other.Installed() {
			cause.Bundle, cause.By = cause.By, cause.Bundle
		}
		sameParty := func(known Cause) bool {
			return known.Bundle.Package == cause.Bundle.Package && known.By.Package == cause.By.Package
		}
		// Two versions of one package share their APIs, which is no conflict worth naming.
		if cause.Bundle.Package != cause.By.Package && !slices.ContainsFunc(causes, sameParty) {
			causes = append(causes, cause)
		}
	}
	return causes
}

// newestOfEach keeps, of the causes that differ only in versions, the one about the newest bundle.
func newestOfEach(causes []Cause) []Cause {
	var kept []Cause
	for _, c := range causes {
		at := slices.IndexFunc(kept, func(k Cause) bool {
			return k.Kind == c.Kind && k.Bundle.Package == c.Bundle.Package && k.By.Package == c.By.Package && k.Object == c.Object
		})
		if at < 0 {
			kept = append(kept, c)
		} else if cmp.Or(versions.Compare(c.Bundle.Version, kept[at].Bundle.Version), order.TrueLast(c.By.Installed, kept[at].By.Installed)) > 0 {
			kept[at] = c
		}
	}
	return kept
}

// links are the chain of requirements from what was asked for to the bundles in conflict, less those that a cause states.
func (r resolutionV0) links(demands []olmv0.Constraint, causes []Cause) []Cause {
	var links []Cause
	for _, d := range demands {
		if d.Kind != olmv0.BundleRequires {
			continue
		}
		link := Cause{Kind: Requires, Bundle: r.bundle(d.Bundle), Needs: need(d.Requirement), By: r.bundle(d.Entries[0])}
		if !slices.ContainsFunc(causes, link.statedBy) {
			links = append(links, link)
		}
	}
	links = newestOfEach(links)
	// A link comes after the one that leads to it.
	depth := func(c Cause) (steps int) {
		for more := true; more && steps <= len(links); steps++ {
			c, more = find(links, func(l Cause) bool { return l.By.Package == c.Bundle.Package })
		}
		return steps
	}
	return slices.SortedStableFunc(slices.Values(links), func(a, b Cause) int { return depth(a) - depth(b) })
}

func (link Cause) statedBy(c Cause) bool {
	same := func(pkg, needs string) bool {
		return pkg == link.Bundle.Package && needs != "" && (needs == link.Needs || firstWord(needs) == link.By.Package)
	}
	return same(c.Bundle.Package, c.Needs) || same(c.By.Package, c.ByNeeds)
}
