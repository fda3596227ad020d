// Package live is cluster.Cluster over a real API server with OLM. The back ends that bring up or borrow such a
// cluster share it, and supply what differs between them as a Host.
package live

import (
	"context"

	"k8s.io/client-go/rest"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
)

// Config says which cluster a scenario runs on. Global catalogs, CRDs and extensions are cluster-wide, so a back
// end opens one scenario at a time on each.
type Config struct {
	// API is cluster.V0 or cluster.V1.
	API cluster.API
	// REST reaches the API server as an administrator.
	REST *rest.Config
	// CatalogNamespace is where OLM v0 finds global catalogs. The default is "olm".
	CatalogNamespace string
	// Imitated is a platform that the cluster is not, and for whose further APIs CRDs stand in.
	Imitated platform.Platform
	Host     Host
	// NoCertManager says that the cluster lacks cert-manager, and that the harness is to do its work for OLM v1.
	NoCertManager bool
	// Pulse, if set, tells what OLM's programs are doing, or that one has died. With it, settling ends as soon as
	// they are idle. Without it, settling needs some seconds in which nothing changes.
	Pulse func() (Pulse, error)
}

// Host is what differs between real back ends.
type Host interface {
	// Serve puts a catalog and its bundles within OLM's reach. On v0, every CSV in it carries the
	// OriginAnnotations.
	//
	// The source is Reachable, with one exception. OLM v0 forgets a catalog only when a new connection to it
	// succeeds, so for an Unreachable one Serve returns an endpoint that speaks HTTP/2 but lists no bundles.
	Serve(ctx context.Context, source cluster.Source) (Endpoint, error)
	// BundleImage is the reference under which Serve offers a bundle. It changes with the bundle's content.
	BundleImage(catalog string, bundle *catalogs.Bundle) string
	// SaveLogs writes OLM's logs into dir.
	SaveLogs(ctx context.Context, dir string) error
}

// OriginAnnotations say which catalog and package a CSV came from.
func OriginAnnotations(catalog string, bundle *catalogs.Bundle) map[string]string {
	return map[string]string{cluster.CatalogAnnotation: catalog, cluster.PackageAnnotation: bundle.Package}
}

// Endpoint is where OLM finds a catalog. One field is set.
type Endpoint struct {
	// Image is a catalog image.
	Image string
	// Address is a gRPC server's host and port, for v0. It is a new one at each call of Serve.
	Address string
}

// Pulse is a sample of the activity of OLM and the control plane.
type Pulse struct {
	// Requests changes whenever OLM or the garbage collector calls the API server.
	Requests int64
	// Working says that some program is running, or waits for a CPU.
	Working bool
}
