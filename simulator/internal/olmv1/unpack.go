package olmv1

import (
	"fmt"
	"reflect"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"go.podman.io/image/v5/docker/reference"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/simulator/internal/helm"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/olmv1/internal/bundleconfig"
	"github.com/olmspec/olmspec/simulator/internal/render"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

type definition = apiextensionsv1.CustomResourceDefinition

// unpacked is a bundle rendered for one extension and its configuration, or refused.
type unpacked struct {
	bundle   *catalogs.Bundle
	config   *ocv1.ClusterExtensionConfig
	manifest *helm.Manifest
	refusal  error
}

// terminalError is a failure that upstream does not retry, with the reason that the status gives for it.
type terminalError struct {
	error
	reason string
}

// unpack pulls and renders the resolved bundle. An error says that the catalog's copy of it cannot be read.
//
// Upstream: internal/operator-controller/controllers/clusterextension_reconcile_steps.go, UnpackBundle.
func (p *pass) unpack() (unpacked, error) {
	bundle := p.resolved.Bundle
	if last := p.memory.unpacked; last.bundle == bundle && reflect.DeepEqual(last.config, p.ext.Spec.Config) {
		return last, nil
	}
	content, err := bundle.Manifests()
	if err != nil {
		return unpacked{}, err
	}
	result := unpacked{bundle: bundle, config: p.ext.Spec.Config}
	// A bundle with inline manifests has no image until a real back end builds one.
	if bundle.Image != "" {
		result.refusal = checkReference(bundle.Image)
	}
	if result.refusal == nil {
		result.manifest, result.refusal = p.render(content)
	}
	p.memory.unpacked = result
	return result, nil
}

func (p *pass) render(content *catalogs.Manifests) (*helm.Manifest, error) {
	content, err := render.Read(content)
	if err != nil {
		return nil, err
	}
	if content.Miscased != "" {
		p.world.Warn(fmt.Sprintf("bundle %s has %s, with the wrong letter case; it is read here, and OLM v1 would ignore it", content.CSV.Name, content.Miscased))
	}
	if err := render.Supports(content.CSV, p.world.Gates); err != nil {
		return nil, err
	}
	options, err := bundleconfig.Read(p.ext, content.CSV, p.world.Gates)
	if err != nil {
		return nil, terminalError{err, ocv1.ReasonInvalidConfiguration}
	}
	if err := render.Check(content); err != nil {
		return nil, err
	}
	manifest := helm.NewManifest(render.Objects(content, options), p.ext, map[string]string{
		"olm.operatorframework.io/owner-kind": ocv1.ClusterExtensionKind,
		"olm.operatorframework.io/owner-name": p.ext.Name,
	})
	manifest.Synthesized = content.Synthesized
	for _, obj := range manifest.Objects {
		if obj.GetAnnotations()["helm.sh/hook"] != "" {
			p.world.Warn(fmt.Sprintf("%s is a hook of Helm's, and is treated as an ordinary object", object.RefTo(obj)))
		}
		if name := render.OverlongCommonName(obj); name != "" && !kube.Ask(p.world.Server, platform.Platform.IsOpenShift) {
			p.world.Warn(fmt.Sprintf("cert-manager, which is not modelled, would refuse %s: its commonName %q is over 64 bytes; use a shorter namespace or Deployment name", object.RefTo(obj), name))
		}
	}
	if len(content.CSV.Spec.WebhookDefinitions) > 0 {
		addCertManager(p.world.Store)
	}
	for _, crd := range content.CRDs {
		p.world.Server.Definition(crd.Name) // One that the platform came with is in the way.
	}
	return manifest, nil
}

// Upstream: internal/shared/util/image/pull.go, Pull.
func checkReference(ref string) error {
	if _, err := reference.ParseNamed(ref); err != nil {
		return terminalError{fmt.Errorf("error parsing image reference %q: %w", ref, err), ocv1.ReasonBlocked}
	}
	return nil
}

// addCertManager adds the CRDs that webhooks need. They come with OLM v1, but are left out until then.
func addCertManager(objects *store.Store) {
	for _, kind := range []object.Kind{object.Certificate, object.Issuer} {
		name := kind.Plural + "." + kind.Group
		if store.Get[*definition](objects, "", name) != nil {
			continue
		}
		objects.Put(&definition{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group:    kind.Group,
			Scope:    apiextensionsv1.NamespaceScoped,
			Names:    apiextensionsv1.CustomResourceDefinitionNames{Kind: kind.Kind, Plural: kind.Plural},
			Versions: []apiextensionsv1.CustomResourceDefinitionVersion{{Name: kind.Version, Served: true, Storage: true}},
		}})
	}
}
