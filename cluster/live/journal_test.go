package live

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/internal/object"
)

func note(t *testing.T, j *journal, obj object.Object) {
	t.Helper()
	fields, err := object.Unstructured(obj)
	if err != nil {
		t.Fatal(err)
	}
	if loop := j.enter(obj, stateOf(fields), false); loop != nil {
		t.Fatal(loop)
	}
}

// passThrough takes one CSV through the phases, with new times at each write.
func passThrough(t *testing.T, j *journal, phases string) {
	t.Helper()
	for phase := range strings.FieldsSeq(phases) {
		csv := &v1alpha1.ClusterServiceVersion{ObjectMeta: metav1.ObjectMeta{Name: "kiln.v1.0.0", UID: "csv"}}
		csv.SetPhase(v1alpha1.ClusterServiceVersionPhase(phase), "Because", "", new(metav1.Unix(int64(j.count()), 0)))
		note(t, j, csv)
	}
}

func TestNewTimesAloneAreNoProgress(t *testing.T) {
	j := newJournal()
	passThrough(t, &j, "Pending Pending Pending")
	if changes := j.endStep(0); j.progress != 1 || len(changes) != 1 {
		t.Errorf("progress %d and %d changes, want 1 of each", j.progress, len(changes))
	}
}

func TestGoingInCirclesStopsBeingProgress(t *testing.T) {
	j := newJournal()
	passThrough(t, &j, strings.Repeat("Pending Failed ", laps))
	progress := j.progress
	passThrough(t, &j, "Pending Failed Pending")
	if j.progress != progress {
		t.Error("a further lap counted as progress")
	}
	passThrough(t, &j, "InstallReady")
	if j.progress == progress {
		t.Error("leaving the circle did not count as progress")
	}
}

func TestOnlyACSVThatKeepsFailingReadsAsFailed(t *testing.T) {
	circles := strings.Repeat("Pending Failed ", laps)
	for _, test := range []struct {
		name, beforeNudge, afterNudge string
		want                          bool
	}{
		{"fails again", circles, "Pending Failed Pending", true},
		{"failed once", "Pending", "Failed Pending", false},
		{"has stopped failing", circles, "Pending", false},
		{"recovers", circles, "Pending Failed Pending InstallReady Succeeded", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			j := newJournal()
			passThrough(t, &j, test.beforeNudge)
			nudged := j.count()
			passThrough(t, &j, test.afterNudge)
			j.endStep(nudged)
			if got := j.retried["csv"] != nil; got != test.want {
				t.Errorf("reads as Failed: %t, want %t", got, test.want)
			}
		})
	}
}

func TestQuietDoesNotPassWhileOLMIsBusy(t *testing.T) {
	wanted := quiet{idle: 10 * tick, still: 40 * tick}
	for _, test := range []struct {
		name  string
		pulse func(ticks int64) Pulse
		want  time.Duration
	}{
		{"idle", func(int64) Pulse { return Pulse{} }, 10 * tick},
		{"short of CPU", func(n int64) Pulse { return Pulse{Working: n <= 100} }, 110 * tick},
		{"throttled", func(n int64) Pulse { return Pulse{Requests: min(n, 100) / 4} }, 110 * tick},
		{"no pulse", nil, 40 * tick},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := &Cluster{journal: newJournal()}
			var ticks int64
			if test.pulse != nil {
				c.config.Pulse = func() (Pulse, error) { return test.pulse(ticks), nil }
			}
			m := newMeter(c)
			for !m.reached(wanted) {
				ticks++
				if err := m.sample(); err != nil {
					t.Fatal(err)
				}
			}
			if m.still != test.want {
				t.Errorf("quiet after %s, want %s", m.still, test.want)
			}
		})
	}
}

func TestATimeoutSaysWhatWasMoving(t *testing.T) {
	c := &Cluster{journal: newJournal()}
	c.olm = &olmV0{Cluster: c}
	for name, status := range map[string]v1alpha1.InstallPlanStatus{
		"done":    {Phase: v1alpha1.InstallPlanPhaseComplete},
		"waiting": {Phase: v1alpha1.InstallPlanPhaseRequiresApproval},
		"stuck":   {Phase: v1alpha1.InstallPlanPhaseInstalling, Message: "retrying execution", Plan: []*v1alpha1.Step{{}}},
	} {
		note(t, &c.journal, &v1alpha1.InstallPlan{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name)}, Status: status})
	}
	passThrough(t, &c.journal, "InstallReady")

	const want = `too long:
  ClusterServiceVersion "kiln.v1.0.0" is in phase "InstallReady"
  InstallPlan "stuck" is in phase "Installing". retrying execution`
	if got := c.unsettled("too long").Error(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestOneFailureInNewWordsIsNoProgress(t *testing.T) {
	for format, want := range map[string]int{
		`validating upgrade for CRD "a": finding %d comes first`:                           1,
		`ValidatingWebhookConfiguration.admissionregistration.k8s.io "hook-%d" is invalid`: 1,
		`error for resolved bundle "a.v%d": validating upgrade for CRD "a": a finding`:     5,
	} {
		j := newJournal()
		for i := range 5 {
			extension := &ocv1.ClusterExtension{ObjectMeta: metav1.ObjectMeta{Name: "kiln", UID: "extension"}}
			extension.Status.Conditions = []metav1.Condition{{Type: ocv1.TypeProgressing, Message: fmt.Sprintf(format, i)}}
			note(t, &j, extension)
		}
		if j.progress != want {
			t.Errorf("%s: progress %d, want %d", format, j.progress, want)
		}
	}
}
