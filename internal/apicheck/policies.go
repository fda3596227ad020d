package apicheck

import (
	"cmp"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	netutils "k8s.io/utils/net"
)

func disruptionBudget(root spot, now, _ *policyv1.PodDisruptionBudget) {
	at, spec := root.child("spec"), now.Spec
	if spec.MinAvailable != nil && spec.MaxUnavailable != nil {
		at.invalid(asStored(spec), "minAvailable and maxUnavailable cannot be both set")
	}
	share := func(at spot, value *intstr.IntOrString) {
		countOrPercent(at, *value)
		atMostAll(at, *value)
	}
	at.checkAll(option("minAvailable", spec.MinAvailable, share), option("maxUnavailable", spec.MaxUnavailable, share))
	at.child("selector").selector(spec.Selector)
	oneOfIfSet(at.child("unhealthyPodEvictionPolicy"), spec.UnhealthyPodEvictionPolicy, policyv1.AlwaysAllow, policyv1.IfHealthyBudget)
}

const highestUserPriority = 1_000_000_000

var systemPriorities = map[string]int32{"system-cluster-critical": 2 * highestUserPriority, "system-node-critical": 2*highestUserPriority + 1000}

func priorityClass(root spot, now, old *schedulingv1.PriorityClass) {
	usual := new(corev1.PreemptLowerPriority)
	policy := *cmp.Or(now.PreemptionPolicy, usual)
	if old != nil {
		if now.Value != old.Value {
			root.child("value").forbidden("may not be changed in an update.")
		}
		root.child("preemptionPolicy").immutable(policy, *cmp.Or(old.PreemptionPolicy, usual))
		return
	}
	reserved := func(why string) {
		root.child("metadata", "name").forbidden("priority class names with 'system-' prefix are reserved for system use only. error: " + why)
	}
	switch value, known := systemPriorities[now.Name]; {
	case known && now.Value != value:
		reserved(fmt.Sprintf("value of %s PriorityClass must be %d", now.Name, value))
	case known:
	case strings.HasPrefix(now.Name, "system-"):
		reserved(now.Name + " is not a known system priority class")
	case now.Value > highestUserPriority:
		root.child("value").forbidden(fmt.Sprint("maximum allowed value of a user defined priority is ", highestUserPriority))
	}
	preemptionPolicy(root.child("preemptionPolicy"), policy)
}

func networkPolicy(root spot, now, _ *networkingv1.NetworkPolicy) {
	at, spec := root.child("spec"), &now.Spec
	at.child("podSelector").selector(&spec.PodSelector)
	for i, rule := range spec.Ingress {
		traffic(at.child("ingress").index(i), rule.Ports, "from", rule.From)
	}
	for i, rule := range spec.Egress {
		traffic(at.child("egress").index(i), rule.Ports, "to", rule.To)
	}
	if len(spec.PolicyTypes) > 2 {
		at.child("policyTypes").invalid(spec.PolicyTypes, "may not specify more than two policyTypes")
		return
	}
	for i, direction := range spec.PolicyTypes {
		oneOf(at.child("policyTypes").index(i), direction, networkingv1.PolicyTypeIngress, networkingv1.PolicyTypeEgress)
	}
}

func traffic(rule spot, ports []networkingv1.NetworkPolicyPort, side string, peers []networkingv1.NetworkPolicyPeer) {
	for i, port := range ports {
		portRange(rule.child("ports").index(i), port)
	}
	selector := func(at spot, selector *metav1.LabelSelector) { at.selector(selector) }
	for i, peer := range peers {
		at := rule.child(side).index(i)
		switch count := at.checkAll(option("podSelector", peer.PodSelector, selector),
			option("namespaceSelector", peer.NamespaceSelector, selector), option("ipBlock", peer.IPBlock, ipBlock)); {
		case count == 0:
			at.required("must specify a peer")
		case count > 1 && peer.IPBlock != nil:
			at.forbidden("may not specify both ipBlock and another peer")
		}
	}
}

func portRange(at spot, port networkingv1.NetworkPolicyPort) {
	oneOfIfSet(at.child("protocol"), port.Protocol, corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
	if port.Port != nil {
		at.child("port").port(*port.Port)
	}
	switch end := at.child("endPort"); {
	case port.EndPort == nil:
	case port.Port == nil:
		end.invalid(*port.EndPort, "may not be specified when `port` is not specified")
	case port.Port.Type == intstr.String:
		end.invalid(*port.EndPort, "may not be specified when `port` is non-numeric")
	default:
		if *port.EndPort < port.Port.IntVal {
			end.invalid(port.Port.IntVal, "must be greater than or equal to `port`")
		}
		end.portNumber(*port.EndPort)
	}
}

func ipBlock(at spot, block *networkingv1.IPBlock) {
	_, whole, err := netutils.ParseCIDRSloppy(block.CIDR)
	if err != nil {
		if at.child("cidr").present(block.CIDR) {
			at.child("cidr").addressBlock(block.CIDR)
		}
		return
	}
	wholeBits, _ := whole.Mask.Size()
	for i, text := range block.Except {
		at := at.child("except").index(i)
		if _, part, err := netutils.ParseCIDRSloppy(text); err != nil {
			at.addressBlock(text)
		} else if bits, _ := part.Mask.Size(); bits <= wholeBits || !whole.Contains(part.IP) {
			at.invalid(text, "must be a strict subset of `cidr`")
		}
	}
}
