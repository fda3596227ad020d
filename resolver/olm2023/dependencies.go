package olm2023

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
)

// providersFor returns the candidates that meet any of c's requirements, best first. A requirement that nothing
// meets is an error, whether or not c would have been selected.
// Upstream: v0.0.2 internal/resolution/variable_sources/bundles_and_dependencies/bundles_and_dependencies.go, getEntityDependencies.
// Upstream: v0.6.0 internal/resolution/variablesources/bundles_and_dependencies.go, filterBundleDependencies.
func (p *pool) providersFor(c *candidate) (providers []*candidate, err error) {
	defer func() {
		if recover() != nil {
			err = fmt.Errorf("%w: bundle %q requires a version range on which its semver library panics", ErrCrash, c.Bundle.Name)
		}
	}()
	for _, required := range requiredPackages(c.Bundle) {
		found := p.filter(func(other *candidate) bool { return other.in(required.versions) }, required.name)
		if len(found) == 0 {
			return nil, p.unmet(c, "package")
		}
		providers = join(providers, found)
	}
	if p.profile == April {
		for _, api := range valuesOf[property.GVK](c.Bundle, property.TypeGVKRequired) {
			found := p.providersOfAPI(api)
			if len(found) == 0 {
				return nil, p.unmet(c, "gvk")
			}
			providers = join(providers, found)
		}
	}
	slices.SortStableFunc(providers, p.compare)
	return providers, nil
}

// join lists a provider once for each of its channels, as October's messages do.
func join(providers, found []*candidate) []*candidate {
	for _, c := range found {
		if !slices.Contains(providers, c) {
			providers = append(providers, slices.Repeat([]*candidate{c}, len(c.ids))...)
		}
	}
	return providers
}

func (p *pool) unmet(c *candidate, kind string) error {
	subject, name := "bundle", c.Bundle.Name
	if p.profile == April {
		subject, name = "entity", c.ID
	}
	return fmt.Errorf("could not determine dependencies for %s with id '%s': could not find %s dependencies for bundle '%s'", subject, c.ID, kind, name)
}

func (p *pool) providersOfAPI(api property.GVK) []*candidate {
	if known, ok := p.byAPI[api]; ok {
		return known
	}
	kind := []byte(api.Kind)
	provides := func(bundle *catalogs.Bundle) bool {
		// Most bundles can be ruled out without decoding anything.
		mentionsKind := func(p catalogs.Property) bool { return p.Type == property.TypeGVK && bytes.Contains(p.Value, kind) }
		return slices.ContainsFunc(bundle.Properties, mentionsKind) && slices.Contains(providedAPIs(bundle), api)
	}
	p.byAPI[api] = p.search(
		func(pkg *catalogs.Package) bool { return slices.ContainsFunc(pkg.Bundles, provides) },
		func(c *candidate) bool { return provides(c.Bundle) },
	)
	return p.byAPI[api]
}

func providedAPIs(bundle *catalogs.Bundle) []property.GVK {
	return valuesOf[property.GVK](bundle, property.TypeGVK)
}

type requiredPackage struct {
	name     string
	versions semver.Range
}

// requiredPackages gives none at all if one range does not parse, since upstream drops that error.
func requiredPackages(bundle *catalogs.Bundle) []requiredPackage {
	var all []requiredPackage
	for _, required := range valuesOf[property.PackageRequired](bundle, property.TypePackageRequired) {
		versions, err := semver.ParseRange(required.VersionRange)
		if err != nil {
			return nil
		}
		all = append(all, requiredPackage{name: required.PackageName, versions: versions})
	}
	return all
}

// valuesOf decodes a bundle's properties of one type, and gives none at all if one is malformed.
func valuesOf[T any](bundle *catalogs.Bundle, propertyType string) []T {
	var values []T
	for _, p := range bundle.Properties {
		if p.Type != propertyType {
			continue
		}
		var value T
		if json.Unmarshal(p.Value, &value) != nil {
			return nil
		}
		values = append(values, value)
	}
	return values
}
