package pods

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
)

// saveLogs writes what OLM has logged since a time into dir, in a file a pod.
func (o *Installation) saveLogs(ctx context.Context, dir string, since time.Time) error {
	var errs []error
	for _, w := range o.workloads {
		selector := metav1.FormatLabelSelector(w.deployment.Spec.Selector)
		list, err := o.client.CoreV1().Pods(w.deployment.Namespace).List(ctx, metav1.ListOptions{LabelSelector: selector})
		if err != nil {
			return err
		}
		for _, pod := range list.Items {
			// A span, because the cluster's clock may differ from ours.
			options := &corev1.PodLogOptions{Container: w.container.Name, SinceSeconds: new(int64(time.Since(since).Seconds()) + 1)}
			errs = append(errs, save(ctx, o.client.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, options), filepath.Join(dir, pod.Name+".log")))
		}
	}
	return errors.Join(errs...)
}

func save(ctx context.Context, request *rest.Request, path string) error {
	log, err := request.Stream(ctx)
	if err != nil {
		return fmt.Errorf("fetching %s: %w", filepath.Base(path), err)
	}
	defer log.Close()
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, log)
	return errors.Join(err, file.Close())
}
