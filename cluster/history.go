package cluster

import (
	"fmt"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/types"
)

// History is the bundles installed so far, in order. OLM deletes old CSVs, so it is built from changes as they
// happen. The zero value is ready for use.
type History struct {
	Installs []Bundle

	latest    map[types.UID]string
	stepStart int
}

// BeginStep starts the span within which a second install of a bundle is a loop.
func (h *History) BeginStep() { h.stepStart = len(h.Installs) }

// Record notes the install that a change completes, if any, and returns the loop that it closes, if any.
func (h *History) Record(change Change) *LoopError {
	bundle, installed := InstalledBy(change.After)
	if !installed || h.latest[change.After.GetUID()] == bundle.Name {
		return nil
	}
	// Failing forward makes a CSV Replacing that never worked.
	if csv, ok := change.After.(*v1alpha1.ClusterServiceVersion); ok && csv.Status.Phase != v1alpha1.CSVPhaseSucceeded {
		return nil
	}
	if h.latest == nil {
		h.latest = map[types.UID]string{}
	}
	h.latest[change.After.GetUID()] = bundle.Name
	loop := h.loopClosedBy(bundle)
	h.Installs = append(h.Installs, bundle)
	return loop
}

func (h *History) loopClosedBy(bundle Bundle) *LoopError {
	var cycle []Bundle
	for _, earlier := range h.Installs[h.stepStart:] {
		if earlier.Place == bundle.Place && earlier.Package == bundle.Package && (cycle != nil || earlier.Name == bundle.Name) {
			cycle = append(cycle, earlier)
		}
	}
	if cycle == nil {
		return nil
	}
	return &LoopError{Bundles: cycle}
}

// LoopError says that upgrades never end.
type LoopError struct {
	// Bundles are of one package. Each upgrades to the next, and the last to the first.
	Bundles []Bundle
}

func (e *LoopError) Error() string {
	var way strings.Builder
	for _, bundle := range e.Bundles {
		way.WriteString(bundle.Version + " -> ")
	}
	return fmt.Sprintf("upgrade loop: %q goes %s%s and on for ever", e.Bundles[0].Package, &way, e.Bundles[0].Version)
}
