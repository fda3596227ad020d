// Package kubeconfig is the back end that borrows an existing cluster with OLM. It installs nothing, and each
// scenario removes what it made.
package kubeconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // for "auth-provider: oidc", as in kubectl
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/olmspec/olmspec/catalogs/images"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/apiserver"
	"github.com/olmspec/olmspec/cluster/internal/pods"
	"github.com/olmspec/olmspec/internal/cluster/ability"
	"github.com/olmspec/olmspec/internal/suggest"
)

// Config names the cluster. It needs Path or Context, so that no cluster is used just for being the current one.
type Config struct {
	// Path is a kubeconfig file. Without it, Context is looked up where kubectl would look.
	Path string
	// Context defaults to the current one of the file at Path.
	Context string
	// Registry is a repository that this machine can push to and the cluster can pull from, such as
	// "registry.example.com/team/olmspec".
	Registry string
	// OPMImage is the base of OLM v0's catalog images. The default is the published one.
	OPMImage string
	// AllowWebhooks leaves bundles' webhooks and API services as they are. Nothing answers them, so they can block
	// requests that are not the scenario's. It also lets OLM v0 overwrite the cluster's own CRDs and roles.
	AllowWebhooks bool
}

// Backend runs one scenario at a time, since catalogs and CRDs are cluster-wide.
type Backend struct {
	config Config
	rest   *rest.Config
	// turn is full while a scenario is open, and guards opm and soiled.
	turn chan struct{}
	opm  v1.Image
	// soiled is why the cluster may hold an earlier scenario's objects.
	soiled error

	mu  sync.Mutex
	olm map[cluster.API]*pods.Installation
}

var _ cluster.Backend = (*Backend)(nil)

// New checks the configuration and reads the kubeconfig. It does not call the cluster.
func New(config Config) (*Backend, error) {
	if config.Path == "" && config.Context == "" {
		return nil, errors.New("name the cluster with --kubeconfig FILE or --context NAME; the current context is never assumed")
	}
	if config.Registry == "" {
		return nil, errors.New("name a repository with --registry, to which images can be pushed and from which the cluster can pull")
	}
	config.Registry = strings.TrimSuffix(config.Registry, "/")
	if _, err := name.NewRepository(config.Registry+"/catalog", name.StrictValidation); err != nil || strings.Contains(config.Registry, "//") {
		return nil, fmt.Errorf("--registry %q is not a registry's host with an optional path, such as registry.example.com/team", config.Registry)
	}
	restConfig, err := load(config)
	if err != nil {
		return nil, err
	}
	return &Backend{config: config, rest: restConfig, turn: make(chan struct{}, 1), olm: map[cluster.API]*pods.Installation{}}, nil
}

// load has none of kubectl's fallbacks, to a server on localhost or to the cluster that this program runs in.
func load(config Config) (*rest.Config, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = config.Path, nil
	loaded, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("reading the kubeconfig: %w", err)
	}
	chosen := cmp.Or(config.Context, loaded.CurrentContext)
	if chosen == "" {
		return nil, fmt.Errorf("%s has no current context; name one with --context", config.Path)
	} else if loaded.Contexts[chosen] == nil {
		return nil, suggest.Unknown("context", chosen, slices.Sorted(maps.Keys(loaded.Contexts)))
	}
	restConfig, err := clientcmd.NewNonInteractiveClientConfig(*loaded, chosen, &clientcmd.ConfigOverrides{}, rules).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, fmt.Errorf("context %q names a cluster that the kubeconfig lacks", chosen)
	} else if err != nil {
		return nil, fmt.Errorf("context %q: %w", chosen, err)
	}
	return restConfig, nil
}

// Open implements cluster.Backend.
func (b *Backend) Open(ctx context.Context, options cluster.Options) (cluster.Cluster, error) {
	select {
	case b.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	opened, err := b.open(ctx, options)
	if err != nil {
		<-b.turn
		return nil, err
	}
	return &scenario{Scenario: opened, backend: b}, nil
}

func (b *Backend) open(ctx context.Context, options cluster.Options) (*pods.Scenario, error) {
	if b.soiled != nil {
		return nil, fmt.Errorf("the cluster still holds objects of an earlier scenario: %w", b.soiled)
	}
	olm, err := b.find(ctx, options.API)
	if err != nil {
		return nil, err
	}
	if options.API == cluster.V0 && b.opm == nil {
		if b.opm, err = olm.PullOPM(ctx, cmp.Or(b.config.OPMImage, pods.OPMImage)); err != nil {
			return nil, err
		}
	}
	push := func(ctx context.Context, all []images.Image) error { return images.Push(ctx, all) }
	return olm.Open(ctx, pods.Setting{Repository: b.config.Registry, OPM: b.opm, Deliver: push, Shared: !b.config.AllowWebhooks, Warn: options.Warn})
}

func (b *Backend) find(ctx context.Context, api cluster.API) (_ *pods.Installation, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.olm[api] == nil {
		b.olm[api], err = pods.Find(ctx, b.rest, api)
	}
	return b.olm[api], err
}

// Survey implements ability.Surveyable.
func (b *Backend) Survey(ctx context.Context, api cluster.API) (ability.Survey, error) {
	olm, err := b.find(ctx, api)
	if err != nil {
		return ability.Survey{}, err
	}
	found, err := apiserver.PlatformOf(ctx, b.rest)
	return ability.Survey{Platform: found, Borrowed: true, Gates: olm.Gates()}, err
}

// OLMVersion implements cluster.Backend. It fails if the cluster has no OLM for the API.
func (b *Backend) OLMVersion(ctx context.Context, api cluster.API) (string, error) {
	olm, err := b.find(ctx, api)
	if err != nil {
		return "", err
	}
	return olm.Version, nil
}

// Close implements cluster.Backend. The cluster is not ours, so there is nothing to take down.
func (*Backend) Close(context.Context) error { return nil }

type scenario struct {
	*pods.Scenario
	backend *Backend
}

// Close cleans up even when the run has been interrupted.
func (s *scenario) Close(ctx context.Context) error {
	defer func() { <-s.backend.turn }()
	s.backend.soiled = s.Scenario.Close(context.WithoutCancel(ctx))
	return s.backend.soiled
}
