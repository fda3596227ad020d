package steps

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// generatedBy is on a Subscription that OLM made for a dependency.
const generatedBy = "olm.generated-by"

func expectDependency(c *call) error {
	pkg, dependent := c.arg("P"), c.arg("Q")
	if err := expectInstalled(c, pkg); err != nil {
		return err
	}
	subs, err := c.requestsFor(pkg)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(subs, func(sub object.Object) bool { return sub.GetAnnotations()[generatedBy] != "" }) {
		return mismatchf("%q is installed, but has no Subscription that OLM made", pkg)
	}
	installed, err := c.installed()
	if err != nil || dependent == "" {
		return err
	}
	provider := c.shelf.bundleOf(ofPackage(installed, pkg)[0])
	dependents := slices.DeleteFunc(installed, func(b cluster.Bundle) bool { return b.Package == pkg || !needs(c.shelf.bundleOf(b), provider) })
	if len(ofPackage(dependents, dependent)) == 0 {
		return mismatchf("no installed bundle of %q requires %q", dependent, pkg).
			sides(dependent, each(dependents, func(b cluster.Bundle) string { return b.Package })...)
	}
	return nil
}

// needs reports whether one of a bundle's requirements or constraints names the other's package, or one of its APIs.
func needs(bundle, other *catalogs.Bundle) bool {
	if bundle == nil || other == nil {
		return false
	}
	return slices.ContainsFunc(bundle.Properties, func(need catalogs.Property) bool {
		names := func(field, value string) bool {
			return bytes.Contains(need.Value, []byte(strconv.Quote(field)+":"+strconv.Quote(value)))
		}
		namesAPI := func(p catalogs.Property) bool {
			var api property.GVK
			return p.Type == property.TypeGVK && json.Unmarshal(p.Value, &api) == nil && names("group", api.Group) && names("kind", api.Kind)
		}
		return slices.Contains([]string{property.TypePackageRequired, property.TypeGVKRequired, property.TypeConstraint}, need.Type) &&
			(names("packageName", other.Package) || slices.ContainsFunc(other.Properties, namesAPI))
	})
}
