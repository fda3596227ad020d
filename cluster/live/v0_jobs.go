package live

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster/internal/withheld"
	"github.com/olmspec/olmspec/internal/object"
)

// UnpackLabel is on OLM v0's unpack Jobs, and names the ConfigMap that is to hold the bundle.
const UnpackLabel = "operatorframework.io/bundle-unpack-ref"

func finished(job *batchv1.Job) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
	})
}

// pullsInVain reports whether obj is a Job that is to unpack a bundle which the scenario says cannot be pulled.
func pullsInVain(obj object.Object) bool {
	job, ok := obj.(*batchv1.Job)
	return ok && slices.ContainsFunc(job.Spec.Template.Spec.InitContainers, func(c corev1.Container) bool { return withheld.Is(c.Image) })
}

// neverEnds is true of such a Job if the OperatorGroup has switched the timeout off.
func neverEnds(obj object.Object) bool {
	return pullsInVain(obj) && obj.(*batchv1.Job).Spec.ActiveDeadlineSeconds == nil
}

// retriesInVain is true of the further Jobs that OLM makes for such a bundle, without end, if the OperatorGroup has
// a retry interval. They are no progress.
func retriesInVain(obj object.Object) bool {
	return pullsInVain(obj) && obj.GetName() != obj.GetLabels()[UnpackLabel]
}

// awaitedJobs has the retries too, but only while some Subscription has not heard of the failure.
func (o *olmV0) awaitedJobs(ctx context.Context) ([]object.Object, error) {
	jobs := o.journal.ofKind(object.Job)
	waits := func(sub object.Object) bool { return o.unpacking(sub.(*v1alpha1.Subscription)) }
	if slices.ContainsFunc(jobs, pullsInVain) && slices.ContainsFunc(o.journal.ofKind(object.Subscription), waits) {
		return o.List(ctx, object.Job, "")
	}
	return jobs, nil
}

// expireVainPulls spares the ten minutes for which such Jobs would wait for their image. OLM replaces a Job whose
// deadline is edited. So this sets the condition that the deadline would, and the Job controller ends the Job.
//
// Upstream: kubernetes pkg/controller/job/job_controller.go, syncJob.
func (o *olmV0) expireVainPulls(ctx context.Context) error {
	jobs, err := o.awaitedJobs(ctx)
	if err != nil {
		return err
	}
	for _, obj := range jobs {
		job := obj.(*batchv1.Job)
		if !pullsInVain(job) || neverEnds(job) || job.Status.StartTime == nil || len(job.Status.Conditions) > 0 {
			continue
		}
		conditions, err := json.Marshal([]batchv1.JobCondition{{
			Type: batchv1.JobFailureTarget, Status: corev1.ConditionTrue, LastProbeTime: metav1.Now(), LastTransitionTime: metav1.Now(),
			Reason: batchv1.JobReasonDeadlineExceeded, Message: "Job was active longer than specified deadline",
		}})
		if err == nil {
			err = o.patch(ctx, object.RefTo(job), []byte(`{"metadata": {"resourceVersion": "`+job.ResourceVersion+`"}, "status": {"conditions": `+string(conditions)+`}}`), "status")
		}
		if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			return err
		}
	}
	return nil
}
