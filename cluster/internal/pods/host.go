package pods

import (
	"context"
	"fmt"
	"strings"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/catalogs/images"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/withheld"
	"github.com/olmspec/olmspec/cluster/live"
	"github.com/olmspec/olmspec/internal/platform"
)

// OPMImage is the published image that serves OLM v0's catalogs by default.
const OPMImage = "quay.io/operator-framework/opm:v1.73.0"

// Setting says how images get to a cluster, and what a scenario may do there.
type Setting struct {
	// Repository starts every reference.
	Repository string
	// OPM is the base of catalog images, which only OLM v0 needs.
	OPM v1.Image
	// Deliver makes images available at their references.
	Deliver func(context.Context, []images.Image) error
	// Imitated and NoCertManager are as in live.Config.
	Imitated      platform.Platform
	NoCertManager bool
	// Shared says that other people use the cluster, whose requests an idle operator must not hold up.
	Shared bool
	// Warn, if set, is told what was changed for their sake.
	Warn func(message string)
}

// Open starts a scenario.
func (o *Installation) Open(ctx context.Context, setting Setting) (_ *Scenario, err error) {
	h := &host{olm: o, deliver: setting.Deliver, began: time.Now()}
	h.builder = images.Builder{Repository: setting.Repository, IgnoreWebhookFailures: setting.Shared}
	if setting.Shared {
		if h.guard, err = newGuard(ctx, o.rest, o.api, setting.Warn); err != nil {
			return nil, err
		}
	}
	if o.api == cluster.V0 {
		h.builder.Base, h.builder.CSVAnnotations = setting.OPM, live.OriginAnnotations
	}
	opened, err := live.Open(ctx, live.Config{
		API: o.api, REST: o.rest, CatalogNamespace: o.CatalogNamespace, Imitated: setting.Imitated, NoCertManager: setting.NoCertManager, Host: h,
	})
	if err != nil {
		return nil, err
	}
	return &Scenario{Cluster: opened, olm: o}, nil
}

// PullOPM returns the opm image for the cluster's processors.
func (o *Installation) PullOPM(ctx context.Context, reference string) (v1.Image, error) {
	nodes, err := o.client.CoreV1().Nodes().List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return nil, err
	}
	machine := v1.Platform{OS: "linux", Architecture: "amd64"}
	for _, node := range nodes.Items {
		machine.Architecture = node.Status.NodeInfo.Architecture
	}
	// Layers are fetched later, for other scenarios too, with the context that is given here.
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	return images.Pull(lasting, reference, remote.WithPlatform(machine))
}

// host implements live.Host for one scenario.
type host struct {
	olm     *Installation
	builder images.Builder
	deliver func(context.Context, []images.Image) error
	began   time.Time
	// guard is set on a shared cluster.
	guard *guard
}

func (h *host) Serve(ctx context.Context, source cluster.Source) (_ live.Endpoint, err error) {
	content := source.Content
	if source.Reach == cluster.Unreachable {
		if content, err = unlistable(); err != nil {
			return live.Endpoint{}, err
		}
	}
	if h.guard != nil {
		if err := h.guard.check(source.Name, content); err != nil {
			return live.Endpoint{}, err
		}
	}
	all, err := withheld.From(h.builder, source).All(source.Name, content)
	if err != nil {
		return live.Endpoint{}, err
	}
	return live.Endpoint{Image: all[len(all)-1].Reference}, h.deliver(ctx, all)
}

// unlistable is a catalog whose pod is healthy and whose listing fails, for its bundle is more than gRPC lets OLM
// receive. An empty catalog would not do: OLM would keep that listing.
func unlistable() (*catalogs.Catalog, error) {
	const name, version, messageLimit = "olmspec-unreachable", "1.0.0", 4 << 20
	content, err := catalogs.FromRows([]catalogs.Row{{Package: name, Version: version}})
	if err != nil {
		return nil, err
	}
	return content.WithProperty(name, version, "olmspec.dev/ballast", fmt.Appendf(nil, "%q", strings.Repeat("x", messageLimit)))
}

func (h *host) BundleImage(catalog string, bundle *catalogs.Bundle) string {
	return h.builder.BundleReference(catalog, bundle)
}
