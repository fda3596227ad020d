// Package release installs OLM from the manifests of one of its releases, adapted to a throw-away cluster.
package release

import (
	"context"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/olmspec/olmspec/cluster/internal/poll"
)

const (
	applyLimit = time.Minute
	// rolloutLimit allows for pulling images over a slow line.
	rolloutLimit = 10 * time.Minute
	pollInterval = 500 * time.Millisecond
)

// Apply creates the objects, in order.
func Apply(ctx context.Context, c client.Client, objects []*unstructured.Unstructured) error {
	for _, obj := range objects {
		err := poll.Until(ctx, "it", pollInterval, applyLimit, func(ctx context.Context) (string, error) {
			err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(obj.DeepCopy()), client.FieldOwner("olmspec"), client.ForceOwnership)
			if meta.IsNoMatchError(err) || apierrors.IsNotFound(err) {
				return err.Error(), nil // its CRD may not be served yet
			}
			return "", err
		})
		if err != nil {
			return fmt.Errorf("applying %s %q: %w", obj.GetKind(), obj.GetName(), err)
		}
	}
	return nil
}

// AwaitDeployments waits until every Deployment on the cluster is available, the cluster's DNS among them.
func AwaitDeployments(ctx context.Context, c client.Client) error {
	return poll.Until(ctx, "the Deployments", pollInterval, rolloutLimit, func(ctx context.Context) (string, error) {
		deployments := &appsv1.DeploymentList{}
		if err := c.List(ctx, deployments); err != nil {
			return "", err
		}
		for _, deployment := range deployments.Items {
			if deployment.Status.AvailableReplicas < min(1, *deployment.Spec.Replicas) {
				return whyUnavailable(ctx, c, &deployment)
			}
		}
		return "", nil
	})
}

// whyUnavailable returns an error if waiting is of no use.
func whyUnavailable(ctx context.Context, c client.Client, deployment *appsv1.Deployment) (string, error) {
	pods := &corev1.PodList{}
	if err := c.List(ctx, pods, client.InNamespace(deployment.Namespace), client.MatchingLabels(deployment.Spec.Selector.MatchLabels)); err != nil {
		return "", err
	}
	why := fmt.Sprintf("Deployment %s/%s is not available", deployment.Namespace, deployment.Name)
	for _, pod := range pods.Items {
		for _, container := range pod.Status.ContainerStatuses {
			if last := container.LastTerminationState.Terminated; last != nil && container.RestartCount >= 4 {
				return "", fmt.Errorf("%s: it keeps exiting with status %d: %s", why, last.ExitCode, last.Message)
			}
			if waiting := container.State.Waiting; waiting != nil {
				why += fmt.Sprintf(": %s %s", waiting.Reason, waiting.Message)
				if waiting.Reason == "InvalidImageName" || (waiting.Reason == "ImagePullBackOff" && time.Since(pod.CreationTimestamp.Time) > time.Minute) {
					return "", fmt.Errorf("%s (image %s)", why, container.Image)
				}
			}
		}
	}
	return why, nil
}
