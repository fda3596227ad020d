package kube

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"net/http"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/internal/object"
)

// ConversionWebhookOf returns where a CRD sends its resources to be converted, or nil.
func ConversionWebhookOf(crd *definition) *apiextensionsv1.WebhookClientConfig {
	if crd == nil || crd.Spec.Conversion == nil || crd.Spec.Conversion.Strategy != apiextensionsv1.WebhookConverter || crd.Spec.Conversion.Webhook == nil {
		return nil
	}
	return crd.Spec.Conversion.Webhook.ClientConfig
}

// cannotTrust reports whether a conversion webhook's caBundle is no certificate, which Kubernetes minds since 1.31.
//
// Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/controller/establish/establishing_controller.go, sync.
func (s *Server) cannotTrust(config *apiextensionsv1.WebhookClientConfig) bool {
	return config != nil && len(config.CABundle) > 0 && !x509.NewCertPool().AppendCertsFromPEM(config.CABundle) && !s.isBefore(31)
}

// CanListIn returns the error of listing a CRD's resources in one of its versions, which may need them converted.
func (s *Server) CanListIn(crd *definition, version string) error {
	for _, obj := range s.store.List(object.Defined(crd), "") {
		stored := cmp.Or(s.storedIn[obj.GetUID()], obj.GetObjectKind().GroupVersionKind().Version)
		if err := s.convert(crd, stored, version); err != nil {
			return err
		}
	}
	return nil
}

// convertForStorage is what a custom resource goes through when it is written.
func (s *Server) convertForStorage(resource object.Object) error {
	written := resource.GetObjectKind().GroupVersionKind()
	crd := s.definitionOf(written.GroupKind())
	return s.convert(crd, written.Version, storageVersion(crd))
}

func storageVersion(crd *definition) string {
	version, _ := apihelpers.GetCRDStorageVersion(crd) // A CRD without one is refused.
	return version
}

// convert fails if it needs a webhook whose Service is gone. One that is there is taken to change nothing.
//
// Upstream: staging/src/k8s.io/apiextensions-apiserver/pkg/apiserver/conversion/webhook_converter.go, Convert.
func (s *Server) convert(crd *definition, from, to string) error {
	webhook := ConversionWebhookOf(crd)
	if webhook == nil || from == to {
		return nil
	}
	service := webhook.Service
	if service == nil || s.store.Find(object.Service.Ref(service.Namespace, service.Name)) != nil {
		s.Warn(fmt.Sprintf("a webhook converts %s from %s to %s; it is not called, and taken to change nothing", crd.Name, from, to))
		return nil
	}
	url := fmt.Sprintf("https://%s.%s.svc:%d%s?timeout=30s", service.Name, service.Namespace, *cmp.Or(service.Port, new(int32(443))), *cmp.Or(service.Path, new("/")))
	kind := schema.GroupVersionKind{Group: crd.Spec.Group, Version: from, Kind: crd.Spec.Names.Kind}
	return &apierrors.StatusError{ErrStatus: metav1.Status{
		Status: metav1.StatusFailure, Code: http.StatusInternalServerError,
		Message: fmt.Sprintf("conversion webhook for %s failed: Post %q: service %q not found", kind, url, service.Name),
	}}
}
