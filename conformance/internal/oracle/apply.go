package oracle

import (
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// Subscribe returns a namespace that sees one global catalog and has one Subscription to it.
func Subscribe(content *catalogs.Catalog, pkg, channel, startingCSV string) olmv0.Problem {
	return olmv0.Problem{
		Namespace: "team",
		Catalogs:  []olmv0.Catalog{{Name: "main", Namespace: GlobalNamespace, Content: content}},
		Subscriptions: []*v1alpha1.Subscription{{
			ObjectMeta: metav1.ObjectMeta{Name: pkg, Namespace: "team"},
			Spec: &v1alpha1.SubscriptionSpec{
				CatalogSource: "main", CatalogSourceNamespace: GlobalNamespace, Package: pkg, Channel: channel, StartingCSV: startingCSV,
			},
		}},
	}
}

// CSV returns as much of the bundle's CSV as a resolver reads.
func (i Install) CSV(namespace string) *v1alpha1.ClusterServiceVersion {
	csv := &v1alpha1.ClusterServiceVersion{ObjectMeta: metav1.ObjectMeta{
		Name: i.Name, Namespace: namespace, Annotations: map[string]string{olmv0.PropertiesAnnotation: i.Properties},
	}}
	csv.Spec.Version.Version = semver.MustParse(i.Version)
	return csv
}

// Apply returns the problem as it is once the outcome's plan has run and every CSV has succeeded.
func (o Outcome) Apply(p olmv0.Problem) olmv0.Problem {
	p.Subscriptions, p.CSVs = slices.Clone(p.Subscriptions), slices.Clone(p.CSVs)
	for _, install := range o.Installs {
		gone := []string{install.Name}
		follow := func(s *v1alpha1.Subscription) *v1alpha1.Subscription {
			moved := *s
			moved.Status.InstalledCSV, moved.Status.CurrentCSV = install.Name, install.Name
			return &moved
		}
		for i, s := range p.Subscriptions {
			// A Subscription whose pending plan has this bundle has made its move already.
			if slices.Contains(install.Moves, s.Name) || install.Generated == nil && s.Status.CurrentCSV == install.Name {
				gone, p.Subscriptions[i] = append(gone, s.Status.InstalledCSV), follow(s)
			}
		}
		if install.Generated != nil {
			p.Subscriptions = append(p.Subscriptions, follow(install.Generated))
		}
		p.CSVs = slices.DeleteFunc(p.CSVs, func(csv *v1alpha1.ClusterServiceVersion) bool { return slices.Contains(gone, csv.Name) })
		p.CSVs = append(p.CSVs, install.CSV(p.Namespace))
	}
	slices.SortFunc(p.Subscriptions, func(a, b *v1alpha1.Subscription) int { return strings.Compare(a.Name, b.Name) })
	return p
}

// State names what the problem's Subscriptions are at. A walk that comes to one state twice is a loop.
func State(p olmv0.Problem) string {
	var state strings.Builder
	for _, s := range p.Subscriptions {
		at := s.Status.InstalledCSV
		if at == "" {
			at = "start " + s.Spec.StartingCSV
		}
		state.WriteString(s.Name + " " + s.Spec.Channel + " " + at + "; ")
	}
	return state.String()
}
