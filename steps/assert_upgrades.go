package steps

import (
	"cmp"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/versions"
)

func upgradeAssertions() []Step {
	return []Step{{
		Phrase: `"P" is upgraded [from "OLD"] [to "V"]` + inNamespace,
		Help:   "It has gone up to what is installed, by one edge or several, and was not uninstalled on the way. With neither version, that happened since the last When.",
		Example: `When I subscribe to "app" starting at "1.0.0"
Then "app" is upgraded from "1.0.0" to "1.1.0"`,
		APIs: everyAPI, role: assertion, run: on((*call).career, expectUpgraded),
	}, {
		Phrase: `"P" is not upgraded` + inNamespace,
		Help:   "It is installed, and has had no other version since the last When. Several Whens with no assertion between them count as one.",
		Example: `Given I subscribe to "app"
When I publish "app" at "2.1.0" to channel "fast"
Then "app" is not upgraded`,
		APIs: everyAPI, role: assertion, denies: true, tellsVersion: true,
		run: on((*call).career, func(c *call, way career) error {
			if recent := slices.Compact(way.versions[max(0, way.beforeWhen-1):]); len(recent) > 1 {
				return mismatchf("%q has changed its version", c.arg("P")).sides(recent[0], listed(recent)...)
			}
			return nil
		}),
	}, {
		Phrase: `an upgrade [to "V"] is available for "P"` + inNamespace,
		Help:   "Edges lead on from the installed bundle, in the catalog and channels that the package follows. A pin or a requirement may still hold it back.",
		Example: `When I install "app" at "1.0.0"
Then an upgrade to "1.1.0" is available for "app"`,
		APIs: everyAPI, role: assertion,
		run: on((*call).upgrades, func(c *call, ahead []string) error {
			if version := c.arg("V"); len(ahead) == 0 || version != "" && !slices.Contains(ahead, version) {
				return mismatchf("%q has no such upgrade", c.arg("P")).sides(cmp.Or(version, "any"), listed(ahead)...).
					about(cluster.Bundle{Package: c.arg("P"), Version: version})
			}
			return nil
		}),
	}, {
		Phrase: `no upgrade is available for "P"` + inNamespace,
		Help:   "It is installed, and no such edge leads on. That holds at the head, and also for a bundle that is stranded below it.",
		Example: `When I subscribe to "app"
Then no upgrade is available for "app"`,
		APIs: everyAPI, role: assertion,
		run: on((*call).upgrades, func(c *call, ahead []string) error {
			if len(ahead) > 0 {
				return mismatchf("an upgrade is available for %q", c.arg("P")).sides("(none)", listed(ahead)...).about(cluster.Bundle{Package: c.arg("P")})
			}
			return nil
		}),
	}, {
		Phrase: `"P" is pinned [at "V"]` + inNamespace,
		Help:   "It is installed, and its Subscription has manual approval, or its extension asks for exactly that version.",
		Example: `When I pin "app" to "1.0.0"
Then "app" is pinned at "1.0.0"`,
		APIs: everyAPI, role: assertion, tellsVersion: true,
		run: on((*call).standing, func(c *call, s standing) error {
			if err := expectInstalled(c, s.pkg); err != nil || s.pinned() {
				return err
			}
			return mismatchf("%q is at %s, but is not pinned there", s.pkg, s.version)
		}),
	}, {
		Phrase: `"P" is on channel "CH"` + inNamespace,
		Help:   "Its Subscription or extension names that channel, and no other. This says nothing of what is installed.",
		Example: `When I follow "app" on channel "fast"
Then "app" is on channel "fast"`,
		APIs: everyAPI, role: assertion, run: expectChannel,
	}}
}

func expectChannel(c *call) error {
	request, err := c.request(cmp.Or(c.arg("P"), c.arg("S")))
	if err != nil {
		return err
	}
	if channels := followedBy(request).channels; !slices.Equal(channels, []string{c.arg("CH")}) {
		return mismatchf("%s %q is not on that channel", c.API.RequestKind().Kind, request.GetName()).sides(c.arg("CH"), listed(channels)...)
	}
	return nil
}

// career is the versions that a package has had in one place.
type career struct {
	versions []string
	// These count those that came before the last When, and before it was last uninstalled.
	beforeWhen, beforeUninstall int
}

// career is that of the step's package, which must be installed, and at V if the step has one.
func (c *call) career() (career, error) {
	if err := expectInstalled(c, c.arg("P")); err != nil {
		return career{}, err
	}
	installed, err := c.installed()
	if err != nil {
		return career{}, err
	}
	var way career
	now := ofPackage(installed, c.arg("P"))[0]
	for i, bundle := range c.session.History.Installs {
		if bundle.Place != now.Place || bundle.Package != now.Package {
			continue
		}
		way.versions = append(way.versions, bundle.Version)
		if i < c.lastWhen.installs {
			way.beforeWhen++
		}
		if i < c.seen.uninstalled[slotOf(c.API, now)] {
			way.beforeUninstall++
		}
	}
	return way, nil
}

func expectUpgraded(c *call, way career) error {
	pkg, last := c.arg("P"), len(way.versions)-1
	from, fromGiven := c.optional("OLD")
	if !fromGiven && last > 0 {
		from = way.versions[last-1]
	}
	switch stale := way.beforeWhen > last; {
	case last > 0 && way.beforeUninstall >= last:
		return mismatchf("%q was uninstalled and installed anew, which is no upgrade", pkg)
	case last > 0 && versions.Compare(way.versions[last-1], way.versions[last]) > 0:
		return mismatchf("%q came down to %s, which is no upgrade", pkg, way.versions[last]).sides("a higher version last", listed(way.versions)...)
	case last < 1 || !slices.Contains(way.versions[way.beforeUninstall:last], from) || from == way.versions[last] || versions.Compare(from, way.versions[last]) > 0:
		return mismatchf("%q was not upgraded that way", pkg).sides(cmp.Or(c.arg("OLD"), "a version")+", then "+cmp.Or(c.arg("V"), "a higher one"), listed(way.versions)...).
			about(cluster.Bundle{Package: pkg})
	case stale && !fromGiven && c.arg("V") == "":
		return mismatchf("%q has not been upgraded since the When on line %d; before that it went through %s", pkg, c.lastWhen.line, strings.Join(way.versions, ", ")).
			about(cluster.Bundle{Package: pkg})
	case stale:
		c.warnf("%q was upgraded before the When on line %d, and not since", pkg, c.lastWhen.line)
	}
	return nil
}

// upgrades lists the versions that edges lead to from the package's installed bundle, from the lowest up.
func (c *call) upgrades() ([]string, error) {
	s, err := c.standing()
	if err != nil {
		return nil, err
	}
	installed, err := c.installed()
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(installed, func(b cluster.Bundle) bool { return b.Package == s.pkg && b.Version == s.version })
	if at < 0 {
		return nil, mismatchf("%q is not installed", s.pkg).about(cluster.Bundle{Package: s.pkg})
	}
	targets := c.targetsOf(s.request)
	reached := []*catalogs.Bundle{{Name: installed[at].Name, Version: s.version}}
	for i := 0; i < len(reached); i++ {
		targets = slices.DeleteFunc(targets, func(t target) bool {
			leads := t.from(reached[i].Name, reached[i].Version) != ""
			if leads && t.bundle.Name != reached[0].Name {
				reached = append(reached, t.bundle)
			}
			return leads
		})
	}
	ahead := each(reached[1:], func(b *catalogs.Bundle) string { return b.Version })
	slices.SortFunc(ahead, versions.Compare)
	return slices.Compact(ahead), nil
}

// target is a channel's entry, as something to upgrade to.
type target struct {
	bundle *catalogs.Bundle
	from   func(name, version string) edge.Kind
}

func (c *call) targetsOf(request object.Object) []target {
	var targets []target
	named := followedBy(request).channels
	for _, source := range c.shelf.sources {
		pkg := source.Content.Package(cluster.RequestedPackage(request))
		if pkg == nil || !reads(request, source) {
			continue
		}
		for _, channel := range pkg.Channels {
			if len(named) > 0 && !slices.Contains(named, channel.Name) {
				continue
			}
			chain := chainOf(channel)
			for _, entry := range channel.Entries {
				if bundle := pkg.Bundle(entry.Name); bundle != nil && (c.API != cluster.V0 || slices.Contains(chain, entry.Name)) {
					targets = append(targets, target{bundle, edge.Into(entry)})
				}
			}
		}
	}
	return targets
}

// reads reports whether a Subscription or extension takes upgrades from a catalog.
func reads(request object.Object, source *cluster.Source) bool {
	switch request := request.(type) {
	case *v1alpha1.Subscription:
		return request.Spec.CatalogSource == source.Name
	case *ocv1.ClusterExtension:
		selector, err := metav1.LabelSelectorAsSelector(cmp.Or(request.Spec.Source.Catalog.Selector, new(metav1.LabelSelector)))
		return err == nil && !source.Unavailable && selector.Matches(labels.Merge(source.Labels, labels.Set{ocv1.MetadataNameLabel: source.Name}))
	}
	return true
}
