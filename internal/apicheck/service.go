package apicheck

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	netutils "k8s.io/utils/net"
	"k8s.io/utils/ptr"
)

const onlyLoadBalancers = "may only be used when `type` is 'LoadBalancer'"

func service(root spot, now, old *corev1.Service) {
	at, spec := root.child("spec"), now.Spec
	spec.Type = cmp.Or(spec.Type, corev1.ServiceTypeClusterIP)
	if len(spec.ClusterIPs) == 0 && spec.ClusterIP != "" {
		spec.ClusterIPs = []string{spec.ClusterIP}
	}
	// The API server checks the addresses before it hands any out, and so before all else.
	if spec.Type != corev1.ServiceTypeExternalName && !at.passes(func() { clusterAddresses(at, &spec) }) {
		return
	}
	if old != nil {
		serviceUpdate(at, &spec, &old.Spec)
	}
	serviceType(at, &spec)
	servicePorts(at.child("ports"), &spec)
	at.child("selector").labels(spec.Selector)
	sessionAffinity(at, &spec)
	for i, ip := range spec.ExternalIPs {
		externalAddress(at.child("externalIPs").index(i), ip)
	}
	oneOf(at.child("type"), spec.Type, corev1.ServiceTypeClusterIP, corev1.ServiceTypeExternalName, corev1.ServiceTypeLoadBalancer, corev1.ServiceTypeNodePort)
	distinctServicePorts(at.child("ports"), &spec)
	loadBalancing(at, &spec)
	trafficPolicies(at, &spec)
}

// serviceUpdate checks what may not change. It leaves out of spec what the API server drops when the type changes.
func serviceUpdate(at spot, spec, old *corev1.ServiceSpec) {
	if spec.Type != corev1.ServiceTypeExternalName && old.Type != corev1.ServiceTypeExternalName {
		// An old Service that asked for no address was given one.
		if spec.ClusterIP != old.ClusterIP {
			at.child("clusterIPs").index(0).invalid([]string{spec.ClusterIP}, "may not change once set")
		}
	}
	if spec.Type == corev1.ServiceTypeLoadBalancer && old.Type == spec.Type && !ptr.Equal(spec.LoadBalancerClass, old.LoadBalancerClass) {
		at.child("loadBalancerClass").invalid(spec.LoadBalancerClass, "may not change once set")
	}
	if spec.Type == cmp.Or(old.Type, corev1.ServiceTypeClusterIP) {
		return
	}
	if spec.Type == corev1.ServiceTypeExternalName && spec.ClusterIP == old.ClusterIP {
		spec.ClusterIP, spec.ClusterIPs, spec.IPFamilies, spec.IPFamilyPolicy = "", nil, nil, nil
	}
	if !isExternal(spec) && isExternal(old) && spec.ExternalTrafficPolicy == cmp.Or(old.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyCluster) {
		spec.ExternalTrafficPolicy = ""
	}
	if old.Type == corev1.ServiceTypeLoadBalancer {
		spec.LoadBalancerClass, spec.AllocateLoadBalancerNodePorts, spec.HealthCheckNodePort = nil, nil, 0
	}
	if !hasNodePorts(spec) {
		spec.Ports = slices.Clone(spec.Ports)
		for i, port := range spec.Ports {
			if slices.ContainsFunc(old.Ports, func(had corev1.ServicePort) bool { return had.NodePort == port.NodePort }) {
				spec.Ports[i].NodePort = 0
			}
		}
	}
}

func hasNodePorts(spec *corev1.ServiceSpec) bool {
	return spec.Type == corev1.ServiceTypeNodePort || spec.Type == corev1.ServiceTypeLoadBalancer
}

func isExternal(spec *corev1.ServiceSpec) bool {
	return hasNodePorts(spec) || cmp.Or(spec.Type, corev1.ServiceTypeClusterIP) == corev1.ServiceTypeClusterIP && len(spec.ExternalIPs) > 0
}

func clusterAddresses(at spot, spec *corev1.ServiceSpec) {
	addresses := at.child("clusterIPs")
	switch {
	case len(spec.ClusterIPs) == 0:
	case spec.ClusterIP == "":
		addresses.invalid(spec.ClusterIPs, "must be empty when `clusterIP` is not specified")
	case spec.ClusterIP != spec.ClusterIPs[0]:
		addresses.invalid(spec.ClusterIPs, "first value must match `clusterIP`")
	}
	families := seen[corev1.IPFamily]{}
	for i, family := range spec.IPFamilies {
		oneOf(at.child("ipFamilies").index(i), family, corev1.IPv4Protocol, corev1.IPv6Protocol)
		if families.again(family) {
			at.child("ipFamilies").index(i).duplicate(family)
		}
	}
	oneOfIfSet(at.child("ipFamilyPolicy"), spec.IPFamilyPolicy, corev1.IPFamilyPolicyPreferDualStack, corev1.IPFamilyPolicyRequireDualStack, corev1.IPFamilyPolicySingleStack)
	for i, ip := range spec.ClusterIPs {
		if i > 0 || ip != corev1.ClusterIPNone {
			addresses.index(i).address(ip)
		} else if len(spec.ClusterIPs) > 1 {
			addresses.invalid(spec.ClusterIPs, "'None' must be the first and only value")
		}
	}
}

func serviceType(at spot, spec *corev1.ServiceSpec) {
	headless := spec.ClusterIP == corev1.ClusterIPNone
	if spec.Type == corev1.ServiceTypeExternalName {
		at.forbidAll("may not be set for ExternalName services", member{"clusterIPs", len(spec.ClusterIPs) > 0},
			member{"ipFamilies", len(spec.IPFamilies) > 0}, member{"ipFamilyPolicy", spec.IPFamilyPolicy != nil})
		if name := strings.TrimSuffix(spec.ExternalName, "."); at.child("externalName").present(name) {
			at.child("externalName").domain(name)
		}
	} else if len(spec.Ports) == 0 && !headless {
		at.child("ports").required("")
	}
	if headless && hasNodePorts(spec) {
		at.child("clusterIPs").index(0).invalid(spec.ClusterIP, fmt.Sprintf("may not be set to 'None' for %s services", spec.Type))
	}
}

func servicePorts(list spot, spec *corev1.ServiceSpec) {
	names := seen[string]{}
	for i, port := range spec.Ports {
		at := list.index(i)
		if name := at.child("name"); (port.Name != "" || len(spec.Ports) > 1) && name.present(port.Name) {
			if name.dnsLabel(port.Name); names.again(port.Name) {
				name.duplicate(port.Name)
			}
		}
		at.child("port").portNumber(port.Port)
		at.child("protocol").protocol(port.Protocol)
		if port.TargetPort.IntVal == 0 && port.TargetPort.StrVal == "" {
			port.TargetPort = intstr.FromInt32(port.Port)
		}
		at.child("targetPort").port(port.TargetPort)
		if port.AppProtocol != nil {
			at.child("appProtocol").qualifiedName(*port.AppProtocol)
		}
	}
}

func distinctServicePorts(list spot, spec *corev1.ServiceSpec) {
	onNodes, onService := seen[corev1.ServicePort]{}, seen[corev1.ServicePort]{}
	for i, port := range spec.Ports {
		protocol := cmp.Or(port.Protocol, corev1.ProtocolTCP)
		if at := list.index(i).child("nodePort"); port.NodePort != 0 {
			if spec.Type == corev1.ServiceTypeClusterIP {
				at.forbidden("may not be used when `type` is 'ClusterIP'")
			}
			if onNodes.again(corev1.ServicePort{Protocol: protocol, NodePort: port.NodePort}) {
				at.duplicate(port.NodePort)
			}
		}
		if key := (corev1.ServicePort{Protocol: protocol, Port: port.Port}); onService.again(key) {
			list.index(i).duplicate(asStored(key))
		}
	}
}

func sessionAffinity(at spot, spec *corev1.ServiceSpec) {
	optionalOneOf(at.child("sessionAffinity"), spec.SessionAffinity, corev1.ServiceAffinityClientIP, corev1.ServiceAffinityNone)
	config := spec.SessionAffinityConfig
	if spec.SessionAffinity != corev1.ServiceAffinityClientIP || config == nil || config.ClientIP == nil {
		return
	}
	if seconds := config.ClientIP.TimeoutSeconds; seconds != nil && (*seconds < 1 || *seconds > 86400) {
		at.child("sessionAffinityConfig", "clientIP", "timeoutSeconds").invalid(*seconds, "must be greater than 0 and less than 86400")
	}
}

func externalAddress(at spot, text string) {
	switch ip := netutils.ParseIPSloppy(text); {
	case ip == nil:
		at.address(text)
	case ip.IsUnspecified():
		at.invalid(text, "may not be unspecified ("+text+")")
	case ip.IsLoopback():
		at.invalid(text, "may not be in the loopback range (127.0.0.0/8, ::1/128)")
	case ip.IsLinkLocalUnicast():
		at.invalid(text, "may not be in the link-local range (169.254.0.0/16, fe80::/10)")
	case ip.IsLinkLocalMulticast():
		at.invalid(text, "may not be in the link-local multicast range (224.0.0.0/24, ff02::/10)")
	}
}

func loadBalancing(at spot, spec *corev1.ServiceSpec) {
	if spec.Type != corev1.ServiceTypeLoadBalancer {
		at.forbidAll(onlyLoadBalancers, member{"LoadBalancerSourceRanges", len(spec.LoadBalancerSourceRanges) > 0},
			member{"allocateLoadBalancerNodePorts", spec.AllocateLoadBalancerNodePorts != nil}, member{"loadBalancerClass", spec.LoadBalancerClass != nil})
	} else if spec.LoadBalancerClass != nil {
		at.child("loadBalancerClass").qualifiedName(*spec.LoadBalancerClass)
	}
	for i, block := range spec.LoadBalancerSourceRanges {
		at.child("LoadBalancerSourceRanges").index(i).addressBlock(strings.TrimSpace(block))
	}
}

func trafficPolicies(at spot, spec *corev1.ServiceSpec) {
	if external := at.child("externalTrafficPolicy"); isExternal(spec) {
		optionalOneOf(external, spec.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyCluster, corev1.ServiceExternalTrafficPolicyLocal)
	} else if spec.ExternalTrafficPolicy != "" {
		external.invalid(spec.ExternalTrafficPolicy, "may only be set for externally-accessible services")
	}
	if spec.HealthCheckNodePort != 0 && (spec.Type != corev1.ServiceTypeLoadBalancer || spec.ExternalTrafficPolicy != corev1.ServiceExternalTrafficPolicyLocal) {
		at.child("healthCheckNodePort").invalid(spec.HealthCheckNodePort, "may only be set when `type` is 'LoadBalancer' and `externalTrafficPolicy` is 'Local'")
	}
	oneOfIfSet(at.child("internalTrafficPolicy"), spec.InternalTrafficPolicy, corev1.ServiceInternalTrafficPolicyCluster, corev1.ServiceInternalTrafficPolicyLocal)
	oneOfIfSet(at.child("trafficDistribution"), spec.TrafficDistribution,
		corev1.ServiceTrafficDistributionPreferClose, corev1.ServiceTrafficDistributionPreferSameZone, corev1.ServiceTrafficDistributionPreferSameNode)
}

func (s spot) address(ip string) {
	s.add(validation.IsValidIPForLegacyField(s.path, ip, false, nil)...)
}

func (s spot) addressBlock(cidr string) {
	s.add(validation.IsValidCIDRForLegacyField(s.path, cidr, false, nil)...)
}
