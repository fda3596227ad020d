package live

import (
	"slices"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/internal/object"
)

// Between two upgrades a Subscription can keep both BundleUnpacking and ResolutionFailed from the first. A pass
// that starts on the second then changes nothing but a Job.
func TestAnUnpackJobKeepsTheClusterFromSettling(t *testing.T) {
	c := &Cluster{journal: newJournal()}
	c.olm = &olmV0{Cluster: c}
	if !slices.Contains(c.watchedKinds(), object.Job) {
		t.Fatal("Jobs are not watched")
	}
	job := batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: "unpack", UID: "job", Labels: map[string]string{UnpackLabel: "unpack"}}}
	note(t, &c.journal, &job)
	if awaited := c.awaited(); len(awaited) != 1 {
		t.Errorf("awaiting %q, want the Job", awaited)
	}
	done := job
	done.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}}
	note(t, &c.journal, &done)
	if awaited := c.awaited(); len(awaited) != 0 || c.journal.progress != 2 {
		t.Errorf("awaiting %q after %d signs of progress, want nothing after 2", awaited, c.journal.progress)
	}
}
