// Package kind is the back end that runs OLM as pods, in kind clusters that it creates and deletes. It needs Docker
// or Podman, and never reads or writes the user's kubeconfig.
package kind

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"sigs.k8s.io/kind/pkg/apis/config/defaults"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/pods"
)

// The releases that are installed by default. They are those that the simulator models.
const (
	v0Version = "0.46.0"
	v1Version = "1.11.0"

	v0Release = "https://github.com/operator-framework/operator-lifecycle-manager/releases/download/v" + v0Version
	v1Release = "https://github.com/operator-framework/operator-controller/releases/download/v" + v1Version
)

// Config says what to run. The zero value is the published images and manifests, in clusters that are deleted
// at the end. An image that the container engine holds is copied from there, and any other is pulled.
type Config struct {
	NodeImage string
	// OLMImage holds OLM v0's olm, catalog and cpb. OPMImage serves its catalogs and unpacks its bundles.
	OLMImage, OPMImage                     string
	CatalogdImage, OperatorControllerImage string
	// V0Manifests and V1Manifests are files or URLs, applied in order.
	V0Manifests, V1Manifests []string

	// Keep leaves the clusters up. The next back end with the same images and manifests takes them over.
	Keep bool
	// Log, if set, is told of the steps that take long.
	Log io.Writer
}

// olm is what is installed for one API.
type olm struct {
	manifests []string
	// images replace the manifests' own. The first is the resolver's, and any may be empty.
	images []string
	// version is empty if only the manifests could tell.
	version string
}

func (c Config) olm(api cluster.API) (olm, error) {
	if _, err := pods.Programs(api); err != nil {
		return olm{}, err
	}
	o := olm{manifests: c.V0Manifests, images: []string{c.OLMImage, c.opmImage()}}
	published := olm{manifests: []string{v0Release + "/crds.yaml", v0Release + "/olm.yaml"}, version: v0Version}
	if api == cluster.V1 {
		o = olm{manifests: c.V1Manifests, images: []string{c.OperatorControllerImage, c.CatalogdImage}}
		published = olm{manifests: []string{v1Release + "/operator-controller.yaml"}, version: v1Version}
	}
	if len(o.manifests) == 0 {
		o.manifests, o.version = published.manifests, published.version
	}
	if o.images[0] != "" {
		o.version = pods.VersionOf(o.images[0])
	}
	return o, nil
}

func (c Config) nodeImage() string { return cmp.Or(c.NodeImage, defaults.Image) }

func (c Config) opmImage() string { return cmp.Or(c.OPMImage, pods.OPMImage) }

// Plan says what a cluster is made from, a line a part, without making one.
func (c Config) Plan() []string {
	v0, _ := c.olm(cluster.V0)
	v1, _ := c.olm(cluster.V1)
	const unchanged = "as in the manifests"
	return []string{
		"node image: " + c.nodeImage(),
		"OLM v0 manifests: " + strings.Join(v0.manifests, ", "),
		"olm image: " + cmp.Or(c.OLMImage, unchanged),
		"opm image: " + c.opmImage(),
		"OLM v1 manifests: " + strings.Join(v1.manifests, ", "),
		"operator-controller image: " + cmp.Or(c.OperatorControllerImage, unchanged),
		"catalogd image: " + cmp.Or(c.CatalogdImage, unchanged),
	}
}

func (c Config) logf(format string, args ...any) {
	if c.Log != nil {
		fmt.Fprintf(c.Log, "kind: "+format+"\n", args...)
	}
}
