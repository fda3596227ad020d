// Package bundleconfig checks a ClusterExtension's spec.config against what its bundle allows, and words the
// faults as operator-controller does.
package bundleconfig

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/simulator/internal/render"
)

// Read returns how a bundle is to be rendered for an extension. An error is not retried.
//
// Upstream: internal/operator-controller/applier/provider.go, extractBundleConfigOptions.
func Read(ext *ocv1.ClusterExtension, csv *v1alpha1.ClusterServiceVersion, gates gate.Set) (render.Options, error) {
	options := render.Options{Namespace: ext.Spec.Namespace}
	if ext.Spec.Config == nil && !gates.Has(gate.SingleOwnNamespace) {
		return options, nil
	}
	inline := []byte("{}")
	if ext.Spec.Config != nil && ext.Spec.Config.Inline != nil {
		inline = ext.Spec.Config.Inline.Raw
	}
	if err := validate(inline, schemaFor(csv, gates), ext.Spec.Namespace); err != nil {
		return options, fmt.Errorf("invalid ClusterExtension configuration: invalid configuration: %w", err)
	}
	var config struct {
		WatchNamespace   string          `json:"watchNamespace"`
		DeploymentConfig json.RawMessage `json:"deploymentConfig"`
	}
	err := json.Unmarshal(inline, &config)
	if err == nil && config.DeploymentConfig != nil {
		err = json.Unmarshal(config.DeploymentConfig, &options.Deployment)
	}
	if err != nil {
		return options, fmt.Errorf("invalid deploymentConfig: failed to unmarshal deploymentConfig: %w", err)
	}
	options.Watched = config.WatchNamespace
	return options, nil
}

// The formats of a watchNamespace, for a bundle that has only one of the two install modes.
const (
	ownNamespace    = "ownNamespaceInstallMode"
	singleNamespace = "singleNamespaceInstallMode"
)

// Upstream: internal/operator-controller/config/config.go, validateConfigWithSchema.
func validate(inline []byte, schema node, namespace string) error {
	var config any
	if err := json.Unmarshal(inline, &config); err != nil {
		return err
	}
	compiler := jsonschema.NewCompiler()
	compiler.RegisterFormat(&jsonschema.Format{Name: ownNamespace, Validate: func(value any) error {
		if value != namespace {
			return fmt.Errorf("invalid value %q: must be %q (the namespace where the operator is installed) because this operator only supports OwnNamespace install mode", value, namespace)
		}
		return nil
	}})
	compiler.RegisterFormat(&jsonschema.Format{Name: singleNamespace, Validate: func(value any) error {
		if value == namespace {
			return fmt.Errorf("invalid value %q: must be different from %q (the install namespace) because this operator uses SingleNamespace install mode to watch a different namespace", value, namespace)
		}
		return nil
	}})
	const location = "urn:olmspec:bundle-config"
	if err := compiler.AddResource(location, schema); err != nil {
		return err
	}
	compiled, err := compiler.Compile(location)
	if err != nil {
		return err
	}
	err = compiled.Validate(config)
	if invalid, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return worded(invalid)
	}
	return err
}

// Upstream: internal/operator-controller/config/config.go, formatSchemaError.
func worded(invalid *jsonschema.ValidationError) error {
	var faults []string
	for _, unit := range invalid.BasicOutput().Errors {
		if unit.Error != nil {
			faults = append(faults, fault(strings.ReplaceAll(strings.TrimPrefix(unit.InstanceLocation, "/"), "/", "."), unit.Error))
		}
	}
	if len(faults) == 1 {
		return errors.New(faults[0])
	}
	return errors.New("multiple errors found:\n  - " + strings.Join(faults, "\n  - "))
}

func fault(path string, cause *jsonschema.OutputError) string {
	switch broken := cause.Kind.(type) {
	case *kind.Required:
		return fmt.Sprintf("required field %q is missing", broken.Missing[0])
	case *kind.AdditionalProperties:
		// Upstream names whichever its map gives first.
		return fmt.Sprintf("unknown field %q", slices.Min(broken.Properties))
	case *kind.Type:
		if broken.Got == "null" {
			return fmt.Sprintf("required field %q is missing", path)
		}
		return fmt.Sprintf("invalid type for field %q: %s", path, cause)
	case *kind.Format:
		return fmt.Sprintf("invalid format for field %q: %s", path, cause)
	case *kind.AnyOf:
		return fmt.Sprintf("invalid value for field %q", path)
	case *kind.MaxLength:
		return fmt.Sprintf("field %q must have maximum length of %d (len=%d)", path, broken.Want, broken.Got)
	case *kind.MinLength:
		return fmt.Sprintf("field %q must have minimum length of %d (len=%d)", path, broken.Want, broken.Got)
	case *kind.Pattern:
		return fmt.Sprintf("field %q must match pattern %q", path, broken.Want)
	default:
		return cause.String()
	}
}
