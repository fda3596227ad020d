package olm2023

import (
	"fmt"
	"hash/fnv"

	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/olmspec/olmspec/internal/object"
	resolver "github.com/olmspec/olmspec/resolver/olm2023"
	"github.com/olmspec/olmspec/simulator/internal/helm"
)

// unpacked stands for rukpak's Bundle: the content of one template, pulled once.
type unpacked struct {
	name   string
	source bundleSource
	origin resolver.Selection
	// With neither a manifest nor a refusal, the Bundle is still waiting.
	manifest *helm.Manifest
	refusal  error
}

// bundleSource is the part of a template that decides its content.
type bundleSource struct{ provisioner, image string }

func sourceOf(deployment *bundleDeployment) bundleSource {
	return bundleSource{deployment.Spec.Template.Spec.ProvisionerClassName, imageOf(deployment)}
}

func (u *unpacked) waiting() bool { return u.manifest == nil && u.refusal == nil }

// validity is the BundleDeployment's HasValidBundle, which is true even for an image that cannot be pulled.
func (u *unpacked) validity() reading {
	switch {
	case u.waiting():
		return holds("UnpackPending", fmt.Sprintf("Waiting for the %s Bundle to be unpacked", u.name))
	case u.refusal != nil:
		return fails("UnpackFailed", fmt.Sprintf("Failed to unpack the %s Bundle: %v", u.name, u.refusal))
	default:
		return holds("UnpackSuccessful", fmt.Sprintf("Successfully unpacked the %s Bundle", u.name))
	}
}

func (p *provisioner) unpack(deployment *bundleDeployment) (*unpacked, error) {
	source := sourceOf(deployment)
	result := &unpacked{name: bundleName(deployment), source: source}
	var pulled bool
	result.origin, pulled = p.catalogs.pull(source.image)
	if !pulled || (source.provisioner != registryProvisioner && source.provisioner != plainProvisioner) {
		return result, nil
	}
	content, err := result.origin.Bundle.Manifests()
	if err != nil {
		return nil, err
	}
	var objects []object.Object
	switch {
	case source.provisioner == registryProvisioner:
		if err := checkConvertible(p.profile, content.CSV); err != nil {
			result.refusal = fmt.Errorf("convert registry+v1 bundle to plain+v0 bundle: %w", err)
			return result, nil
		}
		objects = convert(result.origin.Bundle.Package, content)
	case content.Synthesized:
		return nil, fmt.Errorf("the catalog does not hold the manifests of the plain+v0 bundle %q, so its install cannot be simulated", result.origin.Bundle.Name)
	default:
		if objects, err = plainObjects(content); err != nil {
			return nil, err
		}
	}
	// October's post-renderer overwrites the labels that it meant to add to.
	if p.profile == resolver.October {
		for _, obj := range objects {
			obj.SetLabels(nil)
		}
	}
	result.manifest = helm.NewManifest(objects, deployment, map[string]string{
		"core.rukpak.io/owner-kind": object.BundleDeployment.Kind,
		"core.rukpak.io/owner-name": deployment.Name,
	})
	result.manifest.Synthesized = content.Synthesized
	return result, nil
}

// bundleName has the form of rukpak's. The hash differs, since upstream's is of a dump of its Go types.
func bundleName(deployment *bundleDeployment) string {
	hash := fnv.New32a()
	fmt.Fprint(hash, sourceOf(deployment))
	return deployment.Name + "-" + rand.SafeEncodeString(fmt.Sprintf("%08x", hash.Sum32())[:6])
}
