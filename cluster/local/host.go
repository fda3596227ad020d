package local

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/catalogs/images"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/shipped"
	"github.com/olmspec/olmspec/cluster/internal/withheld"
	"github.com/olmspec/olmspec/cluster/live"
	"github.com/olmspec/olmspec/cluster/local/internal/controlplane"
)

// plane is a control plane in the Backend's pool.
type plane struct {
	*controlplane.Plane
	// idle is guarded by the Backend.
	idle bool
	// registry holds the images of the scenario in hand.
	registry atomic.Pointer[images.Registry]
}

func startPlane(ctx context.Context, setup controlplane.Setup) (*plane, error) {
	started, err := controlplane.Start(ctx, setup)
	if err != nil {
		return nil, err
	}
	p := &plane{Plane: started}
	p.registry.Store(&images.Registry{})
	err = p.ServeRegistry(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { p.registry.Load().ServeHTTP(w, r) }))
	if err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

// host brings one scenario's catalogs to a plane: through opm on v0, and as images on v1.
type host struct {
	plane    *plane
	builder  images.Builder
	registry *images.Registry
	logs     controlplane.LogMark
	servers  []controlplane.Server
	// knowsAddOn is set if operator-controller may have learned an add-on's kind. It would remember that after the CRD has gone,
	// and give a later scenario another message.
	knowsAddOn bool
}

func newHost(p *plane) *host {
	h := &host{
		plane:    p,
		builder:  images.Builder{Repository: controlplane.RegistryAddress, OperatorImage: catalogs.OperatorImage, KeepOperators: true},
		registry: &images.Registry{},
		logs:     p.MarkLogs(),
	}
	if p.API == cluster.V0 {
		h.builder.CSVAnnotations = live.OriginAnnotations
	}
	p.registry.Store(h.registry)
	return h
}

func (h *host) Serve(ctx context.Context, source cluster.Source) (live.Endpoint, error) {
	builder := withheld.From(h.builder, source)
	h.registry.Add(builder.Bundles(source.Name, source.Content)...)
	if h.plane.API == cluster.V1 {
		h.knowsAddOn = h.knowsAddOn || shipped.Any(source.Content, hasAddOnKind)
		image, err := builder.Catalog(source.Name, source.Content)
		if err == nil {
			h.registry.Add(image)
		}
		return live.Endpoint{Image: image.Reference}, err
	}

	var server controlplane.Server
	var err error
	if source.Reach == cluster.Unreachable {
		server, err = h.plane.ServeNothing()
	} else {
		var catalog strings.Builder
		if err = builder.WriteCatalog(&catalog, source.Name, source.Content); err == nil {
			server, err = h.plane.ServeCatalog(ctx, catalog.String())
		}
	}
	if err == nil {
		h.servers = append(h.servers, server)
	}
	return live.Endpoint{Address: server.Address}, err
}

func hasAddOnKind(content *catalogs.Manifests) bool {
	return slices.ContainsFunc(content.Others, func(obj *unstructured.Unstructured) bool {
		return !scheme.Scheme.IsGroupRegistered(obj.GroupVersionKind().Group)
	})
}

func (h *host) BundleImage(catalog string, bundle *catalogs.Bundle) string {
	return h.builder.BundleReference(catalog, bundle)
}

func (h *host) SaveLogs(_ context.Context, dir string) error { return h.plane.SaveLogs(h.logs, dir) }

func (h *host) stopServers() {
	for _, server := range h.servers {
		server.Stop()
	}
}
