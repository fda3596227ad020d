package live

import (
	"context"
	"fmt"
	"math"

	"github.com/google/go-containerregistry/pkg/name"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/cluster"
)

func (o *olmV1) publish(ctx context.Context, sources []cluster.Source) error {
	o.republished = true
	wanted := make([]*ocv1.ClusterCatalog, len(sources))
	for i, source := range sources {
		var err error
		if wanted[i], err = o.clusterCatalog(ctx, source); err != nil {
			return fmt.Errorf("catalog %q: %w", source.Name, err)
		}
	}
	for _, catalog := range wanted {
		if _, err := o.Apply(ctx, catalog); err != nil {
			return fmt.Errorf("catalog %q: %w", catalog.Name, err)
		}
	}
	for _, source := range sources {
		if err := o.await(ctx, source.Ref(cluster.V1), func(ctx context.Context) (string, error) { return o.unpublished(ctx, source) }); err != nil {
			return err
		}
	}
	return nil
}

func (o *olmV1) clusterCatalog(ctx context.Context, source cluster.Source) (*ocv1.ClusterCatalog, error) {
	if source.Priority < math.MinInt32 || source.Priority > math.MaxInt32 {
		return nil, fmt.Errorf("priority %d does not fit in 32 bits", source.Priority)
	}
	reachable := source
	reachable.Reach = cluster.Reachable
	endpoint, err := o.config.Host.Serve(ctx, reachable)
	if err != nil {
		return nil, err
	}
	if source.Reach != cluster.Reachable {
		image, err := name.ParseReference(endpoint.Image)
		if err != nil {
			return nil, err
		}
		endpoint.Image = image.Context().Tag("never-pushed").String()
	}
	catalog := &ocv1.ClusterCatalog{
		ObjectMeta: metav1.ObjectMeta{Name: source.Name, Labels: labels.Merge(source.Labels, labels.Set{ocv1.MetadataNameLabel: source.Name})},
		Spec: ocv1.ClusterCatalogSpec{
			Source:           ocv1.CatalogSource{Type: ocv1.SourceTypeImage, Image: &ocv1.ImageSource{Ref: endpoint.Image}},
			Priority:         int32(source.Priority),
			AvailabilityMode: ocv1.AvailabilityModeAvailable,
		},
	}
	if source.Unavailable {
		catalog.Spec.AvailabilityMode = ocv1.AvailabilityModeUnavailable
	}
	return catalog, nil
}

// unpublished says how a ClusterCatalog falls short of its source.
func (o *olmV1) unpublished(ctx context.Context, source cluster.Source) (string, error) {
	ref := source.Ref(cluster.V1)
	catalog, err := read[*ocv1.ClusterCatalog](ctx, o.Cluster, ref)
	if err != nil {
		return "", err
	}
	if missing := o.awaited(catalog); missing != "" {
		return "it " + missing, nil
	}
	progressing := meta.FindStatusCondition(catalog.Status.Conditions, ocv1.TypeProgressing)
	switch {
	case source.Reach == cluster.Reachable && progressing.Reason != ocv1.ReasonSucceeded:
		return progressing.Message, nil
	case source.Reach == cluster.Unreachable && catalog.Status.ResolvedSource != nil:
		// catalogd would serve the old content until it restarts. Deleting the catalog instead would let an
		// extension resolve without it for a moment.
		forget := fmt.Sprintf(`{"metadata": {"resourceVersion": %q}, "status": null}`, catalog.ResourceVersion)
		if err := o.patch(ctx, ref, []byte(forget), "status"); err != nil && !apierrors.IsConflict(err) {
			return "", err
		}
		return "it is still served", nil
	default:
		return "", nil
	}
}
