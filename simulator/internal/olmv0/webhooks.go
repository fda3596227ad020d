package olmv0

import (
	"errors"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/util/sets"
)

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

// checkConversionWebhooks gives the error with which installing them fails.
//
// Upstream: pkg/controller/install/webhook.go, createOrUpdateConversionWebhook.
func checkConversionWebhooks(csv *serviceVersion) error {
	for _, webhook := range csv.Spec.WebhookDefinitions {
		if webhook.Type != v1alpha1.ConversionWebhook {
			continue
		}
		if slices.ContainsFunc(csv.Spec.InstallModes, func(mode v1alpha1.InstallMode) bool {
			return mode.Supported != (mode.Type == v1alpha1.InstallModeTypeAllNamespaces)
		}) {
			return errors.New("unable to manage conversion webhook: CSVs with conversion webhooks must support only AllNamespaces")
		}
		if len(webhook.ConversionCRDs) == 0 {
			return errors.New("unable to manager conversion webhook: conversion webhook must have at least one CRD specified")
		}
		for _, crd := range webhook.ConversionCRDs {
			if !csv.OwnsCRD(crd) {
				return fmt.Errorf("csv %s does not own CRD %s", csv.Name, crd)
			}
		}
	}
	return nil
}
