package steps

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/versions"
)

// A claim of absence holds for any wrong name, and in any wrong place. These checks refuse one that is plainly meant
// for something else, and warn of one that may be.

// ErrCannotFail marks the error of a claim that would hold whatever OLM did.
var ErrCannotFail = errors.New("this could not fail")

// assert runs an assertion, and then looks for what may have made it pass by accident.
func (c *call) assert() error {
	if err := c.step.run(c); err != nil || !c.Settled() {
		return err
	}
	if err := c.checkShortfall(); err != nil {
		return err
	}
	// A table says that nothing is there if it has only its header.
	filled := slices.DeleteFunc(slices.Clone(c.rows), func(cells []string) bool { return strings.Join(cells, "") == "" })
	if c.step.denies && len(filled) <= 1 {
		c.checkOtherNamespaces()
		c.warnUnless(c.triedToInstall, "nothing is requested or installed anywhere in this scenario, so OLM had nothing to do")
	}
	return c.noteFailures()
}

func (w *World) triedToInstall() bool {
	return len(w.seen.requested)+len(w.seen.names(w.API.RequestKind()))+len(w.seen.names(w.API.InstallKind()))+len(w.seen.names(object.InstallPlan)) > 0
}

// checkOtherNamespaces warns of Subscriptions that a claim about the current namespace does not see: those in a
// namespace that the scenario never works in, or any if the current one has had none.
func (c *call) checkOtherNamespaces() {
	if c.placed {
		return
	}
	w, unusedHere := c.World, !slices.Contains(c.seen.subscribedIn, c.namespace)
	for _, other := range c.seen.subscribedIn {
		if other != c.namespace {
			c.warnUnless(func() bool { return !unusedHere && slices.Contains(w.namespaces, other) },
				"this looks only at namespace %q, and not at the Subscriptions in %q", c.writtenName(c.namespace), c.writtenName(other))
		}
	}
}

// writtenName is what a scenario calls a namespace.
func (w *World) writtenName(namespace string) string {
	return strings.TrimPrefix(namespace, w.cluster.Site().Namespace(""))
}

// checkAbsentBundle looks at the P, and the V if there is one, of a claim of absence.
func (c *call) checkAbsentBundle() error {
	if err := c.checkPackageName(c.arg("P")); err != nil || c.arg("V") == "" {
		return err
	}
	return c.checkVersion(c.arg("P"), c.arg("V"), c.wayOf(c.arg("P")))
}

func (c *call) checkPackageName(name string) error {
	if c.shelf.hasHad(name) {
		return nil
	}
	if meant := c.packageMeantBy(name); meant != "" && meant != name {
		return fmt.Errorf("no catalog has had a package %q, so %w; did you mean %q?", name, ErrCannotFail, meant)
	}
	w := c.World
	known := func() bool {
		return w.shelf.hasHad(name) || slices.Contains(w.seen.requested, name) || len(ofPackage(w.session.History.Installs, name)) > 0 ||
			w.shelf.mentions(name) || slices.ContainsFunc(w.seen.names(object.ClusterServiceVersion), func(csv string) bool { return strings.HasPrefix(csv, name+".") })
	}
	if len(validation.IsDNS1123Subdomain(name)) > 0 && !known() {
		return fmt.Errorf("%q is not the name of one package, so %w", name, ErrCannotFail)
	}
	c.warnUnless(known, "nothing in the scenario or its catalogs has a package %q%s", name, suggest.Hint(name, c.shelf.packageNames()))
	return nil
}

// packageMeantBy guesses the package behind a name that no catalog has had: a request's, a bundle's, or a typo.
func (c *call) packageMeantBy(name string) string {
	if request, _ := c.request(name); request != nil {
		return cluster.RequestedPackage(request)
	}
	if bundle := c.shelf.bundleNamed(name); bundle != nil {
		return bundle.Package
	}
	for _, known := range c.shelf.packageNames() {
		if suggest.IsSlip(name, known) && !c.shelf.mentions(name) && !c.isNamedElsewhere(name) {
			return known
		}
	}
	return ""
}

// isNamedElsewhere finds a package that a later step brings in.
func (c *call) isNamedElsewhere(name string) bool {
	return slices.ContainsFunc(c.Script, func(input Input) bool {
		return (c.step.vocabulary.Wording(input.Text) != c.text && strings.Contains(input.Text, `"`+name+`"`)) ||
			slices.Contains(slices.Concat(input.Table...), name) ||
			(input.DocString != nil && strings.Contains(*input.DocString, name))
	})
}

// checkVersion looks at one that a package is said never to have had. The way is those that it has had.
func (c *call) checkVersion(pkg, version string, way []string) error {
	w := c.World
	known := func() bool {
		return !w.shelf.hasHad(pkg) || slices.Contains(w.wayOf(pkg), version) || slices.ContainsFunc(w.shelf.contents, func(content *catalogs.Catalog) bool {
			p := content.Package(pkg)
			return p != nil && (p.BundleAt(version) != nil || isInEdges(p, versions.BundleName(pkg, version)))
		})
	}
	if i := slices.IndexFunc(way, func(installed string) bool { return strings.HasPrefix(installed, version+"+") }); i >= 0 && !known() {
		return fmt.Errorf("no catalog has had %q at %s, so %w; did you mean %q?", pkg, version, ErrCannotFail, way[i])
	}
	c.warnUnless(known, "no catalog of the scenario has %q at %s", pkg, version)
	return nil
}

// isInEdges finds a bundle that was pruned.
func isInEdges(p *catalogs.Package, name string) bool {
	return slices.ContainsFunc(p.Channels, func(channel *catalogs.Channel) bool {
		return slices.ContainsFunc(channel.Entries, func(e catalogs.Entry) bool { return e.Replaces == name || slices.Contains(e.Skips, name) })
	})
}
