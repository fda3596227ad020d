package olm2023

import (
	"fmt"
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/olmspec/olmspec/internal/apicheck"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/versions"
	resolver "github.com/olmspec/olmspec/resolver/olm2023"
	"github.com/olmspec/olmspec/simulator/internal/kube"
)

// The CRDs' patterns, which the API server quotes when it refuses a value.
const (
	packagePattern      = `^[a-z0-9]+(-[a-z0-9]+)*$`
	channelPattern      = `^[a-z0-9]+([\.-][a-z0-9]+)*$`
	provisionerPattern  = `^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	exactVersionPattern = `^(0|[1-9]\d*)\.(0|[1-9]\d*)\.(0|[1-9]\d*)` +
		`(-(0|[1-9]\d*|[0-9]*[a-zA-Z-][0-9a-zA-Z-]*)(\.(0|[1-9]\d*|[0-9]*[a-zA-Z-][0-9a-zA-Z-]*))*)?` +
		`(\+([0-9a-zA-Z-]+(\.[0-9a-zA-Z-]+)*))?$`
)

// maxDeploymentName leaves room for the hash in the names of a BundleDeployment's Bundles.
const maxDeploymentName = 45

type (
	schema     = apiextensionsv1.JSONSchemaProps
	properties = map[string]schema
)

// Admit implements world.OLM. No field is immutable, and nothing is defaulted.
func (o *OLM) Admit(_, obj object.Object, fields kube.Fields) ([]string, error) {
	switch obj := obj.(type) {
	case *operator:
		return nil, validate(obj, fields, operatorSchema(o.profile))
	case *bundleDeployment:
		if err := validate(obj, fields, deploymentSchema()); err != nil {
			return nil, err
		}
		return nil, checkSimulated(obj)
	default:
		return nil, nil
	}
}

// Upstream: api/v1alpha1/operator_types.go, OperatorSpec.
func operatorSchema(profile resolver.Profile) schema {
	versionPattern := versions.RangePattern
	if profile == resolver.April {
		versionPattern = exactVersionPattern
	}
	return record(properties{"spec": record(properties{
		"packageName": text(packagePattern, new(int64(48))),
		"version":     text(versionPattern, new(int64(64))),
		"channel":     text(channelPattern, new(int64(48))),
	}, "packageName")})
}

func deploymentSchema() schema {
	source := record(properties{"image": record(nil, "ref")}, "type")
	bundle := record(properties{"provisionerClassName": text(provisionerPattern, nil), "source": source}, "provisionerClassName", "source")
	return record(properties{
		"metadata": record(properties{"name": text("", new(int64(maxDeploymentName)))}),
		"spec": record(properties{
			"provisionerClassName": text(provisionerPattern, nil),
			"template":             record(properties{"spec": bundle}, "spec"),
		}, "provisionerClassName", "template"),
	}, "spec")
}

func record(fields properties, required ...string) schema {
	return schema{Type: "object", Properties: fields, Required: required}
}

func text(pattern string, maxLength *int64) schema {
	return schema{Type: "string", Pattern: pattern, MaxLength: maxLength}
}

func validate(obj object.Object, fields kube.Fields, rules schema) error {
	sent := obj
	if fields != nil {
		sent = fields
	}
	document, err := object.Unstructured(sent)
	if err != nil {
		return err
	}
	// The API server drops a null before it checks anything.
	if spec, ok := document.Object["spec"].(map[string]any); ok {
		maps.DeleteFunc(spec, func(_ string, value any) bool { return value == nil })
	}
	if faults := apicheck.SchemaFaults(nil, &rules, document); len(faults) > 0 {
		return apierrors.NewInvalid(object.KindOf(obj).GroupKind(), obj.GetName(), faults)
	}
	return nil
}

func checkSimulated(deployment *bundleDeployment) error {
	bundle := deployment.Spec.Template.Spec
	if deployment.Spec.ProvisionerClassName == helmProvisioner || bundle.ProvisionerClassName == helmProvisioner {
		return fmt.Errorf("%s: the provisioner %s is not simulated", object.RefTo(deployment), helmProvisioner)
	}
	if bundle.Source.Type != "image" || bundle.Source.Image.Ref == "" {
		return fmt.Errorf("%s: only a source of type image, with an image.ref, is simulated", object.RefTo(deployment))
	}
	return nil
}
