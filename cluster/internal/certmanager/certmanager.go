// Package certmanager does the part of cert-manager's work that OLM v1 depends on, for a cluster without it.
package certmanager

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/cert"

	"github.com/olmspec/olmspec/internal/object"
)

// SecretFor makes the Secret that a server's Certificate asks for. For any other object it returns nil.
func SecretFor(certificate *unstructured.Unstructured) (*corev1.Secret, error) {
	names, _, _ := unstructured.NestedStringSlice(certificate.Object, "spec", "dnsNames")
	if len(names) == 0 {
		return nil, nil
	}
	chain, key, err := cert.GenerateSelfSignedCertKey(names[0], nil, names[1:])
	if err != nil {
		return nil, fmt.Errorf("issuing certificate %q: %w", certificate.GetName(), err)
	}
	return &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Namespace: certificate.GetNamespace(), Name: secretName(certificate)},
		Type:       corev1.SecretTypeTLS,
		Data:       map[string][]byte{corev1.TLSCertKey: chain, corev1.TLSPrivateKeyKey: key},
	}, nil
}

func secretName(certificate *unstructured.Unstructured) string {
	name, _, _ := unstructured.NestedString(certificate.Object, "spec", "secretName")
	return name
}

// IssueAll gives each Certificate on the cluster its Secret, without which the pod that mounts it cannot start.
func IssueAll(ctx context.Context, client dynamic.Interface) error {
	certificates, err := client.Resource(object.Certificate.Resource()).List(ctx, metav1.ListOptions{})
	if err != nil {
		return fmt.Errorf("listing certificates: %w", err)
	}
	for _, certificate := range certificates.Items {
		if secretName(&certificate) == "" {
			continue
		}
		// A namespace that is being deleted takes no new object.
		if err := issue(ctx, client, &certificate); err != nil && !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) {
			return err
		}
	}
	return nil
}

func issue(ctx context.Context, client dynamic.Interface, certificate *unstructured.Unstructured) error {
	secrets := client.Resource(corev1.SchemeGroupVersion.WithResource("secrets")).Namespace(certificate.GetNamespace())
	if _, err := secrets.Get(ctx, secretName(certificate), metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	secret, err := SecretFor(certificate)
	if secret == nil {
		return err
	}
	secret.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(certificate, object.Certificate.GroupVersionKind)}
	fields, err := object.Unstructured(secret)
	if err == nil {
		_, err = secrets.Create(ctx, fields, metav1.CreateOptions{})
	}
	return err
}
