package kind

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"slices"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/kind/pkg/cluster/nodes"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"

	"github.com/olmspec/olmspec/catalogs/images"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/apiserver"
	"github.com/olmspec/olmspec/cluster/internal/pods"
	"github.com/olmspec/olmspec/cluster/kind/internal/release"
)

// node is a running cluster of one node. It is for one goroutine at a time.
type node struct {
	config    Config
	engine    engine
	claim     *claim
	container nodes.Node
	rest      *rest.Config
	client    client.Client

	registryHost string
	server       *http.Server
	registry     images.Registry
	opm          v1.Image
	olm          map[cluster.API]*pods.Installation
}

// connect takes up the claim's cluster, and puts the registry within its reach.
func (n *node) connect(ctx context.Context) error {
	containers, err := n.engine.provider().ListInternalNodes(n.claim.name())
	if err != nil {
		return withOutput(err)
	} else if len(containers) != 1 {
		return errors.New("its node is gone")
	}
	n.container = containers[0]
	address, _, err := n.container.IP()
	if err != nil {
		return withOutput(err)
	} else if address == "" {
		return errors.New("its node is stopped")
	}
	n.registryHost = net.JoinHostPort(address, registryPort)
	if n.claim.read(certificateFile) == nil {
		if err := n.trustRegistry(); err != nil {
			return err
		}
	}

	if n.rest, err = clientcmd.RESTConfigFromKubeConfig(n.claim.read(kubeconfigFile)); err != nil {
		return err
	}
	n.rest.QPS, n.rest.WarningHandler = -1, rest.NoWarnings{}
	if n.client, err = client.New(n.rest, client.Options{}); err != nil {
		return err
	}
	return n.serve(ctx, &n.registry)
}

func (n *node) disconnect() {
	if n.server != nil {
		_ = n.server.Close()
	}
}

// open starts a scenario.
func (n *node) open(ctx context.Context, options cluster.Options) (*pods.Scenario, error) {
	olm, err := n.provide(ctx, options.API)
	if err != nil {
		return nil, err
	}
	if options.API == cluster.V1 && !slices.Equal(olm.Gates().Flags(), options.Gates.Flags()) {
		n.config.logf("restarting operator-controller in %s with the gates %v", n.claim.name(), options.Gates)
		if err := errors.Join(apiserver.AllowConfig(ctx, n.rest, len(options.Gates) > 0), olm.SwitchGates(ctx, options.Gates)); err != nil {
			return nil, err
		}
	}
	if options.API == cluster.V0 && n.opm == nil {
		if n.opm, err = n.opmBase(ctx, olm); err != nil {
			return nil, fmt.Errorf("reading the opm image: %w", err)
		}
	}
	offer := func(_ context.Context, all []images.Image) error {
		n.registry.Add(all...)
		return nil
	}
	return olm.Open(ctx, pods.Setting{Repository: n.registryHost, OPM: n.opm, Deliver: offer, Imitated: options.Platform, NoCertManager: true})
}

func (n *node) opmBase(ctx context.Context, olm *pods.Installation) (v1.Image, error) {
	image, path := n.config.opmImage(), n.claim.path("opm.tar")
	if !n.engine.holds(ctx, image) {
		return olm.PullOPM(ctx, image)
	}
	return n.engine.export(ctx, image, path)
}

// provide returns the cluster's OLM for an API, and installs it first if need be.
func (n *node) provide(ctx context.Context, api cluster.API) (*pods.Installation, error) {
	if found := n.olm[api]; found != nil {
		return found, nil
	}
	installedFile := "installed-" + string(api)
	if n.claim.read(installedFile) == nil {
		if err := n.install(ctx, api); err != nil {
			return nil, fmt.Errorf("installing OLM %s: %w", api, err)
		}
	}
	if err := release.AwaitDeployments(ctx, n.client); err != nil {
		return nil, fmt.Errorf("starting OLM %s: %w", api, err)
	}
	found, err := pods.Find(ctx, n.rest, api)
	if err != nil {
		return nil, err
	}
	n.olm[api] = found
	return found, n.claim.write(installedFile, []byte(found.Version+"\n"))
}

func (n *node) install(ctx context.Context, api cluster.API) error {
	olm, err := n.config.olm(api)
	if err != nil {
		return err
	}
	n.config.logf("installing OLM %s in %s", api, n.claim.name())
	objects, err := release.Read(ctx, olm.manifests)
	if err != nil {
		return err
	}
	objects, err = release.Adapt(objects, release.Edits{
		OLMImage: n.config.OLMImage, OPMImage: n.config.opmImage(),
		CatalogdImage: n.config.CatalogdImage, OperatorControllerImage: n.config.OperatorControllerImage,
		RegistryCertificate: n.claim.read(certificateFile),
	})
	if err != nil {
		return err
	}
	for _, image := range olm.images {
		if n.engine.holds(ctx, image) {
			if err := n.load(ctx, image); err != nil {
				return fmt.Errorf("copying %s into the node: %w", image, err)
			}
		}
	}
	return release.Apply(ctx, n.client, objects)
}

// load writes the image's archive anew. Under containerd's image store, Docker's own lists platforms that were never
// pulled, and the node refuses it. Podman's has "localhost/" before a short name, where the kubelet expects Docker Hub.
func (n *node) load(ctx context.Context, image string) error {
	reference, err := name.ParseReference(image)
	if err != nil {
		return err
	}
	path := n.claim.path("image.tar")
	defer os.Remove(path)
	exported, err := n.engine.export(ctx, image, path)
	if err != nil {
		return err
	}
	archive, writer := io.Pipe()
	defer archive.Close()
	go func() { writer.CloseWithError(tarball.Write(reference, exported, writer)) }()
	return withOutput(nodeutils.LoadImageArchive(n.container, archive))
}
