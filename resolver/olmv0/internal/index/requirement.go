package index

import (
	"encoding/json"
	"errors"
	"fmt"
	"unique"

	"github.com/operator-framework/api/pkg/constraints"
	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
)

// MaxNesting bounds how deep all, any and not go in one constraint.
const MaxNesting = 100

// ErrLimit marks a requirement that is past one of this program's limits. OLM has no such limit.
var ErrLimit = errors.New("past the limit")

// Requirement is a test that some selected operator has to pass.
type Requirement struct {
	// Key is equal only for equal tests.
	Key string
	// Text is upstream's wording, as in "bundle B requires an operator TEXT".
	Text string
	// Package and Range are set if the test is for just a package, and API if it is for just an API.
	Package, Range string
	API            GVK

	test predicate
}

// parseRequirement returns nil for a property that is no requirement.
func parseRequirement(p catalogs.Property) (*Requirement, error) {
	test, err := parseTest(p)
	if err != nil || test == nil {
		return nil, err
	}
	r := &Requirement{Text: test.String(), test: test}
	r.Key = r.Text
	if p.Type == opm.TypeConstraint {
		r.Key = string(p.Value) // The text has no brackets, so it can stand for several tests.
	}
	switch test := test.(type) {
	case inPackage:
		r.Package, r.Range = test.name, test.rangeText
	case providesAPI:
		r.API = test.api.Value()
	}
	return r, nil
}

// Upstream: pkg/controller/registry/resolver/resolver.go, predicateForProperty.
func parseTest(p catalogs.Property) (predicate, error) {
	switch p.Type {
	case opm.TypeGVKRequired:
		var v GVK
		err := json.Unmarshal(p.Value, &v)
		return providesAPI{unique.Make(v)}, err
	case typeLabelRequired:
		var v labelValue
		err := json.Unmarshal(p.Value, &v)
		return hasLabel(v.Label), err
	case opm.TypePackageRequired:
		var v opm.PackageRequired
		if err := json.Unmarshal(p.Value, &v); err != nil {
			return nil, err
		}
		return newInPackage(v.PackageName, v.VersionRange)
	case opm.TypeConstraint:
		constraint, err := constraints.Parse(p.Value)
		if err != nil {
			return nil, fmt.Errorf("parse olm.constraint: %w", err)
		}
		test, err := convert(constraint, 0)
		if err != nil && !errors.Is(err, ErrLimit) {
			err = fmt.Errorf("convert olm.constraint to resolver predicate: %w", err)
		}
		return test, err
	}
	return nil, nil
}

// convert uses the first key that is set, in upstream's order.
// Upstream: pkg/controller/registry/resolver/resolver.go, convertConstraints.
func convert(c constraints.Constraint, depth int) (predicate, error) {
	switch {
	case c.GVK != nil:
		return providesAPI{unique.Make(GVK{Group: c.GVK.Group, Version: c.GVK.Version, Kind: c.GVK.Kind})}, nil
	case c.Package != nil:
		return newInPackage(c.Package.PackageName, c.Package.VersionRange)
	case c.All != nil:
		children, err := convertChildren(c.All, depth)
		return allOf(children), err
	case c.Any != nil:
		children, err := convertChildren(c.Any, depth)
		return anyOf(children), err
	case c.Not != nil:
		children, err := convertChildren(c.Not, depth)
		return noneOf(children), err
	case c.Cel != nil:
		return newRule(c.Cel.Rule, c.FailureMessage)
	}
	return nil, errors.New("constraint is empty")
}

func convertChildren(compound *constraints.CompoundConstraint, depth int) ([]predicate, error) {
	if depth >= MaxNesting {
		return nil, fmt.Errorf("an olm.constraint is nested %w of %d levels", ErrLimit, MaxNesting)
	}
	children := make([]predicate, len(compound.Constraints))
	for i, child := range compound.Constraints {
		var err error
		if children[i], err = convert(child, depth+1); err != nil {
			return nil, err
		}
	}
	return children, nil
}

// Judge applies one requirement to many operators, within one budget for CEL.
type Judge struct {
	test    predicate
	answers map[*Operator]bool
	spent   uint64
	err     error
}

// NewJudge returns a Judge with its whole budget.
func NewJudge(r *Requirement) *Judge { return &Judge{test: r.test} }

// Passes reports whether the operator meets the requirement. Once Err is set the answers mean nothing.
func (j *Judge) Passes(o *Operator) bool {
	passes, known := j.answers[o]
	if known || j.err != nil {
		return passes
	}
	passes = j.test.holds(o, j)
	if j.spent > 0 { // Only a test that runs CEL is worth remembering.
		if j.answers == nil {
			j.answers = map[*Operator]bool{}
		}
		j.answers[o] = passes
	}
	return passes
}

// Err says whether a limit was passed.
func (j *Judge) Err() error { return j.err }

// Cost is what its CEL rules have taken so far.
func (j *Judge) Cost() uint64 { return j.spent }
