// Package cluster is the seam between steps and whatever runs OLM: the interface, and the readings of Kubernetes
// objects that all back ends share.
package cluster

import (
	"context"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/variant"
)

// Backend hands out clusters. It is safe for concurrent use.
type Backend interface {
	// Open returns a cluster that holds nothing from any other scenario. It may wait for one to come free.
	Open(ctx context.Context, options Options) (Cluster, error)
	// OLMVersion is the version that serves the API, such as "0.46.0", or empty if it is not known.
	OLMVersion(ctx context.Context, api API) (string, error)
	// Close takes down whatever the back end brought up.
	Close(ctx context.Context) error
}

// Options say which OLM a scenario wants.
type Options struct {
	API API
	// Platform is for a real back end to match with stand-in CRDs, if Survey.Fit allows it. Gates are for OLM v1.
	Platform platform.Platform
	Gates    gate.Set
	// Variants and Chooser are for the simulator only.
	Variants variant.Set
	Chooser  *chance.Chooser
	// Warn, if set, is told of a doubt about the scenario, such as that it depends on what is not modelled. It is
	// called only from within the cluster's methods, and may be told the same thing many times.
	Warn func(message string)
}

// Cluster is one scenario's view of a cluster with OLM. A write that the API server refuses returns its
// k8s.io/apimachinery StatusError, and the warnings are the API server's too.
type Cluster interface {
	// Publish creates or changes catalogs, with effect at once. Delete removes one by its Source.Ref.
	Publish(ctx context.Context, sources ...Source) error
	// Apply creates an object, or updates it as "kubectl apply" does.
	Apply(ctx context.Context, obj object.Object) (warnings []string, err error)
	// Patch edits an object with a JSON merge patch.
	Patch(ctx context.Context, ref object.Ref, mergePatch []byte) (warnings []string, err error)
	// Delete removes an object. Its dependents are gone once the cluster has settled.
	Delete(ctx context.Context, ref object.Ref) error
	// List returns a kind's objects in order of namespace and name, converted by object.Typed. An empty
	// namespace stands for all.
	List(ctx context.Context, kind object.Kind, namespace string) ([]object.Object, error)
	// Settle waits until one more forced reconcile would change nothing, and returns the changes since the last
	// call, with an error too. It gives up with a *LoopError when upgrades go round in a circle.
	Settle(ctx context.Context) ([]Change, error)
	// Site tells what things are called here.
	Site() Site
	// Close removes what the scenario made.
	Close(ctx context.Context) error
}

// Site is the names that differ from one back end to another.
type Site interface {
	// Namespace is the real name of the namespace that a scenario calls name. It is the caller's to create.
	Namespace(name string) string
	// CatalogNamespace is where OLM v0 finds global catalogs.
	CatalogNamespace() string
	// BundleImage is the reference by which OLM knows a bundle of the named catalog.
	BundleImage(catalog string, bundle *catalogs.Bundle) string
}

// Inspectable is a Cluster that has more to show after a failure than its changes.
type Inspectable interface {
	// SaveArtifacts writes the scenario's objects and events, and OLM's logs, into dir.
	SaveArtifacts(ctx context.Context, dir string) error
}

// Change is one write to one object. Before is nil for a creation, and After for a deletion.
type Change struct {
	Before, After object.Object
}
