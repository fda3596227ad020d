package steps

import (
	"errors"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
)

func installedAssertions() []Step {
	return []Step{{
		Phrase: phrase.InstalledBundles,
		Help:   "The whole truth, in any order, on the columns given: package, version, name, catalog.",
		Example: `When I subscribe to "app"
And I subscribe to "db"
Then the installed bundles are:
  | package | version |
  | app     | 1.1.0   |
  | db      | 1.0.0   |`,
		APIs: everyAPI, role: assertion, denies: true, takes: aTable, check: checkTable(bundleColumns()),
		run: on((*call).installed, func(c *call, installed []cluster.Bundle) error {
			return expectTable(c, "the installed bundles are not as stated", bundleColumns(), installed)
		}),
	}, {
		Phrase: string(phrase.InstalledAt),
		Help:   "And at no other version.",
		Example: `When I subscribe to "db"
Then "db" is installed at "1.0.0" from catalog "main"`,
		APIs: everyAPI, role: assertion,
		run: on((*call).installed, func(c *call, installed []cluster.Bundle) error {
			return expectOnly(cluster.Bundle{Package: c.arg("P"), Version: c.arg("V"), Catalog: c.arg("C")}, installed, "")
		}),
	}, {
		Phrase: string(phrase.AtHead),
		Help:   "The head is the entry that no other replaces or skips, in the catalog that the package follows.",
		Example: `When I subscribe to "app" on channel "fast"
Then "app" is at the head of channel "fast"`,
		APIs: everyAPI, role: assertion, run: on((*call).installed, expectHead),
	}, {
		Phrase: string(phrase.NotInstalled),
		Help:   "At any version.",
		Example: `When I subscribe to "app"
Then "db" is not installed`,
		APIs: everyAPI, role: assertion, denies: true,
		run: on((*call).installed, func(c *call, installed []cluster.Bundle) error {
			if found := ofPackage(installed, c.arg("P")); len(found) > 0 {
				return mismatchf("%q is installed", c.arg("P")).sides("(none)", each(found, describeBundle)...).about(cluster.Bundle{Package: c.arg("P")})
			}
			return c.checkPackageName(c.arg("P"))
		}),
	}, {
		Phrase: phrase.NothingInstalled,
		Help:   "In the namespace on v0, and in the cluster otherwise.",
		Example: `When I subscribe to "app" with manual approval
Then nothing is installed`,
		APIs: everyAPI, role: assertion, denies: true,
		run: on((*call).installed, func(_ *call, installed []cluster.Bundle) error {
			if len(installed) > 0 {
				return mismatchf("something is installed").sides("(none)", each(installed, describeBundle)...).about(cluster.Bundle{Package: installed[0].Package})
			}
			return nil
		}),
	}, {
		Phrase: `the installed bundles are unchanged`,
		Help:   "By the last step, or run of catalog steps, that changed the cluster.",
		Example: `Given I subscribe to "app"
When catalog "main" has priority 5
Then the installed bundles are unchanged`,
		APIs: everyAPI, role: assertion, denies: true, run: on((*call).installed, expectUnchanged),
	}}
}

func bundleColumns() []column[cluster.Bundle] {
	return []column[cluster.Bundle]{
		{"package", func(b cluster.Bundle) string { return b.Package }},
		{"version", func(b cluster.Bundle) string { return b.Version }},
		{"name", func(b cluster.Bundle) string { return b.Name }},
		{"catalog", func(b cluster.Bundle) string { return b.Catalog }},
	}
}

func (c *call) installed() ([]cluster.Bundle, error) {
	kind := c.API.InstallKind()
	objects, err := c.cluster.List(c.ctx, kind, kind.Ref(c.namespace, "").Namespace)
	return c.installedBy(objects), err
}

func (w *World) installedBy(objects []object.Object) []cluster.Bundle {
	var installed []cluster.Bundle
	for _, obj := range objects {
		if bundle, ok := cluster.InstalledBy(obj); ok && w.inView(bundle) {
			installed = append(installed, bundle)
		}
	}
	return installed
}

// inView limits v0 to the current namespace. Extensions are cluster-wide.
func (w *World) inView(bundle cluster.Bundle) bool {
	return w.API != cluster.V0 || bundle.Place == w.namespace
}

func ofPackage(bundles []cluster.Bundle, pkg string) []cluster.Bundle {
	var found []cluster.Bundle
	for _, bundle := range bundles {
		if bundle.Package == pkg {
			found = append(found, bundle)
		}
	}
	return found
}

// expectOnly holds if the package is installed, and only as wanted. An empty catalog stands for any.
func expectOnly(want cluster.Bundle, installed []cluster.Bundle, aside string) error {
	found := ofPackage(installed, want.Package)
	holds := len(found) > 0
	for i := range found {
		if want.Catalog == "" {
			found[i].Catalog = ""
		}
		holds = holds && found[i].Version == want.Version && found[i].Catalog == want.Catalog
	}
	if holds {
		return nil
	}
	message := fmt.Sprintf("%q is not installed at %s%s", want.Package, want.Version, aside)
	if want.Catalog != "" {
		message += fmt.Sprintf(" from catalog %q", want.Catalog)
	}
	if len(found) > 1 {
		message += " alone"
	}
	return (&Mismatch{Message: message}).sides(describeBundle(want), each(found, describeBundle)...).about(want)
}

func expectHead(c *call, installed []cluster.Bundle) error {
	name, channelName := c.arg("P"), c.arg("CH")
	source, err := c.followedCatalog(name, ofPackage(installed, name))
	if err != nil {
		return err
	}
	pkg := source.Content.Package(name)
	if pkg == nil || pkg.Channel(channelName) == nil {
		return mismatchf("catalog %q has no channel %q of package %q", source.Name, channelName, name)
	}
	head, err := headOf(pkg, pkg.Channel(channelName))
	if err != nil {
		return err
	}
	return expectOnly(cluster.Bundle{Package: name, Version: head.Version}, installed, fmt.Sprintf(", the head of channel %q", channelName))
}

// followedCatalog is the Subscription's, or else the one that the package was installed from.
func (c *call) followedCatalog(pkg string, installed []cluster.Bundle) (*cluster.Source, error) {
	requests, err := c.requests()
	if err != nil {
		return nil, err
	}
	for _, request := range requests {
		if sub, ok := request.(*v1alpha1.Subscription); ok && cluster.RequestedPackage(sub) == pkg {
			return c.shelf.find(sub.Spec.CatalogSource)
		}
	}
	if len(installed) == 0 {
		return nil, mismatchf("%q is not installed", pkg).about(cluster.Bundle{Package: pkg})
	}
	if source := c.shelf.lookUp(installed[0].Catalog); source != nil {
		return source, nil
	}
	return c.catalogOf(pkg)
}

func expectUnchanged(c *call, installed []cluster.Bundle) error {
	if !c.last.happened {
		return errors.New("no step has changed the cluster yet")
	}
	columns := bundleColumns()
	header := each(columns, column[cluster.Bundle].title)
	before := project(c.installedBy(c.last.installedBefore), columns, header)
	if mismatch := compareRows("the installed bundles changed", header, before, project(installed, columns, header)); mismatch != nil {
		return mismatch
	}
	if !slices.EqualFunc(project(c.installedBy(c.last.installedBeforeBlock), columns, header), before, slices.Equal) {
		c.warnf("this looks back one step only, and the installed bundles have changed since the When on line %d", c.last.block)
	}
	return nil
}

func describeBundle(bundle cluster.Bundle) string {
	if bundle.Catalog == "" {
		return bundle.Package + " " + bundle.Version
	}
	return bundle.Package + " " + bundle.Version + " from catalog " + bundle.Catalog
}
