package index

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
)

// predicate is a test on one operator. String is upstream's wording.
type predicate interface {
	fmt.Stringer
	holds(o *Operator, j *Judge) bool
	// scope names the only packages of a catalog that can pass, or returns false if any might.
	scope(c Catalog) ([]string, bool)
}

// Upstream: pkg/controller/registry/resolver/resolver.go, newPackageRequiredPredicate.
type inPackage struct {
	name, rangeText string
	inRange         semver.Range
}

func newInPackage(name, rangeText string) (predicate, error) {
	inRange, err := parseRange(rangeText)
	return inPackage{name, rangeText, inRange}, err
}

func (p inPackage) holds(o *Operator, _ *Judge) bool {
	return (o.Package == p.name || slices.Contains(o.Packages, p.name)) &&
		(slices.ContainsFunc(o.versions, p.inRange) || o.Version != nil && p.inRange(*o.Version))
}

func (p inPackage) scope(Catalog) ([]string, bool) { return []string{p.name}, true }

func (p inPackage) String() string {
	return "with package: " + p.name + " and with version in range: " + p.rangeText
}

// Upstream: pkg/controller/registry/resolver/cache/predicates.go, gvkPredicate.Test.
type providesAPI struct{ api API }

func (p providesAPI) holds(o *Operator, _ *Judge) bool { return slices.Contains(o.APIs, p.api) }

func (p providesAPI) scope(c Catalog) ([]string, bool) { return c.providersOf(p.api), true }

func (p providesAPI) String() string {
	gvk := p.api.Value()
	return "providing an API with group: " + gvk.Group + ", version: " + gvk.Version + ", kind: " + gvk.Kind
}

// Upstream: pkg/controller/registry/resolver/cache/predicates.go, labelPredicate.Test.
type hasLabel string

func (p hasLabel) holds(o *Operator, _ *Judge) bool { return slices.Contains(o.labels, string(p)) }

func (hasLabel) scope(Catalog) ([]string, bool) { return nil, false }

func (p hasLabel) String() string { return "with label: " + string(p) }

// Upstream: pkg/controller/registry/resolver/cache/predicates.go, andPredicate.Test.
type allOf []predicate

func (p allOf) holds(o *Operator, j *Judge) bool {
	return !slices.ContainsFunc(p, func(child predicate) bool { return !child.holds(o, j) })
}

func (p allOf) scope(c Catalog) ([]string, bool) {
	for _, child := range p {
		if names, narrowed := child.scope(c); narrowed {
			return names, true
		}
	}
	return nil, false
}

func (p allOf) String() string { return join(p, " and ") }

// Upstream: pkg/controller/registry/resolver/cache/predicates.go, orPredicate.Test.
type anyOf []predicate

func (p anyOf) holds(o *Operator, j *Judge) bool {
	return slices.ContainsFunc(p, func(child predicate) bool { return child.holds(o, j) })
}

func (p anyOf) scope(c Catalog) ([]string, bool) {
	var all []string
	for _, child := range p {
		names, narrowed := child.scope(c)
		if !narrowed {
			return nil, false
		}
		all = append(all, names...)
	}
	return all, true
}

func (p anyOf) String() string { return join(p, " or ") }

// Upstream: pkg/controller/registry/resolver/cache/predicates.go, notPredicate.Test.
type noneOf []predicate

func (p noneOf) holds(o *Operator, j *Judge) bool { return !anyOf(p).holds(o, j) }

func (noneOf) scope(Catalog) ([]string, bool) { return nil, false }

// String has no leading "not", as upstream's has none.
func (p noneOf) String() string { return join(p, " and not ") }

func join(children []predicate, separator string) string {
	texts := make([]string, len(children))
	for i, child := range children {
		texts[i] = child.String()
	}
	return strings.Join(texts, separator)
}
