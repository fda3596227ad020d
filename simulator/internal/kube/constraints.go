package kube

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/olmspec/olmspec/internal/english"
)

// What a pod may ask for that some of OpenShift's weaker constraints allow.
const (
	fixedGroup     = "a fixed fsGroup"
	fixedUser      = "a fixed runAsUser"
	rootUser       = "the user 0"
	escalation     = "the escalation of privileges"
	lowPorts       = "the capability NET_BIND_SERVICE"
	defaultSeccomp = "the seccomp profile RuntimeDefault"
)

// allows reports whether a constraint admits all that is asked. Any but the weaker ones is taken to.
//
// Upstream: openshift/cluster-kube-apiserver-operator, bindata/bootkube/scc-manifests.
func allows(constraint string, asked []string) bool {
	allowed, isWeak := map[string][]string{
		"restricted":    {escalation},
		"restricted-v2": {lowPorts, defaultSeccomp},
		"nonroot":       {fixedGroup, fixedUser, escalation},
		"nonroot-v2":    {fixedGroup, fixedUser, lowPorts, defaultSeccomp},
		"anyuid":        {fixedGroup, fixedUser, rootUser, escalation},
	}[constraint]
	return !isWeak || sets.New(allowed...).HasAll(asked...)
}

// constraining says why OpenShift's security context constraints could turn a pod away. One of them has to admit all of it.
func (s *Server) constraining(pod *corev1.PodSpec, namespace string) string {
	const firstWithV2 = 24 // The Kubernetes of OpenShift 4.11.
	asked := askedBy(pod)
	if len(asked) == 0 {
		return ""
	}
	granted := s.As(namespace, cmp.Or(pod.ServiceAccountName, pod.DeprecatedServiceAccount, "default")).constraints()
	if slices.ContainsFunc(granted, func(name string) bool { return allows(name, asked) }) || !s.isOpenShift() {
		return ""
	}
	// Each account has one of these two, by the release.
	if allows("restricted-v2", asked) && !s.isBefore(firstWithV2) || allows("restricted", asked) && s.isBefore(firstWithV2) {
		return ""
	}
	return fmt.Sprintf("they ask for %s, and no one security context constraint of their service account allows that", english.And(asked))
}

// askedBy lists what a pod asks for that some constraint refuses.
func askedBy(pod *corev1.PodSpec) (asked []string) {
	note := func(what string, isAsked bool) {
		if isAsked && !slices.Contains(asked, what) {
			asked = append(asked, what)
		}
	}
	note("a namespace of the host", pod.HostNetwork || pod.HostPID || pod.HostIPC)
	note("a hostPath volume", slices.ContainsFunc(pod.Volumes, func(volume corev1.Volume) bool { return volume.HostPath != nil }))
	note(fixedGroup, pod.SecurityContext != nil && pod.SecurityContext.FSGroup != nil)
	for _, container := range slices.Concat(pod.InitContainers, pod.Containers) {
		context := contextOf(&container, pod)
		note("privileges", ptr.Deref(context.Privileged, false))
		note("an SELinux type", context.SELinuxOptions != nil && context.SELinuxOptions.Type != "")
		note("a hostPort", slices.ContainsFunc(container.Ports, func(port corev1.ContainerPort) bool { return port.HostPort != 0 }))
		note(fixedUser, ptr.Deref(context.RunAsUser, 0) != 0)
		note(rootUser, ptr.Deref(context.RunAsUser, 1) == 0)
		note(escalation, ptr.Deref(context.AllowPrivilegeEscalation, false))
		for _, added := range ptr.Deref(context.Capabilities, corev1.Capabilities{}).Add {
			note("the capability "+string(added), true)
		}
		if profile := context.SeccompProfile; profile != nil {
			note("the seccomp profile "+string(profile.Type), true)
		}
	}
	return asked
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
