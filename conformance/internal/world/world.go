// Package world makes small random namespaces for both resolvers, and writes one down as a scenario.
package world

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// Namespace is the one that is resolved.
const Namespace = "team"

// World is a namespace at one moment, with the catalogs that it sees.
type World struct {
	Catalogs      []Catalog
	Subscriptions []Subscription
	CSVs          []CSV
	FailForward   bool
}

// Catalog is a bundle table, and the properties that a table cannot say.
type Catalog struct {
	Name        string
	Local       bool
	Priority    int
	Unreachable bool
	Rows        []catalogs.Row
	Properties  []Property
}

// Property is one more property of a bundle. Its value is JSON.
type Property struct{ Package, Version, Type, Value string }

// Subscription has an empty Catalog or Channel if it names none.
type Subscription struct {
	Name, Package, Catalog, Channel, StartingVersion string
	// InstalledVersion may be that of a CSV which is gone.
	InstalledVersion string
	// PlannedVersion is that of a currentCSV which a plan has yet to install.
	PlannedVersion string
}

// CSV is an installed operator. Source holds its bundle alone.
type CSV struct {
	Package, Version string
	Source           Catalog
	Unannotated      bool
	ReplacesVersion  string
	Phase            v1alpha1.ClusterServiceVersionPhase
}

func bundleName(pkg, version string) string {
	if version == "" {
		return ""
	}
	return versions.BundleName(pkg, version)
}

func (c Catalog) namespace() string {
	if c.Local {
		return Namespace
	}
	return oracle.GlobalNamespace
}

func (c Catalog) content() (*catalogs.Catalog, error) {
	content, err := catalogs.FromRows(c.Rows)
	for i := 0; err == nil && i < len(c.Properties); i++ {
		p := c.Properties[i]
		content, err = content.WithProperty(p.Package, p.Version, p.Type, []byte(p.Value))
	}
	return content, err
}

// Problem builds the world's objects, Subscriptions in order of name.
func (w World) Problem() (olmv0.Problem, error) {
	p := olmv0.Problem{Namespace: Namespace, FailForward: w.FailForward}
	for _, c := range w.Catalogs {
		content, err := c.content()
		if err != nil {
			return p, err
		}
		catalog := olmv0.Catalog{Name: c.Name, Namespace: c.namespace(), Priority: c.Priority, Content: content}
		if c.Unreachable {
			catalog.Err = errors.New(oracle.Unconnected(catalog.Namespace, catalog.Name))
		}
		p.Catalogs = append(p.Catalogs, catalog)
	}
	for _, s := range w.Subscriptions {
		p.Subscriptions = append(p.Subscriptions, w.subscription(s))
	}
	slices.SortFunc(p.Subscriptions, func(a, b *v1alpha1.Subscription) int { return strings.Compare(a.Name, b.Name) })
	for _, c := range w.CSVs {
		csv, err := c.object()
		if err != nil {
			return p, err
		}
		p.CSVs = append(p.CSVs, csv)
	}
	return p, nil
}

func (w World) subscription(s Subscription) *v1alpha1.Subscription {
	object := &v1alpha1.Subscription{
		ObjectMeta: metav1.ObjectMeta{Name: s.Name, Namespace: Namespace},
		Spec: &v1alpha1.SubscriptionSpec{
			Package: s.Package, Channel: s.Channel, CatalogSource: s.Catalog, StartingCSV: bundleName(s.Package, s.StartingVersion),
		},
	}
	if s.Catalog != "" {
		object.Spec.CatalogSourceNamespace = oracle.GlobalNamespace
	}
	if at := slices.IndexFunc(w.Catalogs, func(c Catalog) bool { return c.Name == s.Catalog }); at >= 0 {
		object.Spec.CatalogSourceNamespace = w.Catalogs[at].namespace()
	}
	object.Status.InstalledCSV = bundleName(s.Package, s.InstalledVersion)
	object.Status.CurrentCSV = bundleName(s.Package, cmp.Or(s.PlannedVersion, s.InstalledVersion))
	return object
}

func (c CSV) object() (*v1alpha1.ClusterServiceVersion, error) {
	content, err := c.Source.content()
	if err != nil {
		return nil, err
	}
	bundle := content.Package(c.Package).Bundles[0]
	annotation, err := json.Marshal(struct {
		Properties []catalogs.Property `json:"properties"`
	}{bundle.Properties})
	if err != nil {
		return nil, err
	}
	csv := oracle.Install{Name: bundle.Name, Version: bundle.Version, Properties: string(annotation)}.CSV(Namespace)
	csv.Spec.Replaces, csv.Status.Phase = bundleName(c.Package, c.ReplacesVersion), c.Phase
	if c.Unannotated {
		manifests, err := bundle.Manifests()
		if err != nil {
			return nil, err
		}
		csv.Annotations, csv.Spec.CustomResourceDefinitions = nil, manifests.CSV.Spec.CustomResourceDefinitions
	}
	return csv, nil
}
