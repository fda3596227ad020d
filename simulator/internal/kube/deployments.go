package kube

import (
	appsv1 "k8s.io/api/apps/v1"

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
