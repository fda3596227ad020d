package kind

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	kindcluster "sigs.k8s.io/kind/pkg/cluster"
)

// kubeadmPatch suits a cluster that is thrown away, on a machine that may be too busy to renew a lease in time.
const kubeadmPatch = `kind: ClusterConfiguration
controllerManager: {extraArgs: {leader-elect: "false"}}
scheduler: {extraArgs: {leader-elect: "false"}}
etcd: {local: {extraArgs: {unsafe-no-fsync: "true"}}}
`

const containerdPatch = `[plugins."io.containerd.grpc.v1.cri".registry]
config_path = "` + registriesDir + `"
`

// clusterConfig is for a host with the given operating system. Only on Linux can a node use a socket of the host's.
func clusterConfig(image, shared, system string) *v1alpha4.Cluster {
	node := v1alpha4.Node{Role: v1alpha4.ControlPlaneRole, Image: image}
	if system == "linux" {
		node.ExtraMounts = []v1alpha4.Mount{{HostPath: shared, ContainerPath: sharedMount, Readonly: true}}
	}
	return &v1alpha4.Cluster{
		Nodes:                   []v1alpha4.Node{node},
		KubeadmConfigPatches:    []string{kubeadmPatch},
		ContainerdConfigPatches: []string{containerdPatch},
	}
}

// create makes the claim's cluster. After an error it is the caller's to destroy.
func (c *claim) create(ctx context.Context, e engine, config Config) error {
	image := config.nodeImage()
	// kind would pull it too, but could not be interrupted.
	if !e.holds(ctx, image) {
		config.logf("pulling %s", image)
		if err := e.run(ctx, "pull", "--", qualified(image)); err != nil {
			return fmt.Errorf("pulling the node image: %w", err)
		}
	}

	config.logf("creating cluster %s", c.name())
	done := make(chan error, 1)
	go func() {
		done <- e.provider().Create(c.name(),
			kindcluster.CreateWithV1Alpha4Config(clusterConfig(image, c.path(sharedDir), runtime.GOOS)),
			kindcluster.CreateWithKubeconfigPath(c.path(kubeconfigFile)))
	}()
	select {
	case err := <-done:
		return withOutput(err)
	case <-ctx.Done():
	}
	// kind takes no context, but gives up when its node goes, which may not exist yet.
	for {
		_ = e.run(context.WithoutCancel(ctx), "rm", "--force", "--volumes", c.container())
		select {
		case <-done:
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

// qualified names the registry that Docker assumes, and Podman does not.
func qualified(image string) string {
	if strings.HasPrefix(image, "kindest/") {
		return "docker.io/" + image
	}
	return image
}
