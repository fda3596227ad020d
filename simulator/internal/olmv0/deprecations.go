package olmv0

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// subscribedPackage returns a Subscription's package as its catalog serves it now, or nil.
func (o *OLM) subscribedPackage(sub *v1alpha1.Subscription) *catalogs.Package {
	catalog := store.Get[*v1alpha1.CatalogSource](o.Store, sub.Spec.CatalogSourceNamespace, sub.Spec.CatalogSource)
	if catalog == nil {
		return nil
	}
	content, err := o.contentOf(catalog)
	if err != nil {
		return nil
	}
	return content.Package(sub.Spec.Package)
}

// reportDeprecations leaves the conditions as they are unless the subscribed channel has the installed bundle.
//
// Upstream: pkg/controller/operators/catalog/subscription/reconciler.go, updateDeprecatedStatus.
func (d *draft) reportDeprecations(pkg *catalogs.Package) {
	if pkg == nil || (len(pkg.Deprecations) == 0 && !d.has(v1alpha1.SubscriptionDeprecated)) || !d.installedIsEntryOf(pkg) {
		return
	}
	var messages []string
	for _, part := range []struct {
		condition v1alpha1.SubscriptionConditionType
		schema    catalogs.Schema
		name      string
	}{
		{v1alpha1.SubscriptionPackageDeprecated, catalogs.SchemaPackage, pkg.Name},
		{v1alpha1.SubscriptionChannelDeprecated, catalogs.SchemaChannel, d.Spec.Channel},
		{v1alpha1.SubscriptionBundleDeprecated, catalogs.SchemaBundle, d.Status.InstalledCSV},
	} {
		i := slices.IndexFunc(pkg.Deprecations, func(entry catalogs.Deprecation) bool {
			return entry.Schema == part.schema && cmp.Or(entry.Name, pkg.Name) == part.name
		})
		if i < 0 {
			d.remove(part.condition)
			continue
		}
		message := fmt.Sprintf("%s/%s: %s", part.schema, part.name, pkg.Deprecations[i].Message)
		d.raise(part.condition, "", message)
		messages = append(messages, message)
	}
	if messages == nil {
		d.remove(v1alpha1.SubscriptionDeprecated)
	} else {
		d.raise(v1alpha1.SubscriptionDeprecated, "", strings.Join(messages, "; "))
	}
}

func (d *draft) installedIsEntryOf(pkg *catalogs.Package) bool {
	if d.Spec.Channel == "" {
		return pkg.Bundle(d.Status.InstalledCSV) != nil
	}
	channel := pkg.Channel(d.Spec.Channel)
	return channel != nil && slices.ContainsFunc(channel.Entries, func(entry catalogs.Entry) bool { return entry.Name == d.Status.InstalledCSV })
}
