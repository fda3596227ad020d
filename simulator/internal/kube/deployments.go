package kube

import (
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/catalog/rollout"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// RollOut gives each new or changed Deployment the status that it ends up with.
func (s *Server) RollOut() {
	for _, deployment := range store.List[*appsv1.Deployment](s.store, "") {
		if deployment.Status.ObservedGeneration != deployment.Generation {
			rolledOut := object.ShallowCopy(deployment)
			rolledOut.Status = rollout.FinalStatus(deployment)
			s.store.Put(rolledOut)
		}
	}
}

// admitDeployment checks the selector, which is what upgrades of operators commonly trip over.
//
// Upstream: pkg/apis/apps/validation/validation.go, ValidateDeploymentUpdate.
func (s *Server) admitDeployment(deployment *appsv1.Deployment) field.ErrorList {
	at := field.NewPath("spec", "selector")
	if deployment.Spec.Selector == nil {
		return field.ErrorList{field.Required(at, "")}
	}
	var faults field.ErrorList
	podLabels := deployment.Spec.Template.Labels
	for key, value := range deployment.Spec.Selector.MatchLabels {
		if found, ok := podLabels[key]; !ok || found != value {
			faults = field.ErrorList{field.Invalid(field.NewPath("spec", "template", "metadata", "labels"), podLabels, "`selector` does not match template `labels`")}
		}
	}
	old := store.Get[*appsv1.Deployment](s.store, deployment.Namespace, deployment.Name)
	if old != nil && !equality.Semantic.DeepEqual(old.Spec.Selector, deployment.Spec.Selector) {
		faults = append(faults, field.Invalid(at, deployment.Spec.Selector, "field is immutable"))
	}
	return faults
}
