package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/utils/ptr"
)

// constraining says why OpenShift's security context constraints could turn a pod away. One that the cluster does not
// come with is taken to allow what the pod asks for.
func (s *Server) constraining(pod *corev1.PodSpec, namespace string) string {
	const firstWithSeccomp = 24 // The Kubernetes of OpenShift 4.11, which brought restricted-v2.
	beyondUser, user, seccomp := privilegeOf(pod), fixedUserOf(pod), seccompOf(pod)
	if cmp.Or(beyondUser, user, seccomp) == "" {
		return ""
	}
	usable := s.As(namespace, cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount, "default")).constraints()
	hasOtherThan := func(weak ...string) bool {
		return slices.ContainsFunc(usable, func(name string) bool { return !slices.Contains(weak, strings.TrimSuffix(name, "-v2")) })
	}
	var asked string
	switch {
	case hasOtherThan("restricted", "nonroot", "anyuid") || !s.isOpenShift():
	case beyondUser != "":
		asked = beyondUser
	case user != "" && !hasOtherThan("restricted"):
		asked = user
	case seccomp != "" && (seccomp != runtimeDefault || s.isBefore(firstWithSeccomp)):
		asked = seccomp
	}
	if asked == "" {
		return ""
	}
	return fmt.Sprintf("they ask for %s, and their service account may use no security context constraint that allows it", asked)
}

// privilegeOf names something in a pod that the constraints restricted, nonroot and anyuid all refuse, or is empty.
func privilegeOf(pod *corev1.PodSpec) string {
	switch {
	case pod.HostNetwork || pod.HostPID || pod.HostIPC:
		return "a namespace of the host"
	case slices.ContainsFunc(pod.Volumes, func(volume corev1.Volume) bool { return volume.HostPath != nil }):
		return "a hostPath volume"
	}
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		switch context := contextOf(&container, pod); {
		case ptr.Deref(context.Privileged, false):
			return "privileges"
		case context.SELinuxOptions != nil && context.SELinuxOptions.Type != "":
			return "an SELinux type"
		case context.Capabilities != nil && slices.ContainsFunc(context.Capabilities.Add, func(added corev1.Capability) bool { return added != "NET_BIND_SERVICE" }):
			return "capabilities"
		case slices.ContainsFunc(container.Ports, func(port corev1.ContainerPort) bool { return port.HostPort != 0 }):
			return "a hostPort"
		}
	}
	return ""
}

// fixedUserOf names something that the default constraint refuses, and that nonroot or anyuid allows.
func fixedUserOf(pod *corev1.PodSpec) string {
	if pod.SecurityContext != nil && pod.SecurityContext.FSGroup != nil {
		return "a fixed fsGroup"
	}
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		if context := contextOf(&container, pod); context.RunAsUser != nil {
			return "a fixed runAsUser"
		} else if ptr.Deref(context.AllowPrivilegeEscalation, false) {
			return "the escalation of privileges"
		}
	}
	return ""
}

const runtimeDefault = "the seccomp profile RuntimeDefault"

// seccompOf names a profile that some container has, and prefers an unusual one.
func seccompOf(pod *corev1.PodSpec) (named string) {
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		if profile := contextOf(&container, pod).SeccompProfile; profile != nil && (named == "" || named == runtimeDefault) {
			named = "the seccomp profile " + string(profile.Type)
		}
	}
	return named
}

// contextOf fills in what a container leaves to its pod.
func contextOf(container *corev1.Container, pod *corev1.PodSpec) corev1.SecurityContext {
	own, shared := ptr.Deref(container.SecurityContext, corev1.SecurityContext{}), ptr.Deref(pod.SecurityContext, corev1.PodSecurityContext{})
	own.RunAsUser, own.RunAsNonRoot = cmp.Or(own.RunAsUser, shared.RunAsUser), cmp.Or(own.RunAsNonRoot, shared.RunAsNonRoot)
	own.SELinuxOptions, own.SeccompProfile = cmp.Or(own.SELinuxOptions, shared.SELinuxOptions), cmp.Or(own.SeccompProfile, shared.SeccompProfile)
	return own
}

// constraints names those that the account has been allowed to use. "*" stands for all.
func (a Account) constraints() (names []string) {
	has := func(list []string, wanted string) bool {
		return slices.Contains(list, wanted) || slices.Contains(list, rbacv1.ResourceAll)
	}
	for _, role := range a.roles(a.namespace) {
		if name, ok := strings.CutPrefix(role.Name, "system:openshift:scc:"); ok {
			names = append(names, name)
		}
		rules, _ := a.server.knownRulesOf(role, a.namespace)
		for _, rule := range rules {
			if !has(rule.Verbs, "use") || !has(rule.APIGroups, "security.openshift.io") || !has(rule.Resources, "securitycontextconstraints") {
				continue
			}
			if names = append(names, rule.ResourceNames...); len(rule.ResourceNames) == 0 {
				names = append(names, "*")
			}
		}
	}
	return names
}
