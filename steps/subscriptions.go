package steps

import (
	"fmt"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/versions"
)

const (
	withManualApproval = "with manual approval"
	approvalField      = "spec.installPlanApproval"
)

func subscriptionSteps() []Step {
	return []Step{{
		Phrase: `I subscribe to "P" [on channel "CH"] [from catalog "C"] [starting at "V"]` + inNamespace + ` [with manual approval]`,
		Help:   "Creates a Subscription named after the package. With no channel it takes the default one, and with no catalog the only one that has the package.",
		Example: `When I subscribe to "app" on channel "stable" starting at "1.0.0"
Then "app" went through "1.0.0, 1.1.0"`,
		APIs: onlyV0, starts: true, run: func(c *call) error { return c.subscribe(c.clause("CH"), c.clause("V"), c.endsWith(withManualApproval)) },
	}, {
		Phrase: string(phrase.SubscriptionChannel) + inNamespace,
		Help:   "S is a Subscription's name, or else its package.",
		Example: `Given I subscribe to "app"
When I switch subscription "app" to channel "fast"
Then "app" is installed at "2.0.0"`,
		APIs: onlyV0, run: onRequest("S", func(c *call, sub object.Ref) error { return c.setChannel(sub, c.arg("CH")) }),
	}, {
		Phrase: string(phrase.SubscriptionCatalog),
		Help:   "Upgrades then come from that catalog, if it has an edge from what is installed.",
		Example: `Given I subscribe to "app"
And a catalog "next" with bundles:
  | package | version | replaces |
  | app     | 1.2.0   | 1.1.0    |
When I switch subscription "app" to catalog "next"
Then "app" is installed at "1.2.0" from catalog "next"`,
		APIs: onlyV0,
		run: onRequest("S", func(c *call, sub object.Ref) error {
			source := c.namedCatalog(c.arg("C"))
			return setField(c, sub, "spec", struct {
				Name      string `json:"source"`
				Namespace string `json:"sourceNamespace"`
			}{source.Name, source.Namespace})
		}),
	}, {
		Phrase: string(phrase.SetApproval),
		Help:   "It applies to later plans, not to one that is waiting.",
		Example: `Given I subscribe to "app"
When I set the approval of subscription "app" to "Manual"
And I switch subscription "app" to channel "fast"
Then the install plan of "app" has phase "RequiresApproval"`,
		APIs: onlyV0,
		run: onRequest("S", func(c *call, sub object.Ref) error {
			return setField(c, sub, approvalField, c.arg("CHOICE"))
		}),
	}, {
		Phrase: string(phrase.DeleteSubscription) + inNamespace,
		Help:   "The CSV stays.",
		Example: `Given I subscribe to "app"
When I delete subscription "app"
Then "app" is installed at "1.1.0"`,
		APIs: onlyV0, run: onRequest("S", deleteObject),
	}, {
		Phrase: `I delete the CSV of "P" [at "V"]` + inNamespace,
		Help:   "The Subscription stays. With no V, the package must have just one CSV.",
		Example: `Given I subscribe to "app"
When I delete the CSV of "app"
Then "app" is not installed`,
		APIs: onlyV0, run: deleteCSV,
	}}
}

func (c *call) subscribe(channel, start clause, manual bool) error {
	pkg := c.arg("P")
	source := c.namedCatalog(c.arg("C"))
	if _, named := c.optional("C"); !named {
		var err error
		if source, err = c.catalogOf(pkg); err != nil {
			return err
		}
	}
	spec := &v1alpha1.SubscriptionSpec{
		Package:                pkg,
		Channel:                channel.value,
		CatalogSource:          source.Name,
		CatalogSourceNamespace: source.Namespace,
		InstallPlanApproval:    v1alpha1.ApprovalAutomatic,
	}
	if manual {
		spec.InstallPlanApproval = v1alpha1.ApprovalManual
	}
	if start.given {
		spec.StartingCSV = versions.BundleName(pkg, start.value)
	}
	if source.Content != nil && source.Content.Package(pkg) != nil {
		listed := source.Content.Package(pkg)
		if !channel.given {
			spec.Channel = listed.DefaultChannel
		}
		if bundle := listed.BundleAt(start.value); start.given && bundle != nil {
			spec.StartingCSV = bundle.Name
		}
	}
	return c.apply(&v1alpha1.Subscription{ObjectMeta: metav1.ObjectMeta{Name: pkg, Namespace: c.namespace}, Spec: spec})
}

// namedCatalog allows a catalog that does not exist, since OLM has an answer to that.
func (w *World) namedCatalog(name string) *cluster.Source {
	if source := w.shelf.lookUp(name); source != nil {
		return source
	}
	return &cluster.Source{Name: name, Namespace: w.cluster.Site().CatalogNamespace()}
}

func uninstall(c *call) error {
	pkg := c.arg("P")
	doomed, err := c.requestsFor(pkg)
	if err == nil && c.API == cluster.V0 {
		var csvs []*v1alpha1.ClusterServiceVersion
		csvs, err = c.csvsOf(pkg)
		for _, csv := range csvs {
			doomed = append(doomed, csv)
		}
	}
	switch {
	case err != nil:
		return err
	case len(doomed) == 0 && c.API == cluster.V0:
		return fmt.Errorf("package %q has no Subscription or CSV in the namespace", pkg)
	case len(doomed) == 0:
		return fmt.Errorf("package %q has no %s", pkg, c.API.RequestKind().Kind)
	}
	for _, obj := range doomed {
		if err := deleteObject(c, object.RefTo(obj)); err != nil {
			return err
		}
	}
	return nil
}

func deleteCSV(c *call) error {
	csvs, err := c.csvsOf(c.arg("P"))
	if err != nil {
		return err
	}
	for _, csv := range csvs {
		if c.meansCSV(csv, len(csvs)) {
			return deleteObject(c, object.RefTo(csv))
		}
	}
	return fmt.Errorf("that is not one CSV of %q, which has [%s]", c.arg("P"), strings.Join(each(csvs, (*v1alpha1.ClusterServiceVersion).GetName), ", "))
}

// meansCSV reports whether the step speaks of a CSV, one of so many that its package has.
func (c *call) meansCSV(csv *v1alpha1.ClusterServiceVersion, among int) bool {
	return cluster.BundleOf(csv).Version == c.arg("V") || c.arg("V") == "" && among == 1
}

// csvsOf lists a package's CSVs in the namespace, in any phase, but not copies.
func (c *call) csvsOf(pkg string) ([]*v1alpha1.ClusterServiceVersion, error) {
	all, err := cluster.List[*v1alpha1.ClusterServiceVersion](c.ctx, c.cluster, c.namespace)
	var csvs []*v1alpha1.ClusterServiceVersion
	for _, csv := range all {
		if !csv.IsCopied() && cluster.BundleOf(csv).Package == pkg {
			csvs = append(csvs, csv)
		}
	}
	return csvs, err
}
