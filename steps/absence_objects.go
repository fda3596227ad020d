package steps

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/suggest"
)

// checkObjectName looks at the name of an object that is said not to exist.
func (c *call) checkObjectName(kind object.Kind, name string) error {
	w, key := c.World, kindAndName{kind.Kind, name}
	seenIn := w.seen.namespaces[key]
	if len(seenIn) > 0 && (!kind.Namespaced || c.API.Is2023() || c.step.expand != nil) ||
		slices.ContainsFunc(w.placesOf(kind, name), func(place string) bool { return slices.Contains(seenIn, place) }) {
		return nil
	}
	if kind.Namespaced && len(w.seen.subscribedIn) > 0 {
		c.checkOtherNamespaces()
	} else if len(seenIn) > 0 && !slices.Contains(w.namespaces, seenIn[0]) {
		c.warnf("this looks only at namespace %q, and %s %q has been in %q", c.writtenName(c.namespace), kind.Kind, name, c.writtenName(seenIn[0]))
	}
	if c.API == cluster.V0 && kind.Group == object.Role.Group && w.startsWithABundle(name) {
		c.warnf("the simulator lacks the roles that OLM derives from a CSV, or names them otherwise, and %q may be one", name)
	}
	known := func() bool { return len(w.seen.namespaces[key]) > 0 || w.couldMake(kind, name) }
	if kind == object.ClusterServiceVersion && w.shelf.bundleNamed(name) == nil {
		if csvs, err := c.csvsOf(name); err != nil {
			return err
		} else if len(csvs) > 0 {
			return fmt.Errorf("%q is a package and no CSV's name, so %w; did you mean %q?", name, ErrCannotFail, csvs[0].Name)
		}
	}
	hint := suggest.Hint(name, w.seen.names(kind))
	if !canBeNamed(kind, name) && !known() {
		return fmt.Errorf("no %s can be named %q, so %w%s", kind.Kind, name, ErrCannotFail, hint)
	}
	c.warnUnless(known, "nothing in the scenario or its catalogs has the %s %q%s", kind.Kind, name, hint)
	return nil
}

func (w *World) startsWithABundle(name string) bool {
	return slices.ContainsFunc(w.session.History.Installs, func(bundle cluster.Bundle) bool { return strings.HasPrefix(name, bundle.Name) })
}

// canBeNamed has the API server's rules for metadata.name.
func canBeNamed(kind object.Kind, name string) bool {
	switch kind {
	case object.Role, object.RoleBinding, object.ClusterRole, object.ClusterRoleBinding:
		return len(content.IsPathSegmentName(name)) == 0
	case object.Namespace, object.Service:
		return len(validation.IsDNS1123Label(name)) == 0
	case object.CustomResourceDefinition:
		// It is PLURAL.GROUP, and a group has a dot.
		return len(validation.IsDNS1123Subdomain(name)) == 0 && strings.Count(name, ".") >= 2
	default:
		return len(validation.IsDNS1123Subdomain(name)) == 0
	}
}

// couldMake reports whether OLM would make such an object for something in the scenario's catalogs.
func (w *World) couldMake(kind object.Kind, name string) bool {
	switch kind {
	case object.BundleDeployment:
		return len(w.seen.namespaces[kindAndName{object.Operator.Kind, name}]) > 0
	case object.Namespace:
		pkg, isDefault := strings.CutSuffix(name, "-system")
		return w.API.Is2023() && isDefault && w.shelf.hasHad(pkg)
	case object.CatalogSource, object.ClusterCatalog:
		return w.shelf.lookUp(name) != nil
	}
	for _, content := range w.shelf.contents {
		if slices.ContainsFunc(content.Packages(), func(p *catalogs.Package) bool { return w.packageMakes(p, kind, name) }) {
			return true
		}
	}
	return false
}

func (w *World) packageMakes(p *catalogs.Package, kind object.Kind, name string) bool {
	switch kind {
	case object.ClusterServiceVersion, object.OperatorCondition:
		return p.Bundle(name) != nil || isInEdges(p, name)
	case object.PackageManifest:
		return name == p.Name
	case object.Subscription:
		// A dependency's is named PACKAGE-CHANNEL-CATALOG-NAMESPACE.
		return slices.ContainsFunc(p.Channels, func(channel *catalogs.Channel) bool {
			return slices.ContainsFunc(w.shelf.published, func(source cluster.Source) bool {
				return name == strings.Join([]string{p.Name, channel.Name, source.Name, source.Namespace}, "-")
			})
		})
	}
	// Reading the manifests of every package would take long in a real catalog.
	_, group, _ := strings.Cut(name, ".")
	inPlay := len(ofPackage(w.session.History.Installs, p.Name)) > 0 || w.scriptHas(p.Name)
	return slices.ContainsFunc(p.Bundles, func(bundle *catalogs.Bundle) bool {
		return (inPlay || group != "" && hasValue(bundle, group)) && bundleMakes(bundle, kind, name)
	})
}

func (w *World) scriptHas(text string) bool {
	return slices.ContainsFunc(w.Script, func(input Input) bool {
		return strings.Contains(input.Text, text) || slices.Contains(slices.Concat(input.Table...), text) ||
			input.DocString != nil && strings.Contains(*input.DocString, text)
	})
}

func bundleMakes(bundle *catalogs.Bundle, kind object.Kind, name string) bool {
	manifests, err := bundle.Manifests()
	if err != nil {
		return false
	}
	return slices.ContainsFunc(namedIn(manifests, ""), func(ref object.Ref) bool {
		// OLM adds a Service, a certificate and RBAC for a Deployment with webhooks.
		suffix, served := strings.CutPrefix(name, ref.Name+"-service")
		derived := served && ref.Kind == object.Deployment && (kind == object.Service && suffix == "" || kind == object.Secret && suffix == "-cert" ||
			kind.Group == object.Role.Group && (suffix == "-cert" || suffix == "-system:auth-delegator"))
		return derived || ref.Kind.Kind == kind.Kind && ref.Name == name
	}) || strings.Contains(kind.Kind, "Role") && strings.HasPrefix(name, bundle.Name)
}
