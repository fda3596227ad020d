package catalogs

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	opm "github.com/operator-framework/operator-registry/alpha/property"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	strictjson "sigs.k8s.io/json"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/usertext"
)

// WithDeprecation deprecates a package, or one of its channels or bundles.
func (c *Catalog) WithDeprecation(pkg string, d Deprecation) (*Catalog, error) {
	if _, err := c.findPackage(pkg); err != nil {
		return nil, err
	}
	p := c.draft(pkg)
	if err := p.checkDeprecation(d); err != nil {
		return nil, err
	}
	p.deprecate(d)
	return c.with(p), nil
}

// WithProperty adds a property to a bundle. An olm.package property takes the place of the one that it has.
func (c *Catalog) WithProperty(pkg, version, propertyType string, yamlValue []byte) (*Catalog, error) {
	return c.editBundle(pkg, version, func(bundle *Bundle) error {
		switch propertyType {
		case "":
			return errors.New("the property has no type")
		case opm.TypeBundleObject, opm.TypeCSVMetadata:
			return fmt.Errorf("%s only carries manifests: patch the CSV or a CRD instead", propertyType)
		}
		value, err := yamlToJSON(yamlValue)
		if err != nil {
			return fmt.Errorf("the property's value: %w", err)
		}
		property := canonicalProperty(propertyType, value)
		bundle.Properties = slices.Clone(bundle.Properties)
		if propertyType == opm.TypePackage {
			var self packageValue
			if err := json.Unmarshal(value, &self); err != nil {
				return fmt.Errorf("the property's value: %w", err)
			}
			bundle.Version = self.Version
			bundle.Properties = slices.DeleteFunc(bundle.Properties, func(p Property) bool { return p.Type == opm.TypePackage })
		}
		bundle.Properties = append(bundle.Properties, property)
		return checkRangeLengths("", property)
	})
}

// WithCSVPatch applies a YAML merge patch to a bundle's CSV. The bundle's properties and edges stay as they are.
func (c *Catalog) WithCSVPatch(pkg, version string, yamlMergePatch []byte) (*Catalog, error) {
	return c.editManifests(pkg, version, func(m *Manifests) (err error) {
		m.CSV, err = patched(m.CSV, yamlMergePatch)
		return err
	})
}

// WithCRDPatch applies a YAML merge patch to one of a bundle's CRDs.
func (c *Catalog) WithCRDPatch(pkg, version, crdName string, patch []byte) (*Catalog, error) {
	return c.editManifests(pkg, version, func(m *Manifests) (err error) {
		names := namesOf(m.CRDs, func(crd *apiextensionsv1.CustomResourceDefinition) string { return crd.Name })
		i := slices.Index(names, crdName)
		if i < 0 {
			return fmt.Errorf("%s %s has no CRD %q%s", pkg, version, crdName, suggest.Hint(crdName, names))
		}
		m.CRDs = slices.Clone(m.CRDs)
		m.CRDs[i], err = patched(m.CRDs[i], patch)
		return err
	})
}

// WithNeverReady marks a bundle's first Deployment with NeverReadyAnnotation. The Deployment gets a name of its own,
// or else an upgrade would inherit its predecessor's ready pods.
func (c *Catalog) WithNeverReady(pkg, version string) (*Catalog, error) {
	return c.editManifests(pkg, version, func(m *Manifests) error {
		m.CSV = m.CSV.DeepCopy()
		deployments := m.CSV.Spec.InstallStrategy.StrategySpec.DeploymentSpecs
		if len(deployments) == 0 {
			return fmt.Errorf("%s %s has no Deployment that could fail to become ready", pkg, version)
		}
		stuck := &deployments[0]
		if metav1.HasAnnotation(stuck.Spec.Template.ObjectMeta, NeverReadyAnnotation) {
			return nil
		}
		metav1.SetMetaDataAnnotation(&stuck.Spec.Template.ObjectMeta, NeverReadyAnnotation, "true")
		renameDeployment(m.CSV, stuck, fmt.Sprintf("%.40s%s%08x", stuck.Name, "-stuck-", crc32.ChecksumIEEE([]byte(version))))
		return nil
	})
}

func renameDeployment(csv *v1alpha1.ClusterServiceVersion, deployment *v1alpha1.StrategyDeploymentSpec, name string) {
	for i, webhook := range csv.Spec.WebhookDefinitions {
		if webhook.DeploymentName == deployment.Name {
			csv.Spec.WebhookDefinitions[i].DeploymentName = name
		}
	}
	for i, service := range csv.Spec.APIServiceDefinitions.Owned {
		if service.DeploymentName == deployment.Name {
			csv.Spec.APIServiceDefinitions.Owned[i].DeploymentName = name
		}
	}
	deployment.Name = name
}

func (c *Catalog) editBundle(pkg, version string, edit func(*Bundle) error) (*Catalog, error) {
	original, err := c.Find(pkg, version)
	if err != nil {
		return nil, err
	}
	bundle := *original
	if err := edit(&bundle); err != nil {
		return nil, err
	}
	p := c.draft(pkg)
	p.Bundles = putByName(p.Bundles, &bundle, bundleName)
	return c.with(p), nil
}

// editManifests hands edit a shallow copy.
func (c *Catalog) editManifests(pkg, version string, edit func(*Manifests) error) (*Catalog, error) {
	return c.editBundle(pkg, version, func(bundle *Bundle) error {
		original, err := bundle.Manifests()
		if err != nil {
			return err
		}
		manifests := *original
		bundle.content = &content{
			read:   func() (*Manifests, error) { return &manifests, nil },
			madeOf: ingredients{Edited: &manifests},
			inline: bundle.content.inline,
		}
		return edit(&manifests)
	})
}

// patched refuses unknown fields, since a misspelt patch would otherwise change nothing and say nothing.
func patched[T any](original *T, yamlPatch []byte) (*T, error) {
	patch, err := yamlToJSON(yamlPatch)
	if err != nil {
		return nil, fmt.Errorf("the patch: %w", err)
	}
	if patch[0] != '{' {
		return nil, errors.New("the patch must be a YAML mapping, such as spec: {minKubeVersion: 1.30.0}")
	}
	text, err := json.Marshal(original)
	if err != nil {
		return nil, err
	}
	if text, err = jsonpatch.MergePatch(text, patch); err != nil {
		return nil, fmt.Errorf("the patch: %w", err)
	}
	result := new(T)
	unknown, err := strictjson.UnmarshalStrict(text, result)
	if err = errors.Join(append(unknown, err)...); err != nil {
		return nil, fmt.Errorf("the patch does not fit: %w", err)
	}
	return result, nil
}

func yamlToJSON(text []byte) ([]byte, error) {
	d, err := documents.FromYAML(text, 1)
	if placed, ok := errors.AsType[*usertext.Error](err); ok {
		return nil, fmt.Errorf("in its line %d: %w", placed.Line, placed.Err)
	}
	if string(d.JSON) == "null" {
		return nil, errors.New("it is empty")
	}
	return d.JSON, err
}
