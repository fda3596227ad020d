package live

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
)

// Serves implements ability.Discoverable.
func (c *Cluster) Serves(_ context.Context, gvk schema.GroupVersionKind) (bool, error) {
	finder, err := discovery.NewDiscoveryClientForConfig(c.config.REST)
	if err != nil {
		return false, err
	}
	served, err := finder.ServerResourcesForGroupVersion(gvk.GroupVersion().String())
	if apierrors.IsNotFound(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	return slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Kind == gvk.Kind }), nil
}

// standIn adds the CRD for an API that the imitated platform has, if it has one that passes the test. All 150 of
// OpenShift's would take longer than most scenarios, so each is made when a bundle or a step first names it.
func (c *Cluster) standIn(ctx context.Context, wanted func(platform.API) bool) error {
	crd := c.config.Imitated.StandIn(wanted)
	if crd == nil || slices.Contains(c.made, object.RefTo(crd)) {
		return nil
	}
	fields, err := object.Unstructured(crd)
	if err == nil {
		delete(fields.Object, "status")
		err = c.apply(ctx, fields)
	}
	if err != nil {
		return fmt.Errorf("standing in for %s of %s: %w", crd.Name, c.config.Imitated.Title(), err)
	}
	return nil
}

func (c *Cluster) standInForKind(ctx context.Context, gvk schema.GroupVersionKind) error {
	return c.standIn(ctx, func(api platform.API) bool { return api.GroupKind() == gvk.GroupKind() })
}

// standInForCatalog covers what its bundles ship, and what their CSVs own or need.
func (c *Cluster) standInForCatalog(ctx context.Context, source cluster.Source) error {
	if !c.config.Imitated.IsOpenShift() || source.Content == nil {
		return nil
	}
	for _, pkg := range source.Content.Packages() {
		for _, bundle := range pkg.Bundles {
			content, err := bundle.Manifests()
			if err == nil {
				err = c.standInForBundle(ctx, content)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Cluster) standInForBundle(ctx context.Context, content *catalogs.Manifests) error {
	var kinds []schema.GroupVersionKind
	var definitions []string
	for _, other := range content.Others {
		kinds = append(kinds, other.GroupVersionKind())
	}
	for _, api := range content.CSV.Spec.NativeAPIs {
		kinds = append(kinds, schema.GroupVersionKind(api))
	}
	for _, api := range content.CSV.Spec.APIServiceDefinitions.Required {
		kinds = append(kinds, schema.GroupVersionKind{Group: api.Group, Version: api.Version, Kind: api.Kind})
	}
	for _, crd := range content.CRDs {
		definitions = append(definitions, crd.Name)
	}
	for _, crd := range content.CSV.GetAllCRDDescriptions() {
		definitions = append(definitions, crd.Name)
	}
	for _, gvk := range kinds {
		if err := c.standInForKind(ctx, gvk); err != nil {
			return err
		}
	}
	for _, name := range definitions {
		if err := c.standIn(ctx, func(api platform.API) bool { return api.Server == platform.CRD && api.Name() == name }); err != nil {
			return err
		}
	}
	return nil
}
