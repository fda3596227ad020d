package oracle

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/controller/registry/resolver/projection"
	"github.com/operator-framework/operator-lifecycle-manager/pkg/controller/registry/resolver/solver"
	"github.com/operator-framework/operator-registry/alpha/property"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/resolver/olmv0"
)

// Outcome is what either resolver's result would do to a cluster.
type Outcome struct {
	// Installs are in order of name.
	Installs []Install
	Failure  Failure
	Message  string
}

// Failure is the reason on the ResolutionFailed condition, or empty.
type Failure string

// The two ways in which OLM fails to resolve.
const (
	Unsatisfiable Failure = "ConstraintsNotSatisfiable"
	Prevented     Failure = "ErrorPreventedResolution"
)

// Install is one bundle of a plan.
type Install struct {
	Name       string
	Version    string
	Catalog    types.NamespacedName
	Replaces   string
	Properties string
	// Moves names the Subscriptions whose currentCSV changes to the bundle.
	Moves     []string
	Generated *v1alpha1.Subscription
}

// String has all that is compared: everything but the message. Its parts are sorted, because upstream's result does
// not say which of two bundles with one name a Subscription belongs to.
func (o Outcome) String() string {
	var bundles, moves, generated []string
	for _, install := range o.Installs {
		bundles = append(bundles, fmt.Sprintf("%s from %s replacing %q, properties %08x",
			install.Name, install.Catalog, install.Replaces, crc32.ChecksumIEEE([]byte(install.Properties))))
		for _, name := range install.Moves {
			moves = append(moves, fmt.Sprintf("moving %s to %s", name, install.Name))
		}
		if s := install.Generated; s != nil {
			generated = append(generated, fmt.Sprintf("generating %s/%s %+v", s.Namespace, s.Name, *s.Spec))
		}
	}
	slices.Sort(bundles)
	slices.Sort(moves)
	slices.Sort(generated)
	return cmp.Or(string(o.Failure), strings.Join(slices.Concat(bundles, slices.Compact(moves), generated), "; "), "nothing new")
}

// FromDecision reads our resolver's result.
func FromDecision(d olmv0.Decision, err error) Outcome {
	if _, ok := errors.AsType[*olmv0.UnsatisfiableError](err); ok {
		return Outcome{Failure: Unsatisfiable, Message: err.Error()}
	} else if err != nil {
		return Outcome{Failure: Prevented, Message: err.Error()}
	}
	var installs []Install
	for _, ours := range d.Installs {
		install := Install{
			Name: ours.Bundle.Name, Version: ours.Bundle.Version, Catalog: ours.Catalog,
			Replaces: ours.Replaces, Properties: ours.Properties, Generated: ours.Generated,
		}
		for _, s := range ours.Subscriptions {
			if s.Status.CurrentCSV != install.Name {
				install.Moves = append(install.Moves, s.Name)
			}
		}
		installs = append(installs, install)
	}
	return sorted(installs)
}

func fromSteps(p olmv0.Problem, steps []*v1alpha1.Step, lookups []v1alpha1.BundleLookup, moved []*v1alpha1.Subscription, err error) Outcome {
	if _, ok := errors.AsType[solver.NotSatisfiable](err); ok {
		return Outcome{Failure: Unsatisfiable, Message: err.Error()}
	} else if err != nil {
		return Outcome{Failure: Prevented, Message: err.Error()}
	}
	var installs []Install
	for _, lookup := range lookups {
		install := Install{
			Name: lookup.Identifier, Version: versionIn(lookup.Properties), Replaces: lookup.Replaces, Properties: lookup.Properties,
			Catalog: types.NamespacedName{Namespace: lookup.CatalogSourceRef.Namespace, Name: lookup.CatalogSourceRef.Name},
		}
		for _, s := range p.Subscriptions {
			movedHere := func(m *v1alpha1.Subscription) bool { return m.Name == s.Name && m.Status.CurrentCSV == install.Name }
			if s.Status.CurrentCSV != install.Name && slices.ContainsFunc(moved, movedHere) {
				install.Moves = append(install.Moves, s.Name)
			}
		}
		// Every bundle has an image, so the only steps are generated Subscriptions.
		if at := slices.IndexFunc(steps, func(s *v1alpha1.Step) bool { return s.Resolving == install.Name }); at >= 0 {
			if err := json.Unmarshal([]byte(steps[at].Resource.Manifest), &install.Generated); err != nil {
				panic(err)
			}
			steps = slices.Delete(steps, at, at+1)
		}
		installs = append(installs, install)
	}
	return sorted(installs)
}

func versionIn(annotation string) string {
	properties, err := projection.PropertyListFromPropertiesAnnotation(annotation)
	var identity property.Package
	for i := 0; err == nil && i < len(properties); i++ {
		if properties[i].Type == property.TypePackage {
			err = json.Unmarshal([]byte(properties[i].Value), &identity)
		}
	}
	if err != nil {
		panic(err) // Upstream has just written it.
	}
	return identity.Version
}

func sorted(installs []Install) Outcome {
	slices.SortFunc(installs, func(a, b Install) int { return strings.Compare(a.Name, b.Name) })
	return Outcome{Installs: installs}
}
