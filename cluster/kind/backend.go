package kind

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/apiserver"
	"github.com/olmspec/olmspec/cluster/internal/pods"
	"github.com/olmspec/olmspec/cluster/kind/internal/release"
	"github.com/olmspec/olmspec/internal/cluster/ability"
)

// Backend gives each open scenario a cluster to itself, and keeps it for the next one. It creates as many as are
// asked for at once.
type Backend struct {
	config Config

	mu     sync.Mutex
	engine engine
	// versions are those that were read from manifests.
	versions map[cluster.API]string
	// recipe identifies the images and manifests, and kept holds the clusters that earlier runs made from them.
	recipe string
	kept   []*claim
	// busy and idle are the clusters that this run has taken up.
	busy, idle []*node
	closed     bool
}

var _ cluster.Backend = (*Backend)(nil)

// New returns a back end. It starts nothing until a scenario needs it.
func New(config Config) *Backend {
	return &Backend{config: config, versions: map[cluster.API]string{}}
}

// Check returns the name of the container engine, or says why the back end cannot run. It pulls nothing.
func Check(ctx context.Context, config Config) (engineName string, _ error) {
	e, err := findEngine(ctx)
	return string(e), errors.Join(err, release.Check(ctx, config.V0Manifests), release.Check(ctx, config.V1Manifests))
}

// Open implements cluster.Backend.
func (b *Backend) Open(ctx context.Context, options cluster.Options) (cluster.Cluster, error) {
	n, err := b.acquire(ctx, options.API)
	if err != nil {
		return nil, err
	}
	opened, err := n.open(ctx, options)
	if err != nil {
		return nil, errors.Join(err, b.discard(n))
	}
	return &scenario{Scenario: opened, backend: b, node: n}, nil
}

// Survey implements ability.Surveyable.
func (b *Backend) Survey(ctx context.Context, api cluster.API) (ability.Survey, error) {
	n, err := b.acquire(ctx, api)
	if err != nil {
		return ability.Survey{}, err
	}
	defer b.release(n)
	found, err := apiserver.PlatformOf(ctx, n.rest)
	return ability.Survey{Platform: found}, err
}

// OLMVersion implements cluster.Backend.
func (b *Backend) OLMVersion(ctx context.Context, api cluster.API) (string, error) {
	olm, err := b.config.olm(api)
	if err != nil || olm.version != "" || olm.images[0] != "" {
		return olm.version, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, known := b.versions[api]; !known {
		objects, err := release.Read(ctx, olm.manifests)
		if err != nil {
			return "", err
		}
		b.versions[api] = release.Version(objects)
	}
	return b.versions[api], nil
}

// Close implements cluster.Backend. It deletes every cluster, unless they are to be kept.
func (b *Backend) Close(context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	var errs []error
	for _, n := range b.busy { // a scenario has left things in it
		n.disconnect()
		errs = append(errs, b.destroy(n.claim))
	}
	for _, n := range b.idle {
		n.disconnect()
		b.kept = append(b.kept, n.claim)
	}
	for _, c := range b.kept {
		if b.config.Keep {
			b.config.logf("cluster %s stays up; its kubeconfig is %s", c.name(), c.path(kubeconfigFile))
			errs = append(errs, c.write(keptFile, []byte(b.recipe)), c.lock.Unlock())
		} else {
			errs = append(errs, b.destroy(c))
		}
	}
	b.busy, b.idle, b.kept, b.closed = nil, nil, nil, true
	return errors.Join(errs...)
}

// acquire returns a cluster that no scenario is using.
func (b *Backend) acquire(ctx context.Context, api cluster.API) (*node, error) {
	if _, err := pods.Programs(api); err != nil {
		return nil, err
	}
	for {
		n, kept, err := b.take(ctx, api)
		if err != nil || n.server != nil {
			return n, err
		}
		if !kept {
			err = n.claim.create(ctx, n.engine, b.config)
		}
		if err == nil {
			err = n.connect(ctx)
		}
		if err == nil {
			return n, nil
		} else if !kept || ctx.Err() != nil {
			return nil, errors.Join(fmt.Errorf("creating a cluster: %w", err), b.discard(n))
		}
		b.config.logf("cannot reuse cluster %s: %v", n.claim.name(), err)
		if err := b.discard(n); err != nil {
			return nil, err
		}
	}
}

// take marks a node busy: an idle one, with the API if possible, else one that was kept, else one that is yet to be created.
func (b *Backend) take(ctx context.Context, api cluster.API) (n *node, kept bool, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return nil, false, errors.New("the kind back end has been closed")
	}
	if b.engine == "" {
		if err := b.survey(ctx); err != nil {
			return nil, false, err
		}
	}
	n = &node{config: b.config, engine: b.engine, olm: map[cluster.API]*pods.Installation{}}
	switch {
	case len(b.idle) > 0:
		i := max(0, slices.IndexFunc(b.idle, func(n *node) bool { return n.olm[api] != nil }))
		n = b.idle[i]
		b.idle = slices.Delete(b.idle, i, i+1)
	case len(b.kept) > 0:
		n.claim, b.kept, kept = b.kept[0], b.kept[1:], true
		b.config.logf("reusing cluster %s", n.claim.name())
		// Should this run be killed, the cluster is no longer fit for another.
		err = n.claim.write(keptFile, nil)
	default:
		n.claim, err = newClaim(b.engine)
	}
	if err != nil {
		return nil, false, err
	}
	b.busy = append(b.busy, n)
	return n, kept, nil
}

// withdraw takes a node off the busy list, and reports false if Close came first.
func (b *Backend) withdraw(n *node) bool {
	i := slices.Index(b.busy, n)
	if i >= 0 {
		b.busy = slices.Delete(b.busy, i, i+1)
	}
	return i >= 0
}

func (b *Backend) release(n *node) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.withdraw(n) {
		b.idle = append(b.idle, n)
	}
}

func (b *Backend) discard(n *node) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.withdraw(n) {
		return nil
	}
	n.disconnect()
	return b.destroy(n.claim)
}

func (b *Backend) destroy(c *claim) error {
	b.config.logf("deleting cluster %s", c.name())
	return c.destroy(b.engine)
}

// cleaningLimit is when a new cluster becomes cheaper than going on with cleaning the old one.
const cleaningLimit = 3 * time.Minute

// scenario is a cluster on loan.
type scenario struct {
	*pods.Scenario
	backend *Backend
	node    *node
}

// Close hands the cluster back. One that cannot be cleaned is deleted instead, which leaves nothing either.
func (s *scenario) Close(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, cleaningLimit)
	defer cancel()
	if err := s.Scenario.Close(limited); err != nil {
		if ctx.Err() == nil {
			s.backend.config.logf("%v", err)
		}
		return s.backend.discard(s.node)
	}
	s.backend.release(s.node)
	return nil
}
