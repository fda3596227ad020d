package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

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
		if why := cmp.Or(s.lacking(pod, ref.Namespace), s.policing(pod, ref.Namespace), s.holdingBack(deployment)); why != "" {
			s.Warn(fmt.Sprintf("%s counts as available, but its pods may not start: %s", ref, why))
		}
	}
	s.unstarted = nil
}

// holdingBack says what could keep a Deployment's pods from being created at all. An operator's webhook on pods is
// asked about the operator's own, perhaps when there is none to answer.
func (s *Server) holdingBack(deployment *appsv1.Deployment) string {
	if deployment.Spec.Paused {
		return "it is paused"
	}
	for _, webhook := range webhooksAsked(s.webhookConfigurations(), admissionv1.Create, corev1.Resource("pods"), deployment.Spec.Template.Labels) {
		if webhook["failurePolicy"] != string(admissionv1.Ignore) {
			return fmt.Sprintf("webhook %q has to admit them, and is not called", webhook["name"])
		}
	}
	return ""
}

func (s *Server) lacking(pod *corev1.PodSpec, namespace string) string {
	for _, ref := range needsOf(pod, namespace) {
		if s.store.Find(ref) == nil && !s.isProvided(ref) {
			return fmt.Sprintf("they need %s, which does not exist", ref)
		}
	}
	return ""
}

// needs are the objects without which a pod is not created or not started.
type needs struct {
	namespace string
	refs      []object.Ref
}

func needsOf(pod *corev1.PodSpec, namespace string) []object.Ref {
	n := needs{namespace: namespace}
	n.add(object.ServiceAccount, cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount), nil)
	n.add(object.PriorityClass, pod.PriorityClassName, nil)
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		n.addEnvironment(&container)
	}
	for _, volume := range mountedVolumes(pod) {
		n.addVolume(&volume)
	}
	return n.refs
}

func (n *needs) add(kind object.Kind, name string, optional *bool) {
	if name != "" && (optional == nil || !*optional) {
		n.refs = append(n.refs, kind.Ref(n.namespace, name))
	}
}

func (n *needs) addEnvironment(container *corev1.Container) {
	for _, variable := range container.Env {
		if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
			n.add(object.Secret, from.SecretKeyRef.Name, from.SecretKeyRef.Optional)
		} else if from != nil && from.ConfigMapKeyRef != nil {
			n.add(object.ConfigMap, from.ConfigMapKeyRef.Name, from.ConfigMapKeyRef.Optional)
		}
	}
	for _, from := range container.EnvFrom {
		if from.SecretRef != nil {
			n.add(object.Secret, from.SecretRef.Name, from.SecretRef.Optional)
		} else if from.ConfigMapRef != nil {
			n.add(object.ConfigMap, from.ConfigMapRef.Name, from.ConfigMapRef.Optional)
		}
	}
}

func (n *needs) addVolume(volume *corev1.Volume) {
	switch {
	case volume.Secret != nil:
		n.add(object.Secret, volume.Secret.SecretName, volume.Secret.Optional)
	case volume.ConfigMap != nil:
		n.add(object.ConfigMap, volume.ConfigMap.Name, volume.ConfigMap.Optional)
	case volume.PersistentVolumeClaim != nil:
		n.add(object.PersistentVolumeClaim, volume.PersistentVolumeClaim.ClaimName, nil)
	case volume.Projected != nil:
		for _, source := range volume.Projected.Sources {
			if source.Secret != nil {
				n.add(object.Secret, source.Secret.Name, source.Secret.Optional)
			} else if source.ConfigMap != nil {
				n.add(object.ConfigMap, source.ConfigMap.Name, source.ConfigMap.Optional)
			}
		}
	}
}

// mountedVolumes leaves out those that no container uses, which the kubelet ignores.
func mountedVolumes(pod *corev1.PodSpec) []corev1.Volume {
	return slices.DeleteFunc(slices.Clone(pod.Volumes), func(volume corev1.Volume) bool {
		return !slices.ContainsFunc(slices.Concat(pod.InitContainers, pod.Containers), func(container corev1.Container) bool {
			return slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == volume.Name })
		})
	})
}

// isProvided is true of the objects that the platform, or cert-manager, makes by itself.
func (s *Server) isProvided(ref object.Ref) bool {
	switch ref.Kind {
	case object.ServiceAccount:
		return ref.Name == "default"
	case object.PriorityClass:
		return strings.HasPrefix(ref.Name, "system-") || ref.Name == "openshift-user-critical" && s.isOpenShift()
	case object.ConfigMap:
		return ref.Name == "kube-root-ca.crt" || ref.Name == "openshift-service-ca.crt" && s.isOpenShift()
	}
	certificates := object.Guess(schema.GroupVersionKind{Group: "cert-manager.io", Version: "v1", Kind: "Certificate"}, true)
	return slices.ContainsFunc(s.store.List(certificates, ref.Namespace), func(certificate object.Object) bool {
		name, _, _ := unstructured.NestedString(certificate.(Fields).Object, "spec", "secretName")
		return name == ref.Name
	}) || slices.ContainsFunc(s.store.List(object.Service, ref.Namespace), func(service object.Object) bool {
		asked := service.GetAnnotations()
		return cmp.Or(asked["service.beta.openshift.io/serving-cert-secret-name"], asked["service.alpha.openshift.io/serving-cert-secret-name"]) == ref.Name && s.isOpenShift()
	})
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
	account := s.As(namespace, cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount, "default"))
	if asked := privilegeOf(pod); asked != "" && !account.mayUseConstraints() && s.isOpenShift() {
		return fmt.Sprintf("they ask for %s, and their service account may use no security context constraint beyond the default", asked)
	}
	return ""
}

// privilegeOf names something in a pod that OpenShift's default constraints do not allow, or is empty.
func privilegeOf(pod *corev1.PodSpec) string {
	switch context := cmp.Or(pod.SecurityContext, &corev1.PodSecurityContext{}); {
	case pod.HostNetwork || pod.HostPID || pod.HostIPC:
		return "a namespace of the host"
	case slices.ContainsFunc(pod.Volumes, func(volume corev1.Volume) bool { return volume.HostPath != nil }):
		return "a hostPath volume"
	case context.RunAsUser != nil || context.FSGroup != nil:
		return "a fixed runAsUser or fsGroup"
	}
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		switch context := cmp.Or(container.SecurityContext, &corev1.SecurityContext{}); {
		case context.Privileged != nil && *context.Privileged, context.AllowPrivilegeEscalation != nil && *context.AllowPrivilegeEscalation:
			return "privileges"
		case context.RunAsUser != nil:
			return "a fixed runAsUser"
		case context.Capabilities != nil && slices.ContainsFunc(context.Capabilities.Add, func(added corev1.Capability) bool { return added != "NET_BIND_SERVICE" }):
			return "capabilities"
		case slices.ContainsFunc(container.Ports, func(port corev1.ContainerPort) bool { return port.HostPort != 0 }):
			return "a hostPort"
		}
	}
	return ""
}

// mayUseConstraints reports whether the account may use some security context constraint of OpenShift's.
func (a Account) mayUseConstraints() bool {
	has := func(list []string, wanted string) bool {
		return slices.Contains(list, wanted) || slices.Contains(list, "*")
	}
	return slices.ContainsFunc(a.roles(a.namespace), func(role rbacv1.RoleRef) bool {
		rules, _ := a.server.knownRulesOf(role, a.namespace)
		return strings.HasPrefix(role.Name, "system:openshift:scc:") || slices.ContainsFunc(rules, func(rule rbacv1.PolicyRule) bool {
			return has(rule.Verbs, "use") && has(rule.APIGroups, "security.openshift.io") && has(rule.Resources, "securitycontextconstraints")
		})
	})
}
