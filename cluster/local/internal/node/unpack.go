package node

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"errors"
	"regexp"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"

	"github.com/olmspec/olmspec/cluster/live"
)

var errFolder = errors.New("a folder among the manifests cannot be read as a file")

// unpack does what the Job's pod would: it copies the bundle image's manifests into the ConfigMap.
func (n *Node) unpack(ctx context.Context, job *batchv1.Job) error {
	containers := job.Spec.Template.Spec.InitContainers
	puller := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == "pull" })
	if job.Labels[live.UnpackLabel] == "" || puller < 0 || job.Status.StartTime != nil {
		return nil
	}
	var condition batchv1.JobCondition
	if manifests, err := n.pull(containers[puller].Image); err != nil {
		if job.Spec.ActiveDeadlineSeconds == nil {
			return nil // Its pod would wait for the image for ever.
		}
		condition = batchv1.JobCondition{Reason: batchv1.JobReasonDeadlineExceeded, Message: "Job was active longer than specified deadline"}
	} else if err := n.fill(ctx, job.Namespace, job.Labels[live.UnpackLabel], manifests); apierrors.IsInvalid(err) || apierrors.IsRequestEntityTooLargeError(err) || errors.Is(err, errFolder) {
		// The bundle is too large for a ConfigMap, or cannot be read.
		condition = batchv1.JobCondition{Reason: batchv1.JobReasonBackoffLimitExceeded, Message: "Job has reached the specified backoff limit"}
	} else if err != nil {
		return err
	}

	job = job.DeepCopy()
	now := metav1.Now()
	job.Status = batchv1.JobStatus{StartTime: &now, CompletionTime: &now, Succeeded: 1}
	outcome := []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete}
	if condition.Reason != "" {
		job.Status = batchv1.JobStatus{StartTime: &now, Failed: 1}
		outcome = []batchv1.JobConditionType{batchv1.JobFailureTarget, batchv1.JobFailed}
	}
	for _, condition.Type = range outcome {
		condition.Status, condition.LastTransitionTime = corev1.ConditionTrue, now
		job.Status.Conditions = append(job.Status.Conditions, condition)
	}
	_, err := n.client.BatchV1().Jobs(job.Namespace).UpdateStatus(ctx, job, metav1.UpdateOptions{})
	return err
}

// fill writes the manifests as "opm alpha bundle extract --gzip" does.
func (n *Node) fill(ctx context.Context, namespace, name string, manifests map[string][]byte) error {
	notInKeys := regexp.MustCompile(`[^-._a-zA-Z0-9]`)
	data := map[string][]byte{}
	for file, content := range manifests {
		if strings.Contains(file, "/") {
			return errFolder
		}
		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		_, err := zipper.Write(content)
		if err := errors.Join(err, zipper.Close()); err != nil {
			return err
		}
		data[notInKeys.ReplaceAllString(file, "-")] = base64.StdEncoding.AppendEncode(nil, packed.Bytes())
	}
	configMaps := n.client.CoreV1().ConfigMaps(namespace)
	return retry.RetryOnConflict(retry.DefaultRetry, func() error {
		configMap, err := configMaps.Get(ctx, name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		configMap.BinaryData = data
		metav1.SetMetaDataAnnotation(&configMap.ObjectMeta, "olm.contentEncoding", "gzip+base64")
		_, err = configMaps.Update(ctx, configMap, metav1.UpdateOptions{})
		return err
	})
}
