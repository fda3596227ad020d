package release

import (
	"encoding/base64"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/cluster/internal/certmanager"
	"github.com/olmspec/olmspec/internal/object"
)

// issueCertificates replaces cert-manager's objects by the Secrets that it would make, and fills in the webhooks'
// authorities. OLM v1 pulls images with the authorities in its own Secrets, so each Secret trusts the registry too.
func issueCertificates(objects []*unstructured.Unstructured, registry []byte) ([]*unstructured.Unstructured, error) {
	trusted := slices.Clone(registry)
	var secrets []*corev1.Secret
	var others []*unstructured.Unstructured
	for _, obj := range objects {
		if obj.GroupVersionKind().Group != object.CertManagerGroup {
			others = append(others, obj)
		} else if secret, err := certmanager.SecretFor(obj); err != nil {
			return nil, err
		} else if secret != nil {
			secrets, trusted = append(secrets, secret), append(trusted, secret.Data[corev1.TLSCertKey]...)
		}
	}
	for _, obj := range others {
		injectAuthorities(obj, trusted)
	}

	// A pod that starts before its Secret is there waits out a back-off.
	at := slices.IndexFunc(others, func(obj *unstructured.Unstructured) bool { return obj.GetKind() == object.Deployment.Kind })
	for _, secret := range secrets {
		secret.Data["ca.crt"] = trusted
		obj, err := object.Unstructured(secret)
		if err != nil {
			return nil, err
		}
		others = slices.Insert(others, max(at, 0), obj)
	}
	return others, nil
}

func injectAuthorities(obj *unstructured.Unstructured, trusted []byte) {
	annotations := obj.GetAnnotations()
	if annotations[object.CertManagerGroup+"/inject-ca-from"] == "" && annotations[object.CertManagerGroup+"/inject-ca-from-secret"] == "" {
		return
	}
	webhooks, _ := obj.Object["webhooks"].([]any)
	for _, webhook := range webhooks {
		if webhook, ok := webhook.(map[string]any); ok {
			// The API server has the better words for a malformed webhook.
			_ = unstructured.SetNestedField(webhook, base64.StdEncoding.EncodeToString(trusted), "clientConfig", "caBundle")
		}
	}
}
