package apicheck

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// The two strengths of an affinity.
const (
	hardTerms = "requiredDuringSchedulingIgnoredDuringExecution"
	softTerms = "preferredDuringSchedulingIgnoredDuringExecution"
)

func affinity(at spot, affinity *corev1.Affinity) {
	if affinity == nil {
		return
	}
	at.checkAll(
		option("nodeAffinity", affinity.NodeAffinity, nodeAffinity),
		option("podAffinity", affinity.PodAffinity, podAffinity),
		option("podAntiAffinity", (*corev1.PodAffinity)(affinity.PodAntiAffinity), podAffinity),
	)
}

func nodeAffinity(at spot, affinity *corev1.NodeAffinity) {
	if hard := affinity.RequiredDuringSchedulingIgnoredDuringExecution; hard != nil {
		terms := at.child(hardTerms, "nodeSelectorTerms")
		if len(hard.NodeSelectorTerms) == 0 {
			terms.required("must have at least one node selector term")
		}
		for i, term := range hard.NodeSelectorTerms {
			nodeTerm(terms.index(i), term, validation.IsValidLabelValue)
		}
	}
	for i, term := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		weight(at.child(softTerms).index(i), term.Weight)
		nodeTerm(at.child(softTerms).index(i).child("preference"), term.Preference, func(string) []string { return nil })
	}
}

func weight(term spot, weight int32) {
	if weight < 1 || weight > 100 {
		term.child("weight").invalid(weight, "must be in the range 1-100")
	}
}

const badOperator = "not a valid selector operator"

func nodeTerm(at spot, term corev1.NodeSelectorTerm, valueRule func(string) []string) {
	for i, match := range term.MatchExpressions {
		at := at.child("matchExpressions").index(i)
		operands(at, match)
		at.child("key").qualifiedName(match.Key)
		for j, value := range match.Values {
			at.child("values").index(j).each(value, valueRule(value))
		}
	}
	for i, match := range term.MatchFields {
		at := at.child("matchFields").index(i)
		if match.Operator != corev1.NodeSelectorOpIn && match.Operator != corev1.NodeSelectorOpNotIn {
			at.child("operator").invalid(match.Operator, badOperator)
		} else if len(match.Values) != 1 {
			at.child("values").required("must be only one value when `operator` is 'In' or 'NotIn' for node field selector")
		}
		if match.Key != metav1.ObjectNameField {
			at.child("key").invalid(match.Key, "not a valid field selector key")
			continue
		}
		for j, name := range match.Values {
			at.child("values").index(j).domain(name)
		}
	}
}

func operands(at spot, match corev1.NodeSelectorRequirement) {
	switch values, count := at.child("values"), len(match.Values); match.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
		if count == 0 {
			values.required("must be specified when `operator` is 'In' or 'NotIn'")
		}
	case corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist:
		if count > 0 {
			values.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'")
		}
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		if count != 1 {
			values.required("must be specified single value when `operator` is 'Lt' or 'Gt'")
		}
	default:
		at.child("operator").invalid(match.Operator, badOperator)
	}
}

func podAffinity(at spot, affinity *corev1.PodAffinity) {
	for i, term := range affinity.RequiredDuringSchedulingIgnoredDuringExecution {
		podTerm(at.child(hardTerms).index(i), term)
	}
	for i, term := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		weight(at.child(softTerms).index(i), term.Weight)
		podTerm(at.child(softTerms).index(i).child("podAffinityTerm"), term.PodAffinityTerm)
	}
}

func podTerm(at spot, term corev1.PodAffinityTerm) {
	at.child("labelSelector").selector(term.LabelSelector)
	at.child("namespaceSelector").selector(term.NamespaceSelector)
	for _, name := range term.Namespaces {
		at.child("namespace").dnsLabel(name)
	}
	labelKeys(at.child("matchLabelKeys"), term.MatchLabelKeys, term.LabelSelector)
	labelKeys(at.child("mismatchLabelKeys"), term.MismatchLabelKeys, term.LabelSelector)
	for i, key := range term.MatchLabelKeys {
		if slices.Contains(term.MismatchLabelKeys, key) {
			at.child("matchLabelKeys").index(i).invalid(key, "exists in both matchLabelKeys and mismatchLabelKeys")
		}
	}
	topologyKey(at, term.TopologyKey)
	at.child("topologyKey").qualifiedName(term.TopologyKey)
}

func topologyKey(term spot, key string) {
	if key == "" {
		term.child("topologyKey").required("can not be empty")
	}
}

func labelKeys(at spot, keys []string, selector *metav1.LabelSelector) {
	if len(keys) > 0 && selector == nil {
		at.forbidden("must not be specified when labelSelector is not set")
		return
	}
	for i, key := range keys {
		at.index(i).qualifiedName(key)
	}
}

func spreadConstraints(list spot, constraints []corev1.TopologySpreadConstraint) {
	for i, spread := range constraints {
		at := list.index(i)
		if spread.MaxSkew <= 0 {
			at.child("maxSkew").invalid(spread.MaxSkew, notPositive)
		}
		topologyKey(at, spread.TopologyKey)
		oneOf(at.child("whenUnsatisfiable"), spread.WhenUnsatisfiable, corev1.DoNotSchedule, corev1.ScheduleAnyway)
		if slices.ContainsFunc(constraints[i+1:], func(later corev1.TopologySpreadConstraint) bool {
			return later.TopologyKey == spread.TopologyKey && later.WhenUnsatisfiable == spread.WhenUnsatisfiable
		}) {
			at.child("{topologyKey, whenUnsatisfiable}").duplicate(fmt.Sprintf("{%s, %s}", spread.TopologyKey, spread.WhenUnsatisfiable))
		}
		if least := spread.MinDomains; least != nil && *least <= 0 {
			at.child("minDomains").invalid(*least, notPositive)
		}
		if least := spread.MinDomains; least != nil && spread.WhenUnsatisfiable != corev1.DoNotSchedule {
			at.child("minDomains").invalid(*least, "can only use minDomains if whenUnsatisfiable=DoNotSchedule, not "+string(spread.WhenUnsatisfiable))
		}
		oneOfIfSet(at.child("nodeAffinityPolicy"), spread.NodeAffinityPolicy, corev1.NodeInclusionPolicyHonor, corev1.NodeInclusionPolicyIgnore)
		oneOfIfSet(at.child("nodeTaintsPolicy"), spread.NodeTaintsPolicy, corev1.NodeInclusionPolicyHonor, corev1.NodeInclusionPolicyIgnore)
		labelKeys(at.child("matchLabelKeys"), spread.MatchLabelKeys, spread.LabelSelector)
		at.child("labelSelector").selector(spread.LabelSelector)
	}
}

func tolerations(list spot, all []corev1.Toleration) {
	for i, toleration := range all {
		at := list.index(i)
		operator := at.child("operator")
		if toleration.Key != "" {
			at.child("key").qualifiedName(toleration.Key)
		} else if toleration.Operator != corev1.TolerationOpExists {
			operator.invalid(toleration.Operator, "operator must be Exists when `key` is empty, which means \"match all values and all keys\"")
		}
		if toleration.TolerationSeconds != nil && toleration.Effect != corev1.TaintEffectNoExecute {
			at.child("effect").invalid(toleration.Effect, "effect must be 'NoExecute' when `tolerationSeconds` is set")
		}
		optionalOneOf(operator, toleration.Operator, corev1.TolerationOpEqual, corev1.TolerationOpExists)
		switch complaints := validation.IsValidLabelValue(toleration.Value); {
		case toleration.Operator == corev1.TolerationOpExists && toleration.Value != "":
			operator.invalid(toleration.Value, "value must be empty when `operator` is 'Exists'")
		case len(complaints) > 0 && (toleration.Operator == "" || toleration.Operator == corev1.TolerationOpEqual):
			operator.invalid(toleration.Value, strings.Join(complaints, ";"))
		}
		optionalOneOf(at.child("effect"), toleration.Effect, corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute)
	}
}
