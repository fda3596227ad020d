package local

import (
	"context"
	"errors"
	"time"

	"k8s.io/client-go/rest"

	"github.com/olmspec/olmspec/cluster/live"
	"github.com/olmspec/olmspec/cluster/local/internal/node"
	"github.com/olmspec/olmspec/internal/platform"
)

// cleaningLimit is when a new control plane becomes cheaper than going on with cleaning the old one.
const cleaningLimit = 30 * time.Second

// scenario is a control plane on loan.
type scenario struct {
	*live.Cluster
	backend *Backend
	host    *host
	node    *node.Node
	// interrupted is the end of the context that the scenario was opened in.
	interrupted <-chan struct{}
}

func openScenario(ctx context.Context, backend *Backend, p *plane, imitated platform.Platform) (_ *scenario, err error) {
	s := &scenario{backend: backend, host: newHost(p), interrupted: ctx.Done()}
	if s.node, err = node.Start(p.REST, s.host.registry.Manifests); err != nil {
		return nil, err
	}
	config := live.Config{API: p.API, REST: p.REST, CatalogNamespace: p.CatalogNamespace, Imitated: imitated, Host: s.host, Pulse: s.pulse}
	if s.Cluster, err = live.Open(ctx, config); err != nil {
		s.node.Stop()
		return nil, err
	}
	return s, nil
}

// REST reaches the API server as an administrator, for the tests in conformance/ that ask it directly.
func (s *scenario) REST() *rest.Config { return s.host.plane.REST }

func (s *scenario) pulse() (live.Pulse, error) {
	pulse, err := s.host.plane.Pulse()
	return pulse, errors.Join(err, s.node.Err())
}

// Close hands the control plane back. If the run was interrupted, or the plane cannot be made as new, it is ended
// instead, which leaves nothing either.
func (s *scenario) Close(ctx context.Context) error {
	reusable := false
	select {
	case <-s.interrupted:
		s.Abandon()
	default:
		ctx, cancel := context.WithTimeout(ctx, cleaningLimit)
		defer cancel()
		reusable = s.Cluster.Close(ctx) == nil && !s.host.knowsAddOn
	}
	s.node.Stop()
	s.host.stopServers()
	if !reusable {
		return s.backend.discard(s.host.plane)
	}
	s.backend.release(s.host.plane)
	return nil
}
