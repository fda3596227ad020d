package pods

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// logs returns what a workload's running pods have logged lately, by the pods' names. It takes a span and not a
// time, because the cluster's clock may differ from ours.
func (o *Installation) logs(ctx context.Context, w workload, span time.Duration) (map[string][]byte, error) {
	client := o.client.CoreV1().Pods(w.deployment.Namespace)
	list, err := client.List(ctx, metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(w.deployment.Spec.Selector), FieldSelector: "status.phase=Running"})
	if err != nil {
		return nil, err
	} else if len(list.Items) == 0 {
		return nil, fmt.Errorf("OLM's Deployment %s has no running pod", w.deployment.Name)
	}
	logs := map[string][]byte{}
	for _, pod := range list.Items {
		options := &corev1.PodLogOptions{Container: w.container.Name, SinceSeconds: new(int64(span.Seconds()))}
		if logs[pod.Name], err = client.GetLogs(pod.Name, options).Do(ctx).Raw(); err != nil {
			return nil, fmt.Errorf("reading the log of %s: %w", pod.Name, err)
		}
	}
	return logs, nil
}

// silentFor reports whether the resolver has logged nothing for a while.
func (o *Installation) silentFor(ctx context.Context, span time.Duration) (bool, error) {
	logs, err := o.logs(ctx, o.workloads[0], span)
	for _, log := range logs {
		if len(log) > 0 {
			return false, nil
		}
	}
	return err == nil, err
}

// SaveLogs writes what OLM has logged during the scenario into dir, in a file a pod.
func (h *host) SaveLogs(ctx context.Context, dir string) error {
	var errs []error
	for _, w := range h.olm.workloads {
		logs, err := h.olm.logs(ctx, w, time.Since(h.began)+time.Second)
		errs = append(errs, err)
		for pod, log := range logs {
			errs = append(errs, os.WriteFile(filepath.Join(dir, pod+".log"), log, 0o644))
		}
	}
	return errors.Join(errs...)
}
