package steps

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/whatif"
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
		APIs: everyAPI, role: assertion, denies: true, tellsVersion: true, takes: aTable, check: checkTable(bundleColumns()),
		run: on((*call).installed, func(c *call, installed []cluster.Bundle) error {
			return expectTable(c, "the installed bundles are not as stated", bundleColumns(), installed)
		}),
	}, {
		Phrase: `"P" is installed [at "V"] [from catalog "C"] [on channel "CH"]` + inNamespace,
		Help:   "At any version, or at V and no other. With CH, the bundle is an entry of that channel, and the package does not follow only others.",
		Example: `When I subscribe to "db"
Then "db" is installed at "1.0.0" from catalog "main"`,
		APIs: everyAPI, role: assertion, tellsVersion: true,
		run: func(c *call) error {
			if err := expectInstalled(c, c.arg("P")); err != nil || !c.clause("CH").given {
				return err
			}
			return on((*call).installed, expectFromChannel)(c)
		},
	}, {
		Phrase: `"P" and "Q" are installed` + inNamespace,
		Help:   "Each at any version.",
		Example: `When I install "app"
And I install "db"
Then "app" and "db" are installed`,
		APIs: everyAPI, role: assertion,
		run: func(c *call) error { return cmp.Or(expectInstalled(c, c.arg("P")), expectInstalled(c, c.arg("Q"))) },
	}, {
		Phrase: `"P" is installed [at "V"] as a dependency [of "Q"]` + inNamespace,
		Help:   "OLM made its Subscription. With Q, the installed bundle of Q requires P, or one of its APIs.",
		Example: `Given "app" requires "db.example.com/v1/Cluster"
When I subscribe to "app"
Then "db" is installed as a dependency of "app"`,
		APIs: onlyV0, role: assertion, run: expectDependency,
	}, {
		Phrase: string(phrase.AtHead) + inNamespace,
		Help:   "The head is the entry that no other replaces or skips, in the catalog that the package follows.",
		Example: `When I subscribe to "app" on channel "fast"
Then "app" is at the head of channel "fast"`,
		APIs: everyAPI, role: assertion, run: on((*call).installed, expectHead),
	}, {
		Phrase: string(phrase.NotInstalled) + ` [at "V"]` + inNamespace,
		Help:   "At any version, or at V.",
		Example: `When I subscribe to "app"
Then "db" is not installed`,
		APIs: everyAPI, role: assertion, denies: true, tellsVersion: true,
		run: on((*call).installed, func(c *call, installed []cluster.Bundle) error {
			found := slices.DeleteFunc(ofPackage(installed, c.arg("P")), func(b cluster.Bundle) bool { return cmp.Or(c.arg("V"), b.Version) != b.Version })
			if len(found) > 0 {
				return mismatchf("%q is installed", c.arg("P")).sides("(none)", each(found, describeBundle)...).about(cluster.Bundle{Package: c.arg("P")})
			}
			return c.checkAbsentBundle()
		}),
	}, {
		Phrase: phrase.NothingInstalled + inNamespace,
		Help:   "In the namespace on v0, and in the cluster otherwise.",
		Example: `When I subscribe to "app" with manual approval
Then nothing is installed`,
		APIs: everyAPI, role: assertion, denies: true, tellsVersion: true,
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
		APIs: everyAPI, role: assertion, denies: true, tellsVersion: true, run: on((*call).installed, expectUnchanged),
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
	return c.installedBy(c.within(objects)), err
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

// expectInstalled holds if a package is installed, at the step's V and from its C if it has them.
func expectInstalled(c *call, pkg string) error {
	installed, err := c.installed()
	if err != nil {
		return err
	}
	err = expectOnly(cluster.Bundle{Package: pkg, Version: c.arg("V"), Catalog: c.arg("C")}, installed, "")
	if mismatch, failed := errors.AsType[*Mismatch](err); failed && len(ofPackage(installed, pkg)) == 0 && c.API == cluster.V0 {
		if others := ofPackage(c.session.History.Installs, pkg); len(others) > 0 && others[0].Place != c.namespace {
			mismatch.Message += fmt.Sprintf(" in namespace %q; it has been in namespace %q", c.writtenName(c.namespace), c.writtenName(others[0].Place))
		}
	}
	return err
}

func expectFromChannel(c *call, installed []cluster.Bundle) error {
	name, channel := c.arg("P"), c.arg("CH")
	followed, err := c.following(name)
	if err != nil {
		return err
	}
	if len(followed.channels) > 0 && !slices.Contains(followed.channels, channel) {
		return mismatchf("%q follows another channel", name).sides(channel, listed(followed.channels)...)
	}
	pkg, err := c.packageIn(name, followed.catalog)
	if err != nil {
		return err
	}
	for _, bundle := range ofPackage(installed, name) {
		if listing := whatif.ChannelsWith(pkg, bundle.Name); !slices.Contains(listing, channel) {
			return mismatchf("%s %s is no entry of that channel", name, bundle.Version).sides(channel, listed(listing)...).about(cluster.Bundle{Package: name})
		}
	}
	return nil
}

// expectOnly holds if the package is installed, and only as wanted. An empty version or catalog stands for any.
func expectOnly(want cluster.Bundle, installed []cluster.Bundle, aside string) error {
	found := ofPackage(installed, want.Package)
	holds := len(found) > 0
	for i := range found {
		if want.Catalog == "" {
			found[i].Catalog = ""
		}
		holds = holds && cmp.Or(want.Version, found[i].Version) == found[i].Version && found[i].Catalog == want.Catalog
	}
	if holds {
		return nil
	}
	message := fmt.Sprintf("%q is not installed", want.Package)
	if want.Version != "" {
		message += " at " + want.Version + aside
	}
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
	text := strings.TrimSpace(bundle.Package + " " + bundle.Version)
	if bundle.Catalog == "" {
		return text
	}
	return text + " from catalog " + bundle.Catalog
}
