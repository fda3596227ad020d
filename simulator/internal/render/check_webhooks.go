package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
)

// Upstream: internal/operator-controller/rukpak/render/registryv1/validators/validator.go,
// CheckConversionWebhookSupport and CheckWebhookDeploymentReferentialIntegrity.
func (f *faults) inWebhooks(csv *v1alpha1.ClusterServiceVersion) {
	webhooks := csv.Spec.WebhookDefinitions
	conversions := slices.DeleteFunc(slices.Clone(webhooks), func(hook webhook) bool { return hook.Type != v1alpha1.ConversionWebhook })
	if modes := installModes(csv); len(modes) > 1 || !slices.Contains(modes, v1alpha1.InstallModeTypeAllNamespaces) {
		for _, hook := range conversions {
			f.addf("bundle contains conversion webhook %q and supports install modes %v - conversion webhooks are only supported for bundles that only support AllNamespaces install mode", hook.GenerateName, modes)
		}
	}
	byDeployment := slices.SortedFunc(slices.Values(webhooks), func(a, b webhook) int {
		return cmp.Or(cmp.Compare(a.DeploymentName, b.DeploymentName), cmp.Compare(a.Type, b.Type), cmp.Compare(a.GenerateName, b.GenerateName))
	})
	for _, hook := range byDeployment {
		if !slices.Contains(DeploymentNames(csv), hook.DeploymentName) {
			f.addf("webhook of type '%s' with name '%s' references non-existent deployment '%s'", hook.Type, hook.GenerateName, hook.DeploymentName)
		}
	}
	f.inWebhookNames(webhooks)
	f.inConversions(conversions, ownedCRDNames(csv))
	for _, hook := range webhooks {
		if hook.Type == v1alpha1.ConversionWebhook {
			continue
		}
		for _, rule := range hook.Rules {
			f.inRule(hook.GenerateName, rule.Rule)
		}
	}
}

// Upstream: internal/operator-controller/rukpak/render/registryv1/validators/validator.go,
// CheckWebhookNameUniqueness and CheckWebhookNameIsDNS1123SubDomain.
func (f *faults) inWebhookNames(webhooks []webhook) {
	names := map[v1alpha1.WebhookAdmissionType][]string{}
	for _, hook := range webhooks {
		names[hook.Type] = append(names[hook.Type], hook.GenerateName)
	}
	types := slices.Sorted(maps.Keys(names))
	for _, hookType := range types {
		for _, name := range repeated(names[hookType]) {
			f.addf("duplicate webhook '%s' of type '%s'", name, hookType)
		}
	}
	for _, hookType := range types {
		for _, name := range distinct(names[hookType]) {
			if reasons := validation.IsDNS1123Subdomain(name); len(reasons) > 0 {
				f.addf("webhook of type '%s' has invalid name '%s': %s", hookType, name, strings.Join(distinct(reasons), ","))
			}
		}
	}
}

// Upstream: internal/operator-controller/rukpak/render/registryv1/validators/validator.go,
// CheckConversionWebhookCRDReferenceUniqueness and CheckConversionWebhooksReferenceOwnedCRDs.
func (f *faults) inConversions(conversions []webhook, owned []string) {
	slices.SortFunc(conversions, func(a, b webhook) int { return cmp.Compare(a.GenerateName, b.GenerateName) })
	converters := map[string][]string{}
	for _, hook := range conversions {
		for _, crd := range hook.ConversionCRDs {
			converters[crd] = append(converters[crd], hook.GenerateName)
		}
	}
	for _, crd := range slices.Sorted(maps.Keys(converters)) {
		if len(converters[crd]) > 1 {
			f.addf("conversion webhooks [%s] reference same custom resource definition '%s'", strings.Join(converters[crd], ","), crd)
		}
	}
	for _, hook := range conversions {
		for _, crd := range distinct(hook.ConversionCRDs) {
			if !slices.Contains(owned, crd) {
				f.addf("conversion webhook '%s' references custom resource definition '%s' not owned bundle", hook.GenerateName, crd)
			}
		}
	}
}

// inRule refuses a rule by which a webhook could lock OLM out, or keep itself from being removed.
//
// Upstream: internal/operator-controller/rukpak/render/registryv1/validators/validator.go, CheckWebhookRules.
func (f *faults) inRule(name string, rule admissionv1.Rule) {
	const refusal = "webhook %q contains forbidden rule: admission webhook rules cannot reference "
	for _, group := range rule.APIGroups {
		switch group {
		case "*", object.ClusterExtension.Group:
			f.addf(refusal+"API group %q", name, group)
		case admissionv1.GroupName:
			for _, resource := range rule.Resources {
				singular := strings.TrimSuffix(strings.ToLower(resource), "s")
				if resource == "*" || singular == "mutatingwebhookconfiguration" || singular == "validatingwebhookconfiguration" {
					f.addf(refusal+"resource %q for API group %q", name, resource, group)
				}
			}
		}
	}
}

// Upstream: internal/operator-controller/rukpak/render/registryv1/generators/generators.go, BundleCRDGenerator.
func checkConvertible(bundle *catalogs.Manifests) error {
	for _, crd := range bundle.CRDs {
		for _, hook := range bundle.CSV.Spec.WebhookDefinitions {
			if crd.Spec.PreserveUnknownFields && hook.Type == v1alpha1.ConversionWebhook && slices.Contains(hook.ConversionCRDs, crd.Name) {
				return fmt.Errorf("custom resource definition '%s' must have .spec.preserveUnknownFields set to false to let API Server call webhook to do the conversion", crd.Name)
			}
		}
	}
	return nil
}
