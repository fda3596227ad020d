package live

import (
	"context"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/olmspec/olmspec/cluster"
)

// deadAddress is a port of the catalog operator's own on which nothing listens.
const deadAddress = "127.0.0.1:1"

// publish gives each source a new server. OLM keeps a catalog's listing and priority for half an hour, even under
// the name of one that was deleted, and drops them only when a connection turns ready.
func (o *olmV0) publish(ctx context.Context, sources []cluster.Source) error {
	// The slow part comes first, so that OLM sees the changes as nearly together as can be.
	wanted := make([]*v1alpha1.CatalogSource, len(sources))
	for i, source := range sources {
		if source.Unavailable || source.Reach == cluster.RefreshFails {
			return fmt.Errorf("catalog %q: availability and failing refreshes exist on OLM v1 only", source.Name)
		}
		endpoint, err := o.config.Host.Serve(ctx, source)
		if err != nil {
			return fmt.Errorf("catalog %q: %w", source.Name, err)
		}
		wanted[i] = o.catalogSource(source, endpoint)
	}
	for _, catalog := range wanted {
		if _, err := o.Apply(ctx, catalog); err != nil {
			return fmt.Errorf("catalog %q: %w", catalog.Name, err)
		}
	}
	for i, source := range sources {
		if err := o.awaitConnection(ctx, source, wanted[i], "READY"); err != nil {
			return err
		}
		if source.Reach == cluster.Unreachable {
			dead := o.catalogSource(source, Endpoint{Address: deadAddress})
			if _, err := o.Apply(ctx, dead); err != nil {
				return fmt.Errorf("catalog %q: %w", source.Name, err)
			}
			if err := o.awaitConnection(ctx, source, dead, "TRANSIENT_FAILURE"); err != nil {
				return err
			}
		}
	}
	return nil
}

func (o *olmV0) catalogSource(source cluster.Source, endpoint Endpoint) *v1alpha1.CatalogSource {
	catalog := &v1alpha1.CatalogSource{
		ObjectMeta: metav1.ObjectMeta{Name: source.Name, Namespace: source.Namespace, Labels: source.Labels},
		Spec: v1alpha1.CatalogSourceSpec{
			SourceType: v1alpha1.SourceTypeGrpc,
			Priority:   source.Priority,
			Image:      endpoint.Image,
			Address:    endpoint.Address,
		},
	}
	if endpoint.Image != "" {
		catalog.Spec.GrpcPodConfig = &v1alpha1.GrpcPodConfig{
			SecurityContextConfig: v1alpha1.Restricted,
			// No node has this taint. A new value makes OLM start a new pod even when the image is the same.
			Tolerations: []corev1.Toleration{{Key: "olmspec.dev/revision", Value: fmt.Sprint(o.site.id, len(o.published))}},
		}
	}
	return catalog
}

func (o *olmV0) awaitConnection(ctx context.Context, source cluster.Source, wanted *v1alpha1.CatalogSource, state string) error {
	ref := source.Ref(cluster.V0)
	return o.await(ctx, ref, func(ctx context.Context) (string, error) {
		var started metav1.Time
		if wanted.Spec.Image != "" {
			pods := &corev1.PodList{}
			if err := o.client.List(ctx, pods, client.InNamespace(ref.Namespace), client.MatchingLabels{"olm.catalogSource": ref.Name}); err != nil {
				return "", err
			}
			var missing string
			if started, missing = servingSince(pods.Items, wanted.Spec.GrpcPodConfig.Tolerations[0]); missing != "" {
				return missing, nil
			}
		}
		catalog, err := read[*v1alpha1.CatalogSource](ctx, o.Cluster, ref)
		if err != nil {
			return "", err
		}
		connection := catalog.Status.GRPCConnectionState
		switch {
		case connection == nil || connection.Address != catalog.Address() || connection.LastConnectTime.Before(&started):
			return "OLM has not connected to it. " + catalog.Status.Message, nil
		case connection.LastObservedState != state:
			return "its connection is " + connection.LastObservedState, nil
		default:
			return "", nil
		}
	})
}

// servingSince says when the pod of the wanted revision started, once it is ready and the only one.
func servingSince(pods []corev1.Pod, revision corev1.Toleration) (_ metav1.Time, missing string) {
	if len(pods) != 1 || !slices.ContainsFunc(pods[0].Spec.Tolerations, func(t corev1.Toleration) bool { return t.MatchToleration(&revision) }) {
		return metav1.Time{}, "OLM has not started a new pod for it, or not removed the old one"
	}
	missing = fmt.Sprintf("its pod %q is not ready", pods[0].Name)
	for _, container := range pods[0].Status.ContainerStatuses {
		if container.Ready && container.State.Running != nil {
			return container.State.Running.StartedAt, ""
		} else if waiting := container.State.Waiting; waiting != nil {
			missing += fmt.Sprintf(": %s: %s", waiting.Reason, waiting.Message)
		}
	}
	return metav1.Time{}, missing
}
