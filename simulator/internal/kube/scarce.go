package kube

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// Kubernetes' default range of node ports.
const firstNodePort, lastNodePort = 30000, 32767

// allocateNodePorts refuses a port that cannot be had. A new Service cannot have those of its namesake either.
//
// Upstream: pkg/registry/core/service/storage/alloc.go, initNodePorts.
func (s *Server) allocateNodePorts(service *corev1.Service, old object.Object) error {
	if service.Spec.Type != corev1.ServiceTypeNodePort && service.Spec.Type != corev1.ServiceTypeLoadBalancer {
		return nil
	}
	for i, port := range service.Spec.Ports {
		holds := func(other *corev1.Service) bool {
			return object.Object(other) != old && slices.ContainsFunc(other.Spec.Ports, func(held corev1.ServicePort) bool { return held.NodePort == port.NodePort })
		}
		var why string
		switch {
		case port.NodePort == 0:
		case port.NodePort < firstNodePort || port.NodePort > lastNodePort:
			why = fmt.Sprintf("provided port is not in the valid range. The range of valid ports is %d-%d", firstNodePort, lastNodePort)
		case slices.ContainsFunc(store.List[*corev1.Service](s.store, ""), holds):
			why = "provided port is already allocated"
		}
		if why != "" {
			fault := field.Invalid(field.NewPath("spec", "ports").Index(i).Child("nodePort"), port.NodePort, why)
			return apierrors.NewInvalid(object.Service.GroupKind(), service.Name, field.ErrorList{fault})
		}
	}
	return nil
}

// keepOneDefaultPriority refuses a second default PriorityClass. It lets any other object pass.
//
// Upstream: plugin/pkg/admission/priority/admission.go, validatePriorityClass.
func (s *Server) keepOneDefaultPriority(class Fields, old object.Object) error {
	kind := object.KindOf(class)
	isDefault := func(class object.Object) bool { return class.(Fields).Object["globalDefault"] == true }
	if kind != object.PriorityClass || !isDefault(class) {
		return nil
	}
	for _, other := range s.store.List(kind, "") {
		if other != old && isDefault(other) {
			cause := fmt.Errorf("PriorityClass %s is already marked as default. Only one default can exist", other.GetName())
			return apierrors.NewForbidden(kind.Resource().GroupResource(), class.GetName(), cause)
		}
	}
	return nil
}
