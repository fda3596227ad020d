package bundleconfig

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/gate"
)

// node is a JSON schema, in the form that the library takes.
type node = map[string]any

// Upstream: internal/operator-controller/rukpak/bundle/registryv1.go, buildBundleConfigSchema.
func schemaFor(csv *v1alpha1.ClusterServiceVersion, gates gate.Set) node {
	properties := node{}
	schema := node{"$schema": "http://json-schema.org/draft-07/schema#", "type": "object", "properties": properties, "additionalProperties": false}
	if gates.Has(gate.DeploymentConfig) {
		properties["deploymentConfig"], schema["definitions"] = deploymentSchema()
	}
	supports := func(mode v1alpha1.InstallModeType) bool {
		return slices.Contains(csv.Spec.InstallModes, v1alpha1.InstallMode{Type: mode, Supported: true})
	}
	watched := node{"type": "string", "minLength": 1, "maxLength": 63, "pattern": "^[a-z0-9]([-a-z0-9]*[a-z0-9])?$"}
	switch own, single := supports(v1alpha1.InstallModeTypeOwnNamespace), supports(v1alpha1.InstallModeTypeSingleNamespace); {
	case !own && !single:
		return schema
	case !single:
		watched["format"] = ownNamespace
	case !own:
		watched["format"] = singleNamespace
	}
	if supports(v1alpha1.InstallModeTypeAllNamespaces) {
		properties["watchNamespace"] = node{"anyOf": []any{node{"type": "null"}, watched}}
	} else {
		properties["watchNamespace"], schema["required"] = watched, []any{"watchNamespace"}
	}
	return schema
}

// deploymentSchema describes a Subscription's spec.config, without its selector. Upstream has it from Kubernetes'
// OpenAPI, which is made from the same Go types. Only the top level refuses a field that it does not know.
var deploymentSchema = sync.OnceValues(func() (node, node) {
	defined := definitions{}
	config := defined.object(reflect.TypeFor[v1alpha1.SubscriptionConfig](), defined.of)
	delete(config["properties"].(node), "selector")
	config["additionalProperties"] = false
	return config, node(defined)
})

// definitions holds the schema of each struct by its name.
type definitions node

func (d definitions) of(t reflect.Type) node { return d.typed(t, d.reference) }

// nested is of for a field of Kubernetes' own types, where OpenAPI wraps each reference. That shows in messages.
func (d definitions) nested(t reflect.Type) node {
	return d.typed(t, func(t reflect.Type) node { return node{"allOf": []any{d.reference(t)}} })
}

func (d definitions) typed(t reflect.Type, ofStruct func(reflect.Type) node) node {
	switch t.Kind() {
	case reflect.Pointer:
		return d.typed(t.Elem(), ofStruct)
	case reflect.Struct:
		return ofStruct(t)
	case reflect.Slice:
		return node{"type": "array", "items": d.typed(t.Elem(), ofStruct)}
	case reflect.Map:
		return node{"type": "object", "additionalProperties": d.of(t.Elem())}
	case reflect.Bool:
		return node{"type": "boolean"}
	case reflect.String:
		return node{"type": "string"}
	default:
		return node{"type": "integer"}
	}
}

func (d definitions) reference(t reflect.Type) node {
	if d[t.Name()] == nil {
		switch t {
		case reflect.TypeFor[resource.Quantity]():
			d[t.Name()] = node{"oneOf": []any{node{"type": "string"}, node{"type": "number"}}}
		case reflect.TypeFor[metav1.Time]():
			d[t.Name()] = node{"type": "string"}
		case reflect.TypeFor[metav1.FieldsV1]():
			d[t.Name()] = node{"type": "object"}
		default:
			d[t.Name()] = d.object(t, d.nested)
		}
	}
	return node{"$ref": "#/definitions/" + t.Name()}
}

func (d definitions) object(t reflect.Type, ofField func(reflect.Type) node) node {
	properties, required := node{}, []any{}
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			maps.Copy(properties, d.object(field.Type, ofField)["properties"].(node))
			continue
		}
		properties[name] = ofField(field.Type)
		if (options == "") != slices.Contains(misleadingTags, t.Name()+"."+name) {
			required = append(required, name)
		}
	}
	return node{"type": "object", "properties": properties, "required": required}
}

// misleadingTags names the fields that are optional without "omitempty", or required with it.
var misleadingTags = []string{
	"TypedLocalObjectReference.apiGroup", "TypedObjectReference.apiGroup", "ProjectedVolumeSource.sources",
	"PodCertificateProjection.keyType", "PodCertificateProjection.signerName",
}
