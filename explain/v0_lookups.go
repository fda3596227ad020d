package explain

import (
	"cmp"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// bundle fills in, for an installed CSV, where it came from and which channel it follows.
func (r resolutionV0) bundle(ref olmv0.Ref) Bundle {
	b := Bundle{Package: ref.Package, Version: ref.Version, Name: ref.Name, Catalog: ref.Catalog.Name, Channel: ref.Channel}
	if !ref.Installed() {
		return b
	}
	b.Installed, b.Catalog = true, ""
	if csv, ok := find(r.CSVs, func(csv *v1alpha1.ClusterServiceVersion) bool { return csv.Name == ref.Name }); ok {
		found := cluster.BundleOf(csv)
		b.Package, b.Catalog = cmp.Or(b.Package, found.Package), found.Catalog
	}
	if sub, ok := find(r.Subscriptions, func(s *v1alpha1.Subscription) bool { return s.Spec != nil && s.Status.InstalledCSV == ref.Name }); ok {
		b.Catalog, b.Channel = cmp.Or(b.Catalog, sub.Spec.CatalogSource), sub.Spec.Channel
		if p := r.packageIn(sub.Spec.CatalogSource, b.Package); p != nil {
			b.Channel = cmp.Or(b.Channel, p.DefaultChannel)
		}
	}
	return b
}

// followed is the chosen bundle in the catalog from which its upgrades come.
func (r resolutionV0) followed(chosen olmv0.Verdict) Bundle {
	b := r.bundle(chosen.Ref)
	if sub := r.subscription(chosen.Subscription); sub != nil {
		b.Catalog = cmp.Or(sub.Spec.CatalogSource, b.Catalog)
	}
	return b
}

func (r resolutionV0) isHead(b Bundle) bool {
	p := r.packageIn(b.Catalog, b.Package)
	return p != nil && p.Channel(b.Channel) != nil && slices.Contains(p.Channel(b.Channel).Heads(), b.Name)
}

func (r resolutionV0) packageIn(catalog, pkg string) *catalogs.Package {
	for _, c := range r.Catalogs {
		if c.Name == catalog && c.Content != nil && c.Content.Package(pkg) != nil {
			return c.Content.Package(pkg)
		}
	}
	return nil
}

func (r resolutionV0) subscription(name string) *v1alpha1.Subscription {
	sub, _ := find(r.Subscriptions, func(s *v1alpha1.Subscription) bool { return s.Name == name && s.Spec != nil })
	return sub
}

func (r resolutionV0) subscriptionRef(name string) object.Ref {
	return object.Subscription.Ref(r.Namespace, name)
}

// installedFor is a Subscription's installed CSV, or the zero Bundle.
func (r resolutionV0) installedFor(subscription string) Bundle {
	sub := r.subscription(subscription)
	for _, csv := range r.CSVs {
		if sub != nil && csv.Name == sub.Status.InstalledCSV {
			return Bundle{Package: sub.Spec.Package, Version: csv.Spec.Version.String(), Name: csv.Name, Installed: true}
		}
	}
	return Bundle{}
}
