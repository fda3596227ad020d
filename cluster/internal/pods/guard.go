package pods

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// guard keeps from a shared cluster what the API server would call, and the idle operator would never answer.
// Admission webhooks are made harmless by the image builder. Nothing can do that for the rest, so it is refused.
// So is a bundle that would have OLM v0 overwrite an object that others depend on; OLM v1 refuses that by itself.
type guard struct {
	api cluster.API
	// theirs were there before the scenario.
	theirs sets.Set[sharedObject]
	warn   func(message string)
}

// sharedObject is one that is in no namespace.
type sharedObject struct{ kind, name string }

func newGuard(ctx context.Context, config *rest.Config, api cluster.API, warn func(string)) (*guard, error) {
	client, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	g := &guard{api: api, theirs: sets.New[sharedObject](), warn: warn}
	for _, kind := range []object.Kind{object.CustomResourceDefinition, object.ClusterRole, object.ClusterRoleBinding, object.PriorityClass} {
		present, err := client.Resource(kind.Resource()).List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil, fmt.Errorf("listing the %s of the cluster at %s: %w", kind.Plural, config.Host, err)
		}
		for _, obj := range present.Items {
			g.theirs.Insert(sharedObject{kind.Kind, obj.Name})
		}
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
			if theirs, found := g.overwritten(content); found {
				return fmt.Errorf("%s in catalog %q would have OLM overwrite the cluster's own %s %s; use --backend kind, or --allow-webhooks if the cluster is yours alone",
					bundle.Name, name, theirs.kind, theirs.name)
			}
			if slices.ContainsFunc(content.CSV.Spec.WebhookDefinitions, object.BlocksOnFailure) {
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
	if i := slices.IndexFunc(converted, g.isTheirCRD); i >= 0 {
		return fmt.Sprintf("has a conversion webhook for the cluster's own CRD %s, which would make its resources unreadable", converted[i])
	}
	for _, other := range content.Others {
		if gvk := other.GroupVersionKind(); strings.HasSuffix(gvk.Kind, "WebhookConfiguration") || gvk.Kind == "APIService" {
			return fmt.Sprintf("ships the %s %s, which could block other people's requests", gvk.Kind, other.GetName())
		}
	}
	return ""
}

func (g *guard) isTheirCRD(name string) bool {
	return g.theirs.Has(sharedObject{object.CustomResourceDefinition.Kind, name})
}

// overwritten finds an object of the cluster's own that a plan would replace by the bundle's.
//
// Upstream: pkg/controller/operators/catalog/step_ensurer.go, EnsureClusterRole and the like.
func (g *guard) overwritten(content *catalogs.Manifests) (_ sharedObject, found bool) {
	var shipped []sharedObject
	for _, crd := range content.CRDs {
		shipped = append(shipped, sharedObject{object.CustomResourceDefinition.Kind, crd.Name})
	}
	for _, other := range content.Others {
		shipped = append(shipped, sharedObject{other.GetKind(), other.GetName()})
	}
	if i := slices.IndexFunc(shipped, g.theirs.Has); i >= 0 && g.api == cluster.V0 {
		return shipped[i], true
	}
	return sharedObject{}, false
}
