package apicheck

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/operator-framework/api/crds"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
)

// When this fails, OLM's CRD has changed, and isPlainCSV has to follow.
func TestTheQuickCheckOfACSVKnowsEveryRule(t *testing.T) {
	found := seen[string]{}
	spec := crds.ClusterServiceVersion().Spec.Versions[0].Schema.OpenAPIV3Schema.Properties["spec"]
	collectRules(found, "spec", &spec, reflect.TypeFor[v1alpha1.ClusterServiceVersionSpec]())
	want := strings.Fields(`ActionDescriptor.value ClusterServiceVersionSpec.release
		Container.env Container.ports Container.volumeDevices Container.volumeMounts
		ContainerRestartRule.action! ContainerRestartRuleOnExitCodes.operator! ContainerRestartRuleOnExitCodes.values
		EphemeralContainer.env EphemeralContainer.ports EphemeralContainer.volumeDevices EphemeralContainer.volumeMounts
		PodCertificateProjection.keyType! PodCertificateProjection.signerName!
		PodSpec.containers PodSpec.ephemeralContainers PodSpec.hostAliases PodSpec.imagePullSecrets PodSpec.initContainers
		PodSpec.resourceClaims PodSpec.schedulingGates PodSpec.topologySpreadConstraints PodSpec.volumes
		ResourceRequirements.claims SpecDescriptor.value StatusDescriptor.value WebhookDescription.containerPort WebhookDescription.type`)
	if diff := cmp.Diff(want, slices.Sorted(maps.Keys(found))); diff != "" {
		t.Error(diff)
	}
}

// collectRules notes the rules that a value of the Go type can break other than by being null. "!" marks a required
// field that Go leaves out when it is empty.
func collectRules(found seen[string], name string, schema *jsonSchema, goType reflect.Type) {
	for goType.Kind() == reflect.Pointer {
		goType = goType.Elem()
	}
	unique := schema.XListType != nil && *schema.XListType != "atomic"
	bounded := schema.Minimum != nil || schema.Maximum != nil || schema.MinLength != nil || schema.MaxLength != nil || schema.MinItems != nil || schema.MaxItems != nil
	if unique || bounded || len(schema.Enum)+len(schema.XValidations) > 0 || schema.Format == "byte" || schema.Pattern != "" && goType.Name() != "Quantity" {
		found[name] = true
	}
	if schema.Items != nil {
		collectRules(found, name, schema.Items.Schema, goType.Elem())
	}
	if len(schema.Properties) == 0 {
		return
	}
	for _, member := range reflect.VisibleFields(goType) {
		key, options, _ := strings.Cut(member.Tag.Get("json"), ",")
		if property, ok := schema.Properties[key]; ok {
			collectRules(found, goType.Name()+"."+key, &property, member.Type)
			if slices.Contains(schema.Required, key) && strings.Contains(options, "omit") && member.Type.Kind() != reflect.Struct {
				found[goType.Name()+"."+key+"!"] = true
			}
		}
	}
}
