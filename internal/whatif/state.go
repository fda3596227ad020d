// Package whatif asks the simulator what OLM would do.
//
// A Setup states requests, what is installed and the catalogs, and Play gives its Outcomes. A State is a cluster as it
// was found, and Explore carries on from there. Both run once for each alternative of chance, in a Session: a cluster
// that is changed, settled and read. Why an outcome is what it is, is left to the package explain.
package whatif

import (
	"context"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/simulator"
)

// State is a cluster with OLM v0 or v1 at one moment. explain.State has the same fields, so each converts to the other.
type State struct {
	API      cluster.API
	Variants variant.Set
	Platform platform.Platform
	Gates    gate.Set
	cluster.Found
}

// Explore calls run once for each alternative, with a fresh session that starts from the state and has not settled yet.
// It stops at the first error, which is chance.ErrPastLimit if there are too many alternatives.
func (s State) Explore(ctx context.Context, run func(*Session) error) error {
	return chance.Each(func(chooser *chance.Chooser) error {
		session, err := s.Open(ctx, chooser)
		if err != nil {
			return err
		}
		return run(session)
	})
}

// Open puts the state into a fresh simulator. With a nil chooser, chance takes the first alternative.
func (s State) Open(ctx context.Context, chooser *chance.Chooser) (*Session, error) {
	session := &Session{state: s, chooser: chooser}
	warn := func(message string) {
		if !slices.Contains(session.Warnings, message) {
			session.Warnings = append(session.Warnings, message)
		}
	}
	c, err := simulator.Backend{}.Open(ctx, cluster.Options{API: s.API, Platform: s.Platform, Gates: s.Gates, Variants: s.Variants, Chooser: chooser, Warn: warn})
	if err != nil {
		return nil, err
	}
	session.Cluster = c
	found := s.Found
	found.Sources = s.withKnownFailures()
	return session, c.(cluster.Seedable).Seed(ctx, found)
}

// withKnownFailures marks the bundles whose operators did not become ready, so that they fail again if tried again.
func (s State) withKnownFailures() []cluster.Source {
	sources := slices.Clone(s.Sources)
	for _, csv := range object.Those[*v1alpha1.ClusterServiceVersion](s.Objects) {
		if csv.Status.Reason != v1alpha1.CSVReasonInstallCheckFailed {
			continue
		}
		failed := cluster.BundleOf(csv)
		for i, source := range sources {
			if source.Content == nil {
				continue
			}
			// An error says that this catalog does not have the bundle.
			if marked, err := source.Content.WithNeverReady(failed.Package, failed.Version); err == nil {
				sources[i].Content = marked
			}
		}
	}
	return sources
}

// Read returns the state with the objects that a cluster has now: OLM's own, the CRDs, and those of further kinds.
// It reads the given namespaces, or with none all of them.
func (s State) Read(ctx context.Context, c cluster.Cluster, namespaces []string, further ...object.Kind) (State, error) {
	s.Objects, s.CatalogNamespace = nil, c.Site().CatalogNamespace()
	kinds := []object.Kind{object.CustomResourceDefinition, object.ClusterExtension}
	if s.API != cluster.V1 {
		kinds = []object.Kind{
			object.Namespace, object.CustomResourceDefinition, object.OperatorGroup, object.Subscription,
			object.InstallPlan, object.ClusterServiceVersion, object.OperatorCondition,
		}
	}
	for _, kind := range append(kinds, further...) {
		objects, err := c.List(ctx, kind, "")
		if err != nil {
			return s, fmt.Errorf("listing %s: %w", kind.Plural, err)
		}
		for _, obj := range objects {
			if !kind.Namespaced || len(namespaces) == 0 || slices.Contains(namespaces, obj.GetNamespace()) {
				s.Objects = append(s.Objects, obj)
			}
		}
	}
	return s, nil
}

// Requested names, in order, the packages that a namespace's Subscriptions ask for, or that extensions do.
func (s State) Requested(namespace string) []string {
	var packages []string
	for _, obj := range s.Objects {
		if kind := object.KindOf(obj); kind == s.API.RequestKind() && (!kind.Namespaced || obj.GetNamespace() == namespace) {
			packages = append(packages, cluster.RequestedPackage(obj))
		}
	}
	slices.Sort(packages)
	return slices.Compact(packages)
}
