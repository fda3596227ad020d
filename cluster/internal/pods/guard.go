package pods

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
)

// guard keeps from a shared cluster what the API server would call, and the idle operator would never answer.
// Admission webhooks are made harmless by the image builder. Nothing can do that for the rest, so it is refused.
type guard struct {
	// othersCRDs were there before the scenario.
	othersCRDs sets.Set[string]
	warn       func(message string)
}

func newGuard(ctx context.Context, config *rest.Config, warn func(string)) (*guard, error) {
	client, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	crds, err := client.Resource(object.CustomResourceDefinition.Resource()).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("listing the CRDs of the cluster at %s: %w", config.Host, err)
	}
	g := &guard{othersCRDs: sets.New[string](), warn: warn}
	for _, crd := range crds.Items {
		g.othersCRDs.Insert(crd.Name)
	}
	return g, nil
}

func (g *guard) check(name string, catalog *catalogs.Catalog) error {
	var softened []string
	for _, pkg := range catalog.Packages() {
		for _, bundle := range pkg.Bundles {
			content, err := bundle.Manifests()
			if err != nil {
				return err
			}
			if harm := g.harmOf(content); harm != "" {
				return fmt.Errorf("%s in catalog %q %s, since no true operator runs; use --backend kind, or --allow-webhooks if the cluster is yours alone", bundle.Name, name, harm)
			}
			if slices.ContainsFunc(content.CSV.Spec.WebhookDefinitions, blocksOnFailure) {
				softened = append(softened, pkg.Name)
			}
		}
	}
	if len(softened) > 0 && g.warn != nil {
		g.warn(fmt.Sprintf("on this cluster the admission webhooks of %s get failurePolicy Ignore, so that they block nobody's requests; --allow-webhooks leaves them as they are",
			strings.Join(slices.Compact(softened), ", ")))
	}
	return nil
}

func blocksOnFailure(webhook v1alpha1.WebhookDescription) bool {
	return webhook.Type != v1alpha1.ConversionWebhook && ptr.Deref(webhook.FailurePolicy, admissionv1.Fail) == admissionv1.Fail
}

// harmOf says what a bundle would do to other people, or is empty.
func (g *guard) harmOf(content *catalogs.Manifests) string {
	if owned := content.CSV.Spec.APIServiceDefinitions.Owned; len(owned) > 0 {
		return fmt.Sprintf("has the API service %s, which would stop the deletion of every namespace", owned[0].GetName())
	}
	var converted []string
	for _, webhook := range content.CSV.Spec.WebhookDefinitions {
		converted = append(converted, webhook.ConversionCRDs...)
	}
	for _, crd := range content.CRDs {
		if crd.Spec.Conversion != nil && crd.Spec.Conversion.Strategy == apiextensionsv1.WebhookConverter {
			converted = append(converted, crd.Name)
		}
	}
	if i := slices.IndexFunc(converted, g.othersCRDs.Has); i >= 0 {
		return fmt.Sprintf("has a conversion webhook for the cluster's own CRD %s, which would make its resources unreadable", converted[i])
	}
	for _, other := range content.Others {
		if gvk := other.GroupVersionKind(); strings.HasSuffix(gvk.Kind, "WebhookConfiguration") || gvk.Kind == "APIService" {
			return fmt.Sprintf("ships the %s %s, which could block other people's requests", gvk.Kind, other.GetName())
		}
	}
	return ""
}
