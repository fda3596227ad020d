package olm2023

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/operator-framework/deppy/pkg/deppy"
	"github.com/operator-framework/deppy/pkg/deppy/constraint"
	"github.com/operator-framework/deppy/pkg/deppy/input"

	"github.com/olmspec/olmspec/catalogs"
)

// model is a problem as the solver's variables. Their order is the order of preference, and of errors.
type model struct {
	pool      *pool
	variables []deppy.Variable
	// reached are the candidates that a request or a deployed bundle can lead to.
	reached []*candidate
}

// Upstream: v0.6.0 internal/controllers/variable_source.go, NewVariableSource.
func newModel(problem Problem) (*model, error) {
	m := &model{pool: newPool(problem)}
	filters := make([]versionFilter, len(problem.Requests))
	for i, request := range problem.Requests {
		var err error
		if filters[i], err = problem.Profile.parseVersion(request.Version); err != nil {
			return nil, fmt.Errorf("invalid version range '%s': %w", request.Version, err)
		}
		if request.Package == "" {
			return nil, errors.New("package name must not be empty")
		}
	}
	if problem.Profile == October {
		if err := m.pool.checkEntries(); err != nil {
			return nil, err
		}
	}
	for i, request := range problem.Requests {
		if err := m.require(request, filters[i]); err != nil {
			return nil, err
		}
	}
	for i, image := range problem.DeployedImages {
		if problem.Profile == April || image == "" || slices.Contains(problem.DeployedImages[:i], image) {
			continue
		}
		if err := m.keepOrReplace(image); err != nil {
			return nil, err
		}
	}
	if err := m.followDependencies(); err != nil {
		return nil, err
	}
	m.forbidOverlaps()
	return m, nil
}

// GetVariables implements input.VariableSource.
func (m *model) GetVariables(context.Context) ([]deppy.Variable, error) { return m.variables, nil }

// Upstream: v0.6.0 internal/resolution/variablesources/required_package.go, GetVariables.
func (m *model) require(request Request, allows versionFilter) error {
	found := m.pool.filter(func(c *candidate) bool {
		return allows(c) && (request.Channel == "" || slices.Contains(c.channels, request.Channel))
	}, request.Package)
	if len(found) == 0 {
		return notFound(request)
	}
	if i := slices.IndexFunc(found, request.prefers); i > 0 {
		found = slices.Concat(found[i:i+1], found[:i], found[i+1:])
	}
	m.demand("required package "+request.Package, found)
	return nil
}

func (r Request) prefers(c *candidate) bool {
	return r.PreferImage != "" && c.Bundle.Image == r.PreferImage && (r.PreferCatalog == "" || c.Catalog == r.PreferCatalog)
}

// Upstream: v0.6.0 internal/resolution/variablesources/required_package.go, notFoundError.
func notFound(request Request) error {
	wanted := fmt.Sprintf("package '%s'", request.Package)
	if request.Version != "" {
		wanted += fmt.Sprintf(" at version '%s'", request.Version)
	}
	if request.Channel != "" {
		wanted += fmt.Sprintf(" in channel '%s'", request.Channel)
	}
	return errors.New(wanted + " not found")
}

// keepOrReplace demands the bundle with the image, or one that replaces it directly. The edge is by name alone, so
// it may come from any channel, catalog or package.
// Upstream: v0.6.0 internal/resolution/variablesources/installed_package.go, GetVariables.
func (m *model) keepOrReplace(image string) error {
	hasImage := func(bundle *catalogs.Bundle) bool { return bundle.Image == image }
	deployed := m.pool.search(
		func(pkg *catalogs.Package) bool { return slices.ContainsFunc(pkg.Bundles, hasImage) },
		func(c *candidate) bool { return hasImage(c.Bundle) },
	)
	if len(deployed) == 0 {
		return fmt.Errorf("bundleImage %q not found", image)
	}
	current := deployed[0]
	successors := m.pool.search(
		func(pkg *catalogs.Package) bool { return hasEdgeFrom(pkg, current.Bundle.Name) },
		func(c *candidate) bool { return slices.Contains(c.replaces, current.Bundle.Name) },
	)
	m.demand("installed package "+current.Bundle.Package, append(successors, current))
	return nil
}

func hasEdgeFrom(pkg *catalogs.Package, bundleName string) bool {
	return slices.ContainsFunc(pkg.Channels, func(channel *catalogs.Channel) bool {
		return slices.ContainsFunc(channel.Entries, func(entry catalogs.Entry) bool { return entry.Replaces == bundleName })
	})
}

func (m *model) demand(name string, oneOf []*candidate) {
	m.add(deppy.Identifier(name), constraint.Mandatory(), constraint.Dependency(idsOf(oneOf)...))
	m.reach(oneOf)
}

// followDependencies gives every reachable candidate its variables. All of a bundle's requirements make a single
// "at least one of", so meeting any one of them is enough.
// Upstream: v0.6.0 internal/resolution/variablesources/bundles_and_dependencies.go, GetVariables.
func (m *model) followDependencies() error {
	declared := map[deppy.Identifier]bool{}
	for i := 0; i < len(m.reached); i++ {
		c := m.reached[i]
		providers, err := m.pool.providersFor(c)
		if err != nil {
			return err
		}
		var needs []deppy.Constraint
		if len(providers) > 0 {
			needs = append(needs, constraint.Dependency(idsOf(providers)...))
		}
		for _, id := range c.ids {
			if !declared[id] {
				declared[id] = true
				m.add(id, needs...)
			}
		}
		m.reach(providers)
	}
	return nil
}

// forbidOverlaps allows one bundle for each package and, in April, one for each API.
// Upstream: v0.0.2 internal/resolution/variable_sources/crd_constraints/crd_constraints.go, GetVariables.
// Upstream: v0.6.0 internal/resolution/variablesources/crd_constraints.go, GetVariables.
func (m *model) forbidOverlaps() {
	groups := map[string][]deppy.Identifier{}
	for _, c := range m.reached {
		name := c.Bundle.Package + " package uniqueness"
		groups[name] = append(groups[name], c.ids...)
		if m.pool.profile != April {
			continue
		}
		for _, api := range providedAPIs(c.Bundle) {
			name := fmt.Sprintf("group:%q version:%q kind:%q gvk uniqueness", api.Group, api.Version, api.Kind)
			groups[name] = append(groups[name], c.ids...)
		}
	}
	// Upstream's order here is a map's, which shows only in the order of the ids in a message.
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		slices.Sort(groups[name])
		m.add(deppy.Identifier(name), constraint.AtMost(1, slices.Compact(groups[name])...))
	}
}

func (m *model) add(id deppy.Identifier, constraints ...deppy.Constraint) {
	m.variables = append(m.variables, input.NewSimpleVariable(id, constraints...))
}

// reach leaves out a bundle in no channel, which has no variable and so can never be selected.
func (m *model) reach(candidates []*candidate) {
	for _, c := range candidates {
		if len(c.ids) > 0 && !slices.Contains(m.reached, c) {
			m.reached = append(m.reached, c)
		}
	}
}

func idsOf(candidates []*candidate) []deppy.Identifier {
	var ids []deppy.Identifier
	for _, c := range candidates {
		ids = append(ids, c.ids...)
	}
	return ids
}
