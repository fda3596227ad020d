package olmv0

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// connectConversion points the CRDs that a conversion webhook names at its Service.
//
// Upstream: pkg/controller/install/webhook.go, createOrUpdateConversionWebhook.
func (o *OLM) connectConversion(as kube.Account, csv *serviceVersion, webhook v1alpha1.WebhookDescription) error {
	if slices.ContainsFunc(csv.Spec.InstallModes, func(mode v1alpha1.InstallMode) bool {
		return mode.Supported != (mode.Type == v1alpha1.InstallModeTypeAllNamespaces)
	}) {
		return errors.New("unable to manage conversion webhook: CSVs with conversion webhooks must support only AllNamespaces")
	}
	if len(webhook.ConversionCRDs) == 0 {
		return errors.New("unable to manager conversion webhook: conversion webhook must have at least one CRD specified")
	}
	for _, name := range webhook.ConversionCRDs {
		crd, err := o.Server.Definition(name), as.May(object.CustomResourceDefinition.Ref("", name), "get")
		if err == nil && crd == nil {
			err = apierrors.NewNotFound(object.CustomResourceDefinition.Resource().GroupResource(), name)
		}
		if err != nil {
			// Upstream does not wrap this one, so it is retried even if it is for want of rights.
			return fmt.Errorf("unable to get CRD %s specified in Conversion Webhook: %s", name, err.Error())
		} else if !csv.OwnsCRD(name) {
			return fmt.Errorf("csv %s does not own CRD %s", csv.Name, name)
		}
		crd = object.ShallowCopy(crd)
		crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.WebhookConverter, Webhook: &apiextensionsv1.WebhookConversion{
			ConversionReviewVersions: webhook.AdmissionReviewVersions,
			ClientConfig: &apiextensionsv1.WebhookClientConfig{CABundle: []byte(certificate), Service: &apiextensionsv1.ServiceReference{
				Namespace: csv.Namespace, Name: serviceName(webhook.DomainName()), Path: cmp.Or(webhook.WebhookPath, new("/")), Port: &webhook.ContainerPort,
			}},
		}}
		if err := as.Write(crd, "update"); err != nil {
			return fmt.Errorf("Error updating CRD with Conversion info: %w", err) //nolint:revive,staticcheck // OLM's words
		}
	}
	return nil
}

// isConnected reports whether a CRD has a conversion webhook with a certificate. A plan that writes the CRD again
// takes those away.
func (o *OLM) isConnected(crd string) bool {
	webhook := kube.ConversionWebhookOf(store.Get[*definition](o.Store, "", crd))
	return webhook != nil && webhook.CABundle != nil
}

func convertedCRDs(csv *serviceVersion) (names []string) {
	for i := range csv.Spec.WebhookDefinitions {
		if webhook := &csv.Spec.WebhookDefinitions[i]; webhook.Type == v1alpha1.ConversionWebhook {
			names = append(names, webhook.ConversionCRDs...)
		}
	}
	return names
}

// noteConverter remembers a CSV with a conversion webhook, for when it is gone.
func (o *OLM) noteConverter(csv *serviceVersion) {
	if len(convertedCRDs(csv)) > 0 && !slices.ContainsFunc(o.converters, func(known *serviceVersion) bool { return known.UID == csv.UID }) {
		o.converters = append(o.converters, csv)
	}
}

// disconnectConversions takes the webhook out of the CRDs of a CSV that is gone, unless another replaces that.
//
// Upstream: pkg/controller/operators/olm/operator.go, handleClusterServiceVersionDeletion.
func (o *OLM) disconnectConversions() error {
	o.converters = slices.DeleteFunc(o.converters, func(csv *serviceVersion) bool {
		if live := o.activeCSV(csv.Namespace, csv.Name); live != nil && live.UID == csv.UID {
			return false
		}
		replaced := slices.ContainsFunc(store.List[*serviceVersion](o.Store, csv.Namespace), func(other *serviceVersion) bool { return other.Spec.Replaces == csv.Name })
		for _, name := range convertedCRDs(csv) {
			if crd := store.Get[*definition](o.Store, "", name); crd != nil && !replaced {
				crd = object.ShallowCopy(crd)
				crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.NoneConverter}
				o.Store.Put(crd)
			}
		}
		return true
	})
	return nil
}
