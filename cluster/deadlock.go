package cluster

import (
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/types"
)

// DeadlockedLoop finds, in the changes of one step, an upgrade loop that OLM v0 does not get round. When two CSVs
// name each other in spec.replaces, both stay Replacing for good, so neither is installed a second time.
func DeadlockedLoop(changes []Change) *LoopError {
	installed := map[types.NamespacedName]*v1alpha1.ClusterServiceVersion{}
	for _, change := range changes {
		csv, ok := change.After.(*v1alpha1.ClusterServiceVersion)
		if !ok || csv.IsCopied() || csv.Status.Phase != v1alpha1.CSVPhaseSucceeded {
			continue
		}
		earlier := installed[types.NamespacedName{Namespace: csv.Namespace, Name: csv.Spec.Replaces}]
		if earlier != nil && earlier.Spec.Replaces == csv.Name {
			return &LoopError{Bundles: []Bundle{BundleOf(earlier), BundleOf(csv)}}
		}
		installed[types.NamespacedName{Namespace: csv.Namespace, Name: csv.Name}] = csv
	}
	return nil
}
