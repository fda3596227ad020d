package olmv0

import (
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/internal/problem"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

func replacing(message string) state {
	return state{v1alpha1.CSVPhaseReplacing, v1alpha1.CSVReasonBeingReplaced, message}
}

// fromReplacing deletes the oldest CSV of a chain once its successor has succeeded. When failing forward, it is
// the last CSV of the chain that has to succeed.
//
// Upstream: pkg/controller/operators/olm/operator.go, transitionCSVState.
func (t *tenant) fromReplacing(csv *serviceVersion) *serviceVersion {
	later := t.successorsOf(csv)
	if len(later) == 0 || store.Get[*serviceVersion](t.Store, csv.Namespace, csv.Spec.Replaces) != nil {
		return csv
	}
	heir := later[0]
	if problem.FailsForward(t.groups[0]) {
		heir = later[len(later)-1]
	}
	if t.activeCSV(csv.Namespace, heir).Status.Phase != v1alpha1.CSVPhaseSucceeded {
		return csv
	}
	return moved(csv, state{v1alpha1.CSVPhaseDeleting, v1alpha1.CSVReasonReplaced,
		"has been replaced by a newer ClusterServiceVersion that has successfully installed."})
}

// isStuck reports whether a predecessor will never become Replacing, which its successor waits for.
func (t *tenant) isStuck(previous *serviceVersion) bool {
	phase := previous.Status.Phase
	return previous.IsCopied() || phase == v1alpha1.CSVPhasePending || phase == v1alpha1.CSVPhaseFailed && !problem.FailsForward(t.groups[0])
}

// checkedTooEarly decides a race: a plan grants a CSV's permissions after it has created the CSV, and upstream may
// look in between. A CSV that then waits for its predecessor keeps the reason that it had.
func (t *tenant) checkedTooEarly(csv *serviceVersion) bool {
	strategy := &csv.Spec.InstallStrategy.StrategySpec
	if _, planned := t.madeUp[csv.UID]; !planned || len(strategy.Permissions)+len(strategy.ClusterPermissions) == 0 {
		return false
	}
	question := "OLM first checks the permissions of " + csv.Name + " in " + csv.Namespace
	return t.Chooser.ChooseOnce(question, []string{"after its plan has granted them", "before its plan has granted them"}) == 1
}

// successor returns the CSV that replaces csv, in whatever phase, or nil.
//
// Upstream: pkg/lib/csv/replace_finder.go, IsBeingReplaced.
func (t *tenant) successor(csv *serviceVersion) *serviceVersion {
	if name, replaced := t.successors[csv.Name]; replaced {
		return t.activeCSV(csv.Namespace, name)
	}
	return nil
}

func (t *tenant) successorsOf(csv *serviceVersion) []string { return chain(csv, t.successor) }

func (o *OLM) predecessors(csv *serviceVersion) []string {
	return chain(csv, func(csv *serviceVersion) *serviceVersion { return o.activeCSV(csv.Namespace, csv.Spec.Replaces) })
}

func (t *tenant) relatives(csv *serviceVersion) []string {
	return slices.Concat(t.predecessors(csv), t.successorsOf(csv))
}

// chain names the CSVs that follow from csv, nearest first, up to the end or a cycle.
func chain(csv *serviceVersion, next func(*serviceVersion) *serviceVersion) []string {
	var names []string
	for link := next(csv); link != nil && !slices.Contains(names, link.Name); link = next(link) {
		names = append(names, link.Name)
	}
	return names
}

// hasRivalOwner reports whether a CSV outside csv's chain of replacement, in any phase, owns one of its CRDs.
//
// Upstream: pkg/controller/operators/olm/operator.go, crdOwnerConflicts.
func (t *tenant) hasRivalOwner(csv *serviceVersion) bool {
	related := t.relatives(csv)
	for _, crd := range csv.Spec.CustomResourceDefinitions.Owned {
		for _, other := range t.csvs {
			if other.Name != csv.Name && other.OwnsCRD(crd.Name) && !slices.Contains(related, other.Name) && t.activeCSV(csv.Namespace, other.Name) != nil {
				return true
			}
		}
	}
	return false
}
