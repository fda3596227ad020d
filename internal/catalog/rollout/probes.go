package rollout

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// UnknownPort returns the name of the port that a probe asks for, if its container has no such port. That probe never passes.
//
// Upstream: kubernetes pkg/probe/util.go, ResolveContainerPort.
func UnknownPort(probe *corev1.Probe, container *corev1.Container) string {
	var port intstr.IntOrString
	if probe != nil && probe.HTTPGet != nil {
		port = probe.HTTPGet.Port
	} else if probe != nil && probe.TCPSocket != nil {
		port = probe.TCPSocket.Port
	}
	if slices.ContainsFunc(container.Ports, func(own corev1.ContainerPort) bool { return own.Name == port.StrVal }) {
		return ""
	}
	return port.StrVal
}
