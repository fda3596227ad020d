package pods

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/olmspec/olmspec/cluster/internal/poll"
	"github.com/olmspec/olmspec/internal/gate"
)

const restartLimit = 5 * time.Minute

// Gates lists those that operator-controller's arguments switch on.
func (o *Installation) Gates() gate.Set {
	on := map[string]bool{}
	for _, arg := range o.workloads[0].container.Args {
		for setting := range strings.SplitSeq(strings.TrimPrefix(arg, "--feature-gates="), ",") {
			name, value, _ := strings.Cut(setting, "=")
			on[name] = value == "true"
		}
	}
	return slices.DeleteFunc(gate.All(), func(g gate.Gate) bool { return !on[string(g)] })
}

// SwitchGates restarts operator-controller with just these gates on. It is for a cluster that the back end has made.
func (o *Installation) SwitchGates(ctx context.Context, gates gate.Set) error {
	controller := &o.workloads[0]
	args := slices.DeleteFunc(slices.Clone(controller.container.Args), func(arg string) bool { return slices.Contains(gate.All().Flags(), arg) })
	args = append(args, gates.Flags()...)
	deployments := o.client.AppsV1().Deployments(controller.deployment.Namespace)
	err := retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		deployment, err := deployments.Get(ctx, controller.deployment.Name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		for i, container := range deployment.Spec.Template.Spec.Containers {
			if container.Name == controller.container.Name {
				deployment.Spec.Template.Spec.Containers[i].Args = args
			}
		}
		_, err = deployments.Update(ctx, deployment, metav1.UpdateOptions{})
		return err
	})
	if err == nil {
		controller.container.Args = args
		err = poll.Until(ctx, "its pod", time.Second/2, restartLimit, func(ctx context.Context) (string, error) {
			return o.restartLacks(ctx, *controller)
		})
	}
	if err != nil {
		return fmt.Errorf("restarting operator-controller with the gates %v: %w", gates, err)
	}
	return nil
}

// restartLacks also waits for the old pod to go, since nothing but that keeps it from reconciling.
func (o *Installation) restartLacks(ctx context.Context, w workload) (string, error) {
	deployment, err := o.client.AppsV1().Deployments(w.deployment.Namespace).Get(ctx, w.deployment.Name, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	pods, err := o.client.CoreV1().Pods(deployment.Namespace).List(ctx, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(deployment.Spec.Selector)})
	if err != nil {
		return "", err
	}
	status := deployment.Status
	switch {
	case status.ObservedGeneration != deployment.Generation || status.UpdatedReplicas == 0 || status.AvailableReplicas == 0:
		return "the new one is not available", nil
	case len(pods.Items) > int(status.UpdatedReplicas):
		return "the old one is still there", nil
	default:
		return "", nil
	}
}
