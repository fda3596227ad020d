package apicheck

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// pod is a pod template under review, with what the rules for its containers need to know of it.
type pod struct {
	*corev1.PodSpec
	// volumes has those without a fault. A mount of any other is not found.
	volumes map[string]*corev1.VolumeSource
}

func (p pod) gracePeriod() int64 {
	return *cmp.Or(p.TerminationGracePeriodSeconds, new(int64(corev1.DefaultTerminationGracePeriodSeconds)))
}

func (p pod) hasOwnUsers() bool { return p.HostUsers != nil && !*p.HostUsers }

func podTemplate(root spot, template *corev1.PodTemplateSpec) {
	root.child("labels").labels(template.Labels)
	root.child("annotations").annotations(template.Annotations)
	podAnnotations(root.child("annotations"), template)

	at := root.child("spec")
	p := pod{PodSpec: &template.Spec, volumes: volumes(at.child("volumes"), template.Spec.Volumes)}
	p.claims(at.child("resourceClaims"))
	p.containers(at)
	p.podResources(at.child("resources"))
	p.hostPorts(at.child("containers"))
	optionalOneOf(at.child("restartPolicy"), p.RestartPolicy, corev1.RestartPolicyAlways, corev1.RestartPolicyOnFailure, corev1.RestartPolicyNever)
	optionalOneOf(at.child("dnsPolicy"), p.DNSPolicy, corev1.DNSClusterFirstWithHostNet, corev1.DNSClusterFirst, corev1.DNSDefault, corev1.DNSNone)
	at.child("nodeSelector").labels(p.NodeSelector)
	p.security(at.child("securityContext"))
	affinity(at.child("affinity"), p.Affinity)
	p.dns(at.child("dnsConfig"))
	p.gates(at)
	spreadConstraints(at.child("topologySpreadConstraints"), p.TopologySpreadConstraints)
	p.userNamespace(at)
	p.names(at)
	if p.PreemptionPolicy != nil {
		preemptionPolicy(at.child("preemptionPolicy"), *p.PreemptionPolicy)
	}
	requirements(at.child("overhead"), corev1.ResourceRequirements{Limits: p.Overhead}, containerResourceName)
	if p.OS != nil && at.child("os", "name").present(string(p.OS.Name)) {
		oneOf(at.child("os"), p.OS.Name, corev1.Linux, corev1.Windows)
	}
	if len(p.EphemeralContainers) > 0 {
		at.child("ephemeralContainers").forbidden("ephemeral containers not allowed in pod template")
	}
}

func (p pod) names(at spot) {
	optional := func(text string, check func(string)) {
		if text != "" {
			check(text)
		}
	}
	optional(cmp.Or(p.ServiceAccountName, p.DeprecatedServiceAccount), at.child("serviceAccountName").domain)
	optional(p.NodeName, at.child("nodeName").domain)
	if limit := p.ActiveDeadlineSeconds; limit != nil && (*limit < 1 || *limit > math.MaxInt32) {
		at.child("activeDeadlineSeconds").invalid(*limit, validation.InclusiveRangeError(1, math.MaxInt32))
	}
	optional(p.Hostname, at.child("hostname").dnsLabel)
	optional(p.Subdomain, at.child("subdomain").dnsLabel)
	tolerations(at.child("tolerations"), p.Tolerations)
	for i, alias := range p.HostAliases {
		entry := at.child("hostAliases").index(i)
		entry.child("ip").address(alias.IP)
		for j, name := range alias.Hostnames {
			entry.child("hostnames").index(j).domain(name)
		}
	}
	optional(p.PriorityClassName, at.child("priorityClassName").domain)
	if p.RuntimeClassName != nil {
		at.child("runtimeClassName").domain(*p.RuntimeClassName)
	}
}

func preemptionPolicy(at spot, policy corev1.PreemptionPolicy) {
	requiredOneOf(at, policy, corev1.PreemptLowerPriority, corev1.PreemptNever)
}

func (p pod) hostPorts(containers spot) {
	for i := range p.Containers {
		for j, port := range p.Containers[i].Ports {
			if p.HostNetwork && port.HostPort != 0 && port.HostPort != port.ContainerPort {
				containers.index(i).child("ports").index(j).child("hostPort").invalid(port.HostPort, "must match `containerPort` when `hostNetwork` is true")
			}
		}
	}
}

func (p pod) gates(at spot) {
	for i, gate := range p.ReadinessGates {
		at.child("readinessGates").index(i).child("conditionType").qualifiedName(string(gate.ConditionType))
	}
	names := seen[string]{}
	for i, gate := range p.SchedulingGates {
		entry := at.child("schedulingGates").index(i)
		entry.qualifiedName(gate.Name)
		if names.again(gate.Name) {
			entry.duplicate(gate.Name)
		}
	}
}

func (p pod) dns(at spot) {
	config := p.DNSConfig
	switch alone := p.DNSPolicy == corev1.DNSNone; {
	case alone && config == nil:
		at.required("must provide `dnsConfig` when `dnsPolicy` is None")
	case alone && len(config.Nameservers) == 0:
		at.child("nameservers").required("must provide at least one DNS nameserver when `dnsPolicy` is None")
	case config != nil:
		resolverConfig(at, config)
	}
}

func resolverConfig(at spot, config *corev1.PodDNSConfig) {
	atMost := func(name string, list []string, count, limit int, things string) {
		if count > limit {
			at.child(name).invalid(list, fmt.Sprintf("must not have more than %d %s", limit, things))
		}
	}
	atMost("nameservers", config.Nameservers, len(config.Nameservers), 3, "nameservers")
	for i, server := range config.Nameservers {
		at.child("nameservers").index(i).address(server)
	}
	atMost("searches", config.Searches, len(config.Searches), 32, "search paths")
	atMost("searches", config.Searches, len(strings.Join(config.Searches, " ")), 2048, "characters (including spaces) in the search list")
	for i, search := range config.Searches {
		if domain := strings.TrimSuffix(search, "."); search != "." {
			at.child("searches").index(i).each(domain, validation.IsDNS1123SubdomainWithUnderscore(domain))
		}
	}
	for i, option := range config.Options {
		if option.Name == "" {
			at.child("options").index(i).required("must not be empty")
		}
	}
}

func (p pod) hasContainer(name string) bool {
	return slices.ContainsFunc(slices.Concat(p.InitContainers, p.Containers), func(c corev1.Container) bool { return c.Name == name })
}
