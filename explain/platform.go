package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/gate"
)

// withHints adds where to find what the cluster lacks, if that is why an install failed.
func (s State) withHints(e Explanation) Explanation {
	hints := s.Platform.Advice(e.Message)
	if strings.Contains(e.Message, "bundle does not support AllNamespaces install mode") {
		hints = append(hints, fmt.Sprintf("OLM v1 installs an operator for one namespace only with its feature gate %s.", gate.SingleOwnNamespace))
	}
	failed := func(bundle string) bool {
		return slices.ContainsFunc(e.Causes, func(c Cause) bool { return c.Kind == InstallFailed && c.Bundle.Name == bundle })
	}
	for _, plan := range objectsOf[*v1alpha1.InstallPlan](s, e.Namespace) {
		if slices.ContainsFunc(plan.Spec.ClusterServiceVersionNames, failed) {
			hints = append(hints, s.Platform.Advice(cluster.PlanMessage(plan))...)
		}
	}
	for _, csv := range objectsOf[*v1alpha1.ClusterServiceVersion](s, e.Namespace) {
		for _, requirement := range csv.Status.RequirementStatus {
			if failed(csv.Name) && isLacking(requirement) {
				hints = append(hints, s.hintsFor(csv, requirement)...)
			}
		}
	}
	for _, hint := range hints {
		if !slices.Contains(e.Hints, hint) {
			e.Hints = append(e.Hints, hint)
		}
	}
	return e
}

func (s State) hintsFor(csv *v1alpha1.ClusterServiceVersion, lack v1alpha1.RequirementStatus) []string {
	var wanted []schema.GroupVersionKind
	for _, api := range csv.Spec.NativeAPIs {
		if api.Group == lack.Group && api.Version == lack.Version && api.Kind == lack.Kind {
			wanted = append(wanted, schema.GroupVersionKind(api))
		}
	}
	for _, crd := range csv.Spec.CustomResourceDefinitions.Required {
		if _, group, _ := strings.Cut(crd.Name, "."); crd.Name == lack.Name {
			wanted = append(wanted, schema.GroupVersionKind{Group: group, Version: crd.Version, Kind: crd.Kind})
		}
	}
	hints := s.Platform.Advice(lack.Message)
	for _, gvk := range wanted {
		if hint := s.Platform.WhereServed(gvk); hint != "" {
			hints = append(hints, hint)
		}
	}
	return hints
}
