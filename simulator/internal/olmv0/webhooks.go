package olmv0

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/internal/apicheck"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/render"
)

// The labels by which OLM knows a webhook's configuration, beside those of its owner.
const (
	webhookNameLabel    = "olm.webhook-description-generate-name"
	webhookEditionLabel = "olm.webhook-description-hash"
)

// defaultPort is that of a webhook or APIService which names none.
const defaultPort = 443

// webhookFault says why OLM refuses a CSV's webhooks outright, or is empty.
//
// Upstream: pkg/controller/install/webhook.go, ValidWebhookRules.
func webhookFault(csv *serviceVersion) string {
	names := sets.Set[string]{}
	for _, webhook := range csv.Spec.WebhookDefinitions {
		if names.Has(webhook.GenerateName) {
			return "CSV contains repeated WebhookDescription name"
		}
		names.Insert(webhook.GenerateName)
		for _, rule := range webhook.Rules {
			switch groups := sets.New(rule.APIGroups...); {
			case groups.Has("*"):
				return "webhook rules cannot include all groups"
			case groups.Has(v1alpha1.GroupName):
				return "webhook rules cannot include the OLM group"
			case groups.Has("admissionregistration.k8s.io") && sets.New(rule.Resources...).HasAny("*", "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"):
				return "webhook rules cannot include MutatingWebhookConfiguration or ValidatingWebhookConfiguration resources"
			}
		}
	}
	return ""
}

// connectWebhooks writes a configuration for each admission webhook, and edits the CRDs of each conversion webhook.
//
// Upstream: pkg/controller/install/webhook.go, createOrUpdateWebhook.
func (t *tenant) connectWebhooks(as kube.Account, csv *serviceVersion) error {
	for _, webhook := range csv.Spec.WebhookDefinitions {
		webhook.ContainerPort = cmp.Or(webhook.ContainerPort, defaultPort)
		connect := t.connectAdmission
		if webhook.Type == v1alpha1.ConversionWebhook {
			connect = t.connectConversion
		}
		if err := connect(as, csv, webhook); err != nil {
			return err
		}
	}
	return nil
}

// Upstream: pkg/controller/install/webhook.go, createOrUpdateValidatingWebhook.
func (t *tenant) connectAdmission(as kube.Account, csv *serviceVersion, webhook v1alpha1.WebhookDescription) error {
	ref := configurationOf(csv, &webhook)
	tags := labels.Merge(ownerLabels(csv), labels.Set{webhookNameLabel: webhook.GenerateName})
	// OLM first looks for the configuration by its labels.
	if err := cmp.Or(as.May(ref, "list"), apicheck.SelectorRefusal(tags)); err != nil {
		return err
	}
	tags[webhookEditionLabel] = editionOf(csv)
	namespaces, _ := t.groups[0].NamespaceLabelSelector() // It fails only for a group without a UID.
	// A validating webhook has all the fields of a mutating one but the reinvocation policy.
	entry := webhook.GetMutatingWebhook(csv.Namespace, namespaces, []byte(certificate))
	if ref.Kind == object.ValidatingWebhookConfiguration {
		entry.ReinvocationPolicy = nil
	}
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&entry) // Every API type converts.
	metadata := metav1.ObjectMeta{Name: ref.Name, GenerateName: webhook.GenerateName + "-", Labels: tags}
	return as.Write(untyped(ref.Kind, metadata, map[string]any{"webhooks": []any{fields}}), "update")
}

// configurationOf names an admission webhook's object. Its last five characters are random upstream.
func configurationOf(csv *serviceVersion, webhook *v1alpha1.WebhookDescription) object.Ref {
	kind := object.MutatingWebhookConfiguration
	if webhook.Type == v1alpha1.ValidatingAdmissionWebhook {
		kind = object.ValidatingWebhookConfiguration
	}
	hash := crc32.ChecksumIEEE([]byte(csv.Namespace + "/" + csv.Name + "/" + webhook.GenerateName))
	return kind.Ref("", fmt.Sprintf("%.58s%.5s", webhook.GenerateName+"-", rand.SafeEncodeString(fmt.Sprintf("%08x", hash))))
}

// editionOf stands for upstream's hash of a webhook's description.
func editionOf(csv *serviceVersion) string { return strconv.FormatInt(csv.Generation, 10) }

// Upstream: pkg/controller/operators/olm/apiservices.go, cleanUpRemovedWebhooks.
func (o *OLM) removeDroppedWebhooks(csv *serviceVersion) {
	for _, config := range slices.Concat(o.Store.List(object.MutatingWebhookConfiguration, ""), o.Store.List(object.ValidatingWebhookConfiguration, "")) {
		tags := config.GetLabels()
		kept := slices.ContainsFunc(csv.Spec.WebhookDefinitions, func(webhook v1alpha1.WebhookDescription) bool { return webhook.GenerateName == tags[webhookNameLabel] })
		if !kept && tags[ownerLabel] == csv.Name && tags[ownerNamespaceLabel] == csv.Namespace {
			o.Store.Remove(object.RefTo(config))
		}
	}
}

// cannotCalculateDeployments reports whether OLM fails to work out what a CSV's Deployments should look like. For
// that it needs the certificate from each webhook, and the Deployment that the webhook names.
//
// Upstream: pkg/controller/operators/olm/apiservices.go, updateDeploymentSpecsWithAPIServiceData.
func (o *OLM) cannotCalculateDeployments(csv *serviceVersion) bool {
	return o.servesSomething(csv) && slices.ContainsFunc(csv.Spec.WebhookDefinitions, func(webhook v1alpha1.WebhookDescription) bool {
		switch {
		case !slices.Contains(render.DeploymentNames(csv), webhook.DeploymentName):
			return true
		case webhook.Type == v1alpha1.ConversionWebhook:
			return !slices.ContainsFunc(webhook.ConversionCRDs, o.isConnected)
		default:
			return o.Store.Find(configurationOf(csv, &webhook)) == nil
		}
	})
}

// webhookTrouble is the state that a CSV's webhooks put it in, if one is not as the CSV describes it.
//
// Upstream: pkg/controller/operators/olm/apiservices.go, areWebhooksAvailable.
func (o *OLM) webhookTrouble(csv *serviceVersion, phase v1alpha1.ClusterServiceVersionPhase, reason v1alpha1.ConditionReason) (_ state, troubled bool) {
	if !o.servesSomething(csv) {
		return state{}, false
	}
	for i := range csv.Spec.WebhookDefinitions {
		webhook := &csv.Spec.WebhookDefinitions[i]
		if webhook.Type == v1alpha1.ConversionWebhook {
			if slices.ContainsFunc(webhook.ConversionCRDs, func(crd string) bool { return !o.isConnected(crd) }) {
				return state{v1alpha1.CSVPhaseInstallReady, reason, "Webhook install failed: conversionWebhook not ready"}, true
			}
		} else if config := o.Store.Find(configurationOf(csv, webhook)); config == nil || config.GetLabels()[webhookEditionLabel] != editionOf(csv) {
			return state{phase, reason, "webhooks not installed"}, true
		}
	}
	return state{}, false
}
