package olmv0_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

type row = catalogs.Row

func table(tb testing.TB, rows ...row) *catalogs.Catalog {
	tb.Helper()
	content, err := catalogs.FromRows(rows)
	if err != nil {
		tb.Fatal(err)
	}
	return content
}

func withProperty(tb testing.TB, content *catalogs.Catalog, pkg, version, propertyType, value string) *catalogs.Catalog {
	tb.Helper()
	content, err := content.WithProperty(pkg, version, propertyType, []byte(value))
	if err != nil {
		tb.Fatal(err)
	}
	return content
}

// problem subscribes to each package on channel "stable" of the one catalog, "main".
func problem(content *catalogs.Catalog, packages ...string) olmv0.Problem {
	p := olmv0.Problem{Namespace: "ns", Catalogs: []olmv0.Catalog{{Name: "main", Namespace: "olm", Content: content}}}
	for _, pkg := range packages {
		p.Subscriptions = append(p.Subscriptions, subscription(pkg))
	}
	return p
}

func subscription(pkg string) *v1alpha1.Subscription {
	s := &v1alpha1.Subscription{Spec: &v1alpha1.SubscriptionSpec{
		Package: pkg, Channel: "stable", CatalogSource: "main", CatalogSourceNamespace: "olm",
	}}
	s.Name, s.Namespace = pkg, "ns"
	return s
}

// running adds a CSV for each "package version" of the first catalog, owned by the Subscription of that name if any.
func running(tb testing.TB, p olmv0.Problem, bundles ...string) olmv0.Problem {
	tb.Helper()
	for _, text := range bundles {
		pkg, version, _ := strings.Cut(text, " ")
		bundle := p.Catalogs[0].Content.Package(pkg).BundleAt(version)
		var properties []string
		for _, property := range bundle.Properties {
			properties = append(properties, fmt.Sprintf(`{"type":%q,"value":%s}`, property.Type, property.Value))
		}
		csv := &v1alpha1.ClusterServiceVersion{}
		csv.Name, csv.Namespace, csv.Spec.Version.Version = bundle.Name, p.Namespace, semver.MustParse(version)
		csv.Annotations = map[string]string{olmv0.PropertiesAnnotation: `{"properties":[` + strings.Join(properties, ",") + `]}`}
		p.CSVs = append(p.CSVs, csv)
		for _, s := range p.Subscriptions {
			if s.Name == pkg {
				s.Status.InstalledCSV, s.Status.CurrentCSV = csv.Name, csv.Name
			}
		}
	}
	return p
}

func names(d olmv0.Decision, err error) string {
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, install := range d.Installs {
		all = append(all, install.Bundle.Name)
	}
	return strings.Join(all, " ")
}

// alternatives resolves once for each answer, and returns the sorted results.
func alternatives(p olmv0.Problem) []string {
	var results []string
	for scripts := []chance.Script{nil}; len(scripts) > 0; scripts = append(scripts[1:], p.Chooser.Untried()...) {
		p.Chooser = chance.Replay(scripts[0])
		results = append(results, names(olmv0.Resolve(p)))
	}
	slices.Sort(results)
	return results
}
