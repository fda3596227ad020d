package live

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// laps is how often an object must come back to a state, within one step, to be going round in circles.
const laps = 3

// journal is what the watches have shown. It tells progress from churn: OLM rewrites some objects for ever, with
// new times or through the same few states, and such a cluster is settled all the same.
type journal struct {
	entries map[types.UID]*entry
	changes []cluster.Change
	history cluster.History

	// progress and churn count the changes of each sort.
	progress, churn int
	// latest is the object that last made progress.
	latest object.Ref
	// retried holds the CSVs that the last step left failing over and over, each as it was when it failed.
	retried map[types.UID]object.Object
}

type entry struct {
	obj   object.Object
	state string
	// visits counts the arrivals in each state during this step.
	visits map[string]int
	// failed is the CSV at its last failure, and failedAt the journal's progress and churn at that time.
	failed      object.Object
	failedState string
	failedAt    int
}

func newJournal() journal { return journal{entries: map[types.UID]*entry{}} }

func (j *journal) beginStep() {
	j.history.BeginStep()
	for _, e := range j.entries {
		e.visits = map[string]int{e.state: 1}
	}
}

// endStep returns the step's changes. A CSV reads as Failed if it has failed again since the given count of changes.
func (j *journal) endStep(since int) []cluster.Change {
	j.retried = map[types.UID]object.Object{}
	for uid, e := range j.entries {
		if e.retrying() && e.failedAt > since {
			j.retried[uid] = e.failed
		}
	}
	changes := j.changes
	j.changes = nil
	return changes
}

func (j *journal) count() int { return j.progress + j.churn }

// enter records an event, and returns the upgrade loop that it closes, if any.
func (j *journal) enter(obj object.Object, state string, deleted bool) *cluster.LoopError {
	e := j.entries[obj.GetUID()]
	if e == nil {
		e = &entry{visits: map[string]int{}}
		j.entries[obj.GetUID()] = e
	}
	change := cluster.Change{Before: e.obj, After: obj}
	arrived := state != e.state
	e.obj, e.state = obj, state
	if arrived {
		e.visits[state]++
	}
	if deleted {
		delete(j.entries, obj.GetUID())
		change = cluster.Change{Before: obj}
	}

	if !deleted && (!arrived || e.visits[state] > laps) {
		j.churn++
	} else {
		j.progress++
		j.latest = object.RefTo(obj)
	}
	if isFailure(change.Before, obj) {
		e.failed, e.failedState, e.failedAt = obj, state, j.count()
	}
	if !deleted && !arrived {
		return nil
	}
	j.changes = append(j.changes, change)
	return j.history.Record(change)
}

// isFailure reports whether an object is a CSV that has failed, or that OLM has sent back from Installing. With a
// webhook that names no Deployment, that happens over and over and the CSV never fails.
func isFailure(before, after object.Object) bool {
	csv, ok := after.(*v1alpha1.ClusterServiceVersion)
	was, _ := before.(*v1alpha1.ClusterServiceVersion)
	return ok && (csv.Status.Phase == v1alpha1.CSVPhaseFailed ||
		csv.Status.Phase == v1alpha1.CSVPhasePending && was != nil && was.Status.Phase == v1alpha1.CSVPhaseInstalling)
}

// retrying reports whether the object is a CSV that keeps coming back to the same failure.
func (e *entry) retrying() bool {
	return e.failed != nil && e.visits[e.failedState] >= laps && e.visits[e.state] >= laps-1
}

// last returns an object as it was last seen, or nil.
func (j *journal) last(uid types.UID) object.Object {
	if e := j.entries[uid]; e != nil {
		return e.obj
	}
	return nil
}

// knows reports whether the object is in the given state, or keeps passing through it.
func (j *journal) knows(uid types.UID, state string) bool {
	e := j.entries[uid]
	return e != nil && (e.state == state || e.visits[state] >= laps)
}

func (j *journal) ofKind(kind object.Kind) []object.Object {
	var objects []object.Object
	for _, e := range j.entries {
		if object.KindOf(e.obj) == kind {
			objects = append(objects, e.obj)
		}
	}
	slices.SortFunc(objects, func(a, b object.Object) int { return byName(a, b) })
	return objects
}

// stateOf sums an object up, leaving out what changes without meaning anything.
func stateOf(obj *unstructured.Unstructured) string {
	status, _, _ := unstructured.NestedMap(obj.Object, "status")
	if object.KindOf(obj) == object.ClusterServiceVersion {
		delete(status, "conditions") // a log of past phases
		delete(status, "requirementStatus")
	}
	dropNoise(status)
	text, _ := json.Marshal(status) // it came from JSON
	return fmt.Sprintf("%d %t %s", obj.GetGeneration(), obj.GetDeletionTimestamp() != nil, text)
}

// varying is the parts of a message that differ at each retry of one failure: the generated name of a refused
// webhook configuration, and the findings of the CRD upgrade check, which come in any order and may be cut short.
var varying = regexp.MustCompile(`WebhookConfiguration\.admissionregistration\.k8s\.io "[^"]*"|(?s:validating upgrade for CRD .*)`)

// dropNoise removes times, and the varying parts of messages.
func dropNoise(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			if message, isText := field.(string); isText && key == "message" {
				value[key] = varying.ReplaceAllString(message, "...")
			} else if strings.HasSuffix(key, "Time") || slices.Contains([]string{"lastUpdated", "lastConnect", "lastUnpacked", "certsLastUpdated", "certsRotateAt", "resourceVersion"}, key) {
				delete(value, key)
			} else {
				dropNoise(field)
			}
		}
	case []any:
		for _, item := range value {
			dropNoise(item)
		}
	}
}
