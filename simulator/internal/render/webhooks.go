package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/olmspec/olmspec/internal/object"
)

type webhook = v1alpha1.WebhookDescription

// serveWebhooks mounts a certificate in a Deployment that serves webhooks, and returns the objects that route to it.
//
// Upstream: internal/operator-controller/rukpak/render/registryv1/generators/generators.go,
// BundleDeploymentServiceResourceGenerator.
func serveWebhooks(operator *appsv1.Deployment, webhooks []webhook, watched string) []object.Object {
	if len(webhooks) == 0 {
		return nil
	}
	at := endpointOf(operator.Name, operator.Namespace)
	var objects []object.Object
	var ports []corev1.ServicePort
	for _, hook := range webhooks {
		if hook.DeploymentName != operator.Name {
			continue
		}
		if port := ServicePort(hook); !slices.Contains(ports, port) {
			ports = append(ports, port)
		}
		if hook.Type == v1alpha1.ValidatingAdmissionWebhook || hook.Type == v1alpha1.MutatingAdmissionWebhook {
			objects = append(objects, configuration(hook, at, watched))
		}
	}
	if len(ports) == 0 {
		return nil
	}
	slices.SortFunc(ports, func(a, b corev1.ServicePort) int {
		return cmp.Or(cmp.Compare(a.Port, b.Port), cmp.Compare(a.TargetPort.IntValue(), b.TargetPort.IntValue()))
	})
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: at.service, Namespace: at.namespace}, Spec: corev1.ServiceSpec{Ports: ports}}
	if operator.Spec.Selector != nil {
		service.Spec.Selector = operator.Spec.Selector.MatchLabels
	}
	at.mountCertificate(&operator.Spec.Template.Spec)
	return slices.Concat(objects, []object.Object{service}, at.certificateObjects())
}

// ServicePort is the port of a Deployment's Service that leads to a webhook, on OLM v0 too.
//
// Upstream: internal/operator-controller/rukpak/render/registryv1/generators/generators.go, getWebhookServicePort.
func ServicePort(hook webhook) corev1.ServicePort {
	port := int32(443)
	if hook.ContainerPort > 0 {
		port = hook.ContainerPort
	}
	target := intstr.FromInt32(port)
	if hook.TargetPort != nil {
		target = *hook.TargetPort
	}
	return corev1.ServicePort{Name: strconv.Itoa(int(port)), Port: port, TargetPort: target}
}

// Upstream: internal/operator-controller/rukpak/render/registryv1/generators/generators.go,
// BundleValidatingWebhookResourceGenerator and BundleMutatingWebhookResourceGenerator.
func configuration(hook webhook, at endpoint, watched string) *unstructured.Unstructured {
	name := strings.TrimSuffix(hook.GenerateName, "-")
	// A validating webhook has all the fields of a mutating one but the reinvocation policy.
	entry := hook.GetMutatingWebhook(at.namespace, nil, nil)
	entry.Name, entry.ClientConfig.Service.Name = name, at.service
	if watched != "" {
		entry.NamespaceSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
			{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpIn, Values: []string{watched}},
		}}
	}
	kind := "MutatingWebhookConfiguration"
	if hook.Type == v1alpha1.ValidatingAdmissionWebhook {
		kind, entry.ReinvocationPolicy = "ValidatingWebhookConfiguration", nil
	}
	fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&entry) // Every API type converts.
	config := &unstructured.Unstructured{Object: map[string]any{"webhooks": []any{fields}}}
	config.SetGroupVersionKind(admissionv1.SchemeGroupVersion.WithKind(kind))
	config.SetName(name)
	config.SetAnnotations(at.trustAnnotation())
	return config
}

// Upstream: internal/operator-controller/rukpak/render/registryv1/generators/generators.go, BundleCRDGenerator.
func withConversion(crd *apiextensionsv1.CustomResourceDefinition, csv *v1alpha1.ClusterServiceVersion, namespace string) *apiextensionsv1.CustomResourceDefinition {
	for _, hook := range csv.Spec.WebhookDefinitions {
		if hook.Type != v1alpha1.ConversionWebhook || !slices.Contains(hook.ConversionCRDs, crd.Name) {
			continue
		}
		at := endpointOf(hook.DeploymentName, namespace)
		crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{
			Strategy: apiextensionsv1.WebhookConverter,
			Webhook: &apiextensionsv1.WebhookConversion{
				ConversionReviewVersions: hook.AdmissionReviewVersions,
				ClientConfig: &apiextensionsv1.WebhookClientConfig{Service: &apiextensionsv1.ServiceReference{
					Namespace: namespace, Name: at.service, Path: cmp.Or(hook.WebhookPath, new("/")), Port: &hook.ContainerPort,
				}},
			},
		}
		crd.Annotations = labels.Merge(crd.Annotations, at.trustAnnotation())
	}
	return crd
}
