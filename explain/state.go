package explain

import (
	"context"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/order"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/internal/whatif"
)

// State is a cluster with OLM v0 or v1, as it was found. Its objects have their Go types, as from object.Typed,
// and every catalog is among its Sources.
type State struct {
	API      cluster.API
	Variants variant.Set
	Platform platform.Platform
	Gates    gate.Set
	cluster.Found
}

// Explain answers a question from the objects as they are. It runs the resolver, and no simulator.
func (s State) Explain(q Question) Explanation {
	if s.API == cluster.V1 {
		return s.withHints(s.explainExtension(q))
	}
	return s.withHints(s.namespace(q.Namespace).explain(q))
}

// ExplainAll answers, from one resolution, for each of the Requested packages of a namespace, and for any other whose
// CSV there has an error.
func (s State) ExplainAll(namespace string) []Explanation {
	explain := s.explainExtension
	if s.API != cluster.V1 {
		explain = s.namespace(namespace).explain
	}
	packages := s.Requested(namespace)
	for _, csv := range objectsOf[*v1alpha1.ClusterServiceVersion](s, namespace) {
		if pkg := cluster.BundleOf(csv).Package; s.API != cluster.V1 && whatif.ErrorOf(csv) != "" && !slices.Contains(packages, pkg) {
			packages = append(packages, pkg)
		}
	}
	var all []Explanation
	for _, pkg := range packages {
		all = append(all, s.withHints(explain(Question{Namespace: namespace, Package: pkg})))
	}
	return all
}

// Diagnose explains every package of a namespace that is stuck, or on OLM v1 every extension that is. Of those
// that are stuck for one reason, it keeps the one that has most to do with it. Failed plans come first.
func (s State) Diagnose(namespace string) []Explanation {
	var found []Explanation
	for _, e := range s.ExplainAll(namespace) {
		if !e.Stuck {
			continue
		}
		culprit := e.Culprit()
		at := slices.IndexFunc(found, func(other Explanation) bool { return other.Culprit().sameAs(culprit) })
		if at < 0 {
			found = append(found, e)
		} else if culprit.Bundle.Package == e.Package || found[at].Causes[len(found[at].Causes)-1].Kind == Bystander && e.Causes[len(e.Causes)-1].Kind != Bystander {
			found[at] = e
		}
	}
	slices.SortStableFunc(found, func(a, b Explanation) int { return order.TrueLast(a.Culprit().Error == "", b.Culprit().Error == "") })
	return found
}

// Requested names, in order, the packages that a namespace's Subscriptions ask for, or that extensions do.
func (s State) Requested(namespace string) []string {
	return whatif.State(s).Requested(namespace)
}

// Load puts the state into a fresh simulator, which carries on from there when it is settled. The chooser may be nil.
func (s State) Load(ctx context.Context, chooser *chance.Chooser) (cluster.Cluster, error) {
	session, err := whatif.State(s).Open(ctx, chooser)
	if err != nil {
		return nil, err
	}
	return session.Cluster, nil
}

// Read returns the state with the objects that a cluster has now: OLM's own, the CRDs, and those of further kinds.
// It reads the given namespaces, or with none all of them.
func (s State) Read(ctx context.Context, c cluster.Cluster, namespaces []string, further ...object.Kind) (State, error) {
	read, err := whatif.State(s).Read(ctx, c, namespaces, further...)
	return State(read), err
}

// objectsOf lists those of Go type T. An empty namespace stands for all.
func objectsOf[T object.Object](s State, namespace string) []T {
	return slices.DeleteFunc(object.Those[T](s.Objects), func(obj T) bool { return namespace != "" && obj.GetNamespace() != namespace })
}
