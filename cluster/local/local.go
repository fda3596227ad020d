// Package local is the back end that runs unmodified OLM and a Kubernetes control plane as processes, with no
// container engine. It needs Linux, and the programs that `make local-tools` builds.
package local

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/tools"
	"github.com/olmspec/olmspec/cluster/local/internal/controlplane"
	"github.com/olmspec/olmspec/cluster/local/internal/sandbox"
	"github.com/olmspec/olmspec/internal/cluster/ability"
)

// Backend gives each open scenario a control plane to itself, and keeps it for the next one. It starts as many as
// are asked for at once. The zero value is ready for use.
type Backend struct {
	mu     sync.Mutex
	planes []*plane
	closed bool
}

var _ cluster.Backend = (*Backend)(nil)

// Check says why the back end cannot run the API on this machine, if it cannot.
func Check(api cluster.API) error {
	box, err := sandbox.New()
	if err != nil {
		return err
	}
	_, kubernetesErr := tools.Find(tools.ControlPlane)
	_, olmErr := controlplane.Programs(api)
	return errors.Join(box.Close(), kubernetesErr, olmErr)
}

// Open implements cluster.Backend.
func (b *Backend) Open(ctx context.Context, options cluster.Options) (cluster.Cluster, error) {
	p, err := b.acquire(ctx, options)
	if err != nil {
		return nil, err
	}
	s, err := openScenario(ctx, b, p, options.Platform)
	if err != nil {
		return nil, errors.Join(err, b.discard(p))
	}
	return s, nil
}

// Survey implements ability.Surveyable.
func (*Backend) Survey(ctx context.Context, _ cluster.API) (ability.Survey, error) {
	found, err := controlplane.Platform(ctx)
	if err != nil {
		return ability.Survey{}, cannotStart(err)
	}
	return ability.Survey{Platform: found}, nil
}

func cannotStart(err error) error { return fmt.Errorf("the local back end cannot start: %w", err) }

// OLMVersion implements cluster.Backend.
func (*Backend) OLMVersion(_ context.Context, api cluster.API) (string, error) {
	programs, err := controlplane.Programs(api)
	if err != nil {
		return "", err
	}
	version, err := programs.Version()
	return strings.TrimPrefix(version, "v"), err
}

// Close implements cluster.Backend. It ends every control plane, in use or not.
func (b *Backend) Close(context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	var errs []error
	for _, p := range b.planes {
		errs = append(errs, p.Close())
	}
	b.planes, b.closed = nil, true
	return errors.Join(errs...)
}

func (b *Backend) acquire(ctx context.Context, options cluster.Options) (*plane, error) {
	setup := controlplane.Setup{API: options.API, CatalogNamespace: options.Platform.CatalogNamespace(), Gates: options.Gates}
	if p := b.takeIdle(setup.Equal); p != nil {
		return p, nil
	}
	// Each plane takes much memory, so one with another setup makes room.
	if p := b.takeIdle(func(other controlplane.Setup) bool { return other.API == setup.API }); p != nil {
		if err := b.discard(p); err != nil {
			return nil, err
		}
	}
	p, err := startPlane(ctx, setup)
	if err != nil {
		return nil, cannotStart(err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, errors.Join(cannotStart(errors.New("it has been closed")), p.Close())
	}
	b.planes = append(b.planes, p)
	return p, nil
}

func (b *Backend) takeIdle(fits func(controlplane.Setup) bool) *plane {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, p := range b.planes {
		if p.idle && fits(p.Setup) {
			p.idle = false
			return p
		}
	}
	return nil
}

func (b *Backend) release(p *plane) {
	b.mu.Lock()
	defer b.mu.Unlock()
	p.idle = true
}

func (b *Backend) discard(p *plane) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := slices.Index(b.planes, p)
	if i < 0 {
		return nil // Close came first
	}
	b.planes = slices.Delete(b.planes, i, i+1)
	return p.Close()
}
