package kube

import (
	"cmp"
	"fmt"
	"slices"

	"go.podman.io/image/v5/docker/reference"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/rollout"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// DoubtPods warns of each Deployment written since the last call whose pods a real cluster might not start. It is
// for a cluster at rest, since what a pod needs may be written after its Deployment.
func (s *Server) DoubtPods() {
	for _, ref := range s.unstarted {
		deployment := store.Get[*appsv1.Deployment](s.store, ref.Namespace, ref.Name)
		if deployment == nil || deployment.Spec.Replicas != nil && *deployment.Spec.Replicas == 0 {
			continue
		}
		pod := &deployment.Spec.Template.Spec
		if why := cmp.Or(s.lacking(pod, ref.Namespace), s.policing(pod, ref.Namespace), s.holdingBack(deployment), faultOfContainers(pod)); why != "" {
			s.Warn(fmt.Sprintf("%s counts as available, but its pods may not start: %s", ref, why))
		}
	}
	s.unstarted = nil
}

// holdingBack says what could keep a Deployment's pods from being created or placed at all. An operator's webhook on
// pods is asked about the operator's own, perhaps when there is none to answer.
func (s *Server) holdingBack(deployment *appsv1.Deployment) string {
	if deployment.Spec.Paused {
		return "it is paused"
	}
	if scheduler := deployment.Spec.Template.Spec.SchedulerName; scheduler != "" && scheduler != corev1.DefaultSchedulerName {
		return fmt.Sprintf("they wait for the scheduler %q", scheduler)
	}
	for _, webhook := range webhooksAsked(s.webhookConfigurations(), admissionv1.Create, corev1.Resource("pods"), deployment.Spec.Template.Labels) {
		if webhook["failurePolicy"] != string(admissionv1.Ignore) {
			return fmt.Sprintf("webhook %q has to admit them, and is not called", webhook["name"])
		}
	}
	return ""
}

// faultOfContainers says what the API server lets through, and the kubelet cannot carry out.
//
// Upstream: pkg/kubelet/kuberuntime/security_context_others.go, verifyRunAsNonRoot.
func faultOfContainers(pod *corev1.PodSpec) string {
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		if context := contextOf(&container, pod); ptr.Deref(context.RunAsNonRoot, false) && ptr.Deref(context.RunAsUser, 1) == 0 {
			return fmt.Sprintf("container %q has both runAsNonRoot and the user 0", container.Name)
		}
		if port := cmp.Or(rollout.UnknownPort(container.StartupProbe, &container), rollout.UnknownPort(container.ReadinessProbe, &container)); port != "" {
			return fmt.Sprintf("container %q is probed on port %q, which it does not have", container.Name, port)
		}
		if container.Image == catalogs.OperatorImage {
			continue // It is sound, and parsing is slow.
		}
		if _, err := reference.ParseNormalizedNamed(container.Image); err != nil {
			return fmt.Sprintf("container %q has the image %q: %v", container.Name, container.Image, err)
		}
	}
	return ""
}

// policing names the admission of pods that could turn this one away.
func (s *Server) policing(pod *corev1.PodSpec, namespace string) string {
	if own := store.Get[*corev1.Namespace](s.store, "", namespace); own != nil {
		if level := own.Labels["pod-security.kubernetes.io/enforce"]; level != "" && level != "privileged" {
			return fmt.Sprintf("their namespace enforces the Pod Security level %q, which is not modelled", level)
		}
	}
	if len(s.store.List(object.ResourceQuota, namespace))+len(s.store.List(object.LimitRange, namespace)) > 0 {
		return "their namespace has a ResourceQuota or LimitRange, which is not modelled"
	}
	return s.constraining(pod, namespace)
}
