package cluster

import (
	"fmt"
	"maps"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/types"
)

// mostReturns is how often a bundle may come back within one step while the packages beside it are still moving.
const mostReturns = 10

// History is the bundles installed so far, in order. OLM deletes old CSVs, so it is built from changes as they
// happen. The zero value is ready for use.
type History struct {
	Installs []Bundle

	latest map[types.UID]string
	// created is the bundles whose CSVs have appeared, in order. All of one plan's appear before any is installed.
	created []Bundle
	inStep  []install
}

// install is a bundle, and the CSVs that had been created when it was installed.
type install struct {
	Bundle
	created []Bundle
}

// BeginStep starts the span within which a bundle that comes back can close a loop.
func (h *History) BeginStep() { h.inStep = nil }

// Record notes the install that a change completes, if any, and returns the loop that it closes, if any.
func (h *History) Record(change Change) *LoopError {
	csv, isCSV := change.After.(*v1alpha1.ClusterServiceVersion)
	if isCSV && change.Before == nil && !csv.IsCopied() {
		h.created = append(h.created, BundleOf(csv))
	}
	bundle, installed := InstalledBy(change.After)
	if !installed || h.latest[change.After.GetUID()] == bundle.Name {
		return nil
	}
	// Failing forward makes a CSV Replacing that never worked.
	if isCSV && csv.Status.Phase != v1alpha1.CSVPhaseSucceeded {
		return nil
	}
	if h.latest == nil {
		h.latest = map[types.UID]string{}
	}
	h.latest[change.After.GetUID()] = bundle.Name
	now := install{bundle, h.created}
	loop := h.loopClosedBy(now)
	h.Installs, h.inStep = append(h.Installs, bundle), append(h.inStep, now)
	return loop
}

// loopClosedBy wants the other packages to be back where they were too, since a requirement of theirs can end a circle.
func (h *History) loopClosedBy(now install) *LoopError {
	var cycle []Bundle
	returns, repeats := 0, false
	for _, earlier := range h.inStep {
		switch {
		case earlier.Place != now.Place || earlier.Package != now.Package:
		case earlier.Name == now.Name:
			cycle = []Bundle{earlier.Bundle}
			returns, repeats = returns+1, repeats || maps.Equal(earlier.neighbours(), now.neighbours())
		case cycle != nil:
			cycle = append(cycle, earlier.Bundle)
		}
	}
	if !repeats && returns < mostReturns {
		return nil
	}
	return &LoopError{Bundles: cycle}
}

// neighbours has the newest bundle of each other package in the namespace.
func (i install) neighbours() map[string]Bundle {
	newest := map[string]Bundle{}
	for _, other := range i.created {
		if other.Place == i.Place && other.Package != i.Package {
			newest[other.Package] = other
		}
	}
	return newest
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
