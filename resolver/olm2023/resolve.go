// Package olm2023 resolves as operator-controller did in 2023: one solution for all Operators at once, over all
// catalogs pooled. The rules are stated here, and solved by deppy, the solver that upstream used then.
package olm2023

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/operator-framework/deppy/pkg/deppy"
	"github.com/operator-framework/deppy/pkg/deppy/solver"

	"github.com/olmspec/olmspec/catalogs"
)

// Profile is a point in the API's history.
type Profile int

const (
	// April is operator-controller v0.0.2: exact versions, required APIs, and no upgrade edges.
	April Profile = iota
	// October is v0.6.0: version ranges, required packages only, and "replaces" edges.
	October
)

// Problem is all that a resolution depends on.
type Problem struct {
	Profile Profile
	// Catalogs and Requests are in order of name, as an API server lists them.
	Catalogs []Catalog
	Requests []Request
	// DeployedImages are in the specs of the BundleDeployments, whoever owns them. April ignores them.
	DeployedImages []string
}

// Catalog is a catalog that is being served. Only April's have a namespace.
type Catalog struct {
	Namespace, Name string
	Content         *catalogs.Catalog
}

// Request is an Operator's spec.
type Request struct {
	Package, Version, Channel string
	// PreferImage, if set, is tried before all other candidates: from PreferCatalog, or from any if that is empty.
	// Upstream has no such input.
	PreferImage, PreferCatalog string
}

// Selection is a bundle in a catalog.
type Selection struct {
	Catalog string
	Bundle  *catalogs.Bundle
	// ID is what upstream's messages call it.
	ID string
}

// Solution is at most one bundle for each package, dependencies included.
type Solution struct {
	selected []*candidate
	pool     *pool
}

// Of returns the bundle that was selected for a package.
func (s Solution) Of(packageName string) (Selection, bool) {
	if c := s.candidateOf(packageName); c != nil {
		return c.Selection, true
	}
	return Selection{}, false
}

// Rivals lists the other bundles that rank exactly as the package's selection does. April picks among
// them by map order. October has none, since it keeps the order of the catalogs.
func (s Solution) Rivals(packageName string) []Selection {
	chosen := s.candidateOf(packageName)
	if chosen == nil || s.pool.profile != April {
		return nil
	}
	var rivals []Selection
	for _, c := range s.pool.ofPackage(packageName) {
		if c != chosen && s.pool.compare(c, chosen) == 0 {
			rivals = append(rivals, c.Selection)
		}
	}
	return rivals
}

func (s Solution) candidateOf(packageName string) *candidate {
	for _, c := range s.selected {
		if c.Bundle.Package == packageName {
			return c
		}
	}
	return nil
}

// ErrCrash marks a problem to which upstream gives no answer at all.
var ErrCrash = errors.New("operator-controller would crash")

// UnsatisfiableError says that the requests contradict each other, or what is deployed.
type UnsatisfiableError struct {
	// Clauses cannot all hold. They are sorted.
	Clauses []string
}

func (e *UnsatisfiableError) Error() string {
	return "constraints not satisfiable: " + strings.Join(e.Clauses, "; ")
}

// Resolve solves a problem. Its errors but ErrCrash are upstream's, word for word. An unsatisfiable problem can also
// give an empty Solution and no error: April never looks for a conflict, and October only sees one that has clauses.
// Upstream: v0.0.2 internal/resolution/resolver.go, OperatorResolver.Resolve.
// Upstream: v0.6.0 internal/controllers/operator_controller.go, prettyUnsatMessage.
func Resolve(problem Problem) (Solution, error) {
	model, err := newModel(problem)
	if err != nil {
		return Solution{}, err
	}
	solved, err := solver.NewDeppySolver(model).Solve(context.Background())
	if err != nil {
		return Solution{}, err
	}
	var conflict deppy.NotSatisfiable
	if problem.Profile == October && errors.As(solved.Error(), &conflict) && len(conflict) > 0 {
		clauses := make([]string, len(conflict))
		for i, clause := range conflict {
			clauses[i] = clause.String()
		}
		slices.Sort(clauses)
		return Solution{}, &UnsatisfiableError{Clauses: clauses}
	}
	solution := Solution{pool: model.pool}
	for _, c := range model.reached {
		if slices.ContainsFunc(c.ids, solved.IsSelected) {
			solution.selected = append(solution.selected, c)
		}
	}
	return solution, nil
}
