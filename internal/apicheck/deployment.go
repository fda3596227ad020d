package apicheck

import (
	"cmp"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
)

func deployment(root spot, now, old *appsv1.Deployment) {
	at, spec := root.child("spec"), &now.Spec
	notNegative(at.child("replicas"), spec.Replicas)
	selector := at.child("selector")
	if spec.Selector == nil {
		selector.required("")
	} else if len(spec.Selector.MatchLabels)+len(spec.Selector.MatchExpressions) == 0 {
		selector.invalid(spec.Selector, "empty selector is invalid for deployment")
	}
	if selector.passes(func() { selector.selector(spec.Selector) }) {
		replicatedPods(at.child("template"), &spec.Template, spec.Selector)
	} else {
		selector.invalid(spec.Selector, "invalid label selector")
	}
	strategy(at.child("strategy"), spec.Strategy)
	notNegative(at.child("minReadySeconds"), &spec.MinReadySeconds)
	notNegative(at.child("revisionHistoryLimit"), spec.RevisionHistoryLimit)
	deadline := cmp.Or(spec.ProgressDeadlineSeconds, new(int32(600)))
	notNegative(at.child("progressDeadlineSeconds"), deadline)
	if *deadline <= spec.MinReadySeconds {
		at.child("progressDeadlineSeconds").invalid(*deadline, "must be greater than minReadySeconds")
	}
	if old != nil {
		selector.immutable(spec.Selector, old.Spec.Selector)
	}
}

func replicatedPods(at spot, template *corev1.PodTemplateSpec, selector *metav1.LabelSelector) {
	if !selects(selector, template.Labels) {
		at.child("metadata", "labels").invalid(template.Labels, "`selector` does not match template `labels`")
	}
	podTemplate(at, template)
	optionalOneOf(at.child("spec", "restartPolicy"), template.Spec.RestartPolicy, corev1.RestartPolicyAlways)
	if template.Spec.ActiveDeadlineSeconds != nil {
		at.child("spec", "activeDeadlineSeconds").forbidden("activeDeadlineSeconds in ReplicaSet is not Supported")
	}
}

// selects takes a valid selector. Building a labels.Selector checks it again, slowly, so most do without.
func selects(selector *metav1.LabelSelector, pod labels.Set) bool {
	if selector != nil && len(selector.MatchExpressions) == 0 {
		return labels.ValidatedSetSelector(selector.MatchLabels).Matches(pod)
	}
	built, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && built.Matches(pod)
}

func strategy(at spot, strategy appsv1.DeploymentStrategy) {
	rolling := at.child("rollingUpdate")
	switch strategy.Type {
	case appsv1.RecreateDeploymentStrategyType:
		if strategy.RollingUpdate != nil {
			rolling.forbidden("may not be specified when strategy `type` is 'Recreate'")
		}
	case appsv1.RollingUpdateDeploymentStrategyType, "":
		if strategy.RollingUpdate != nil {
			rollingUpdate(rolling, strategy.RollingUpdate)
		}
	default:
		unsupported(at, asStored(strategy), appsv1.RecreateDeploymentStrategyType, appsv1.RollingUpdateDeploymentStrategyType)
	}
}

func rollingUpdate(at spot, update *appsv1.RollingUpdateDeployment) {
	quarter := new(intstr.FromString("25%"))
	unavailable, surge := *cmp.Or(update.MaxUnavailable, quarter), *cmp.Or(update.MaxSurge, quarter)
	countOrPercent(at.child("maxUnavailable"), unavailable)
	countOrPercent(at.child("maxSurge"), surge)
	if amount(unavailable) == 0 && amount(surge) == 0 {
		at.child("maxUnavailable").invalid(unavailable, "may not be 0 when `maxSurge` is 0")
	}
	atMostAll(at.child("maxUnavailable"), unavailable)
}

func countOrPercent(at spot, value intstr.IntOrString) {
	if value.Type == intstr.String {
		at.each(value, validation.IsValidPercent(value.StrVal))
	} else {
		notNegative(at, &value.IntVal)
	}
}

func atMostAll(at spot, value intstr.IntOrString) {
	if strings.HasSuffix(value.StrVal, "%") && amount(value) > 100 {
		at.invalid(value, "must not be greater than 100%")
	}
}

// amount is the number in a count or a percentage, or 0.
func amount(value intstr.IntOrString) int {
	if value.Type == intstr.String && len(validation.IsValidPercent(value.StrVal)) == 0 {
		percent, _ := strconv.Atoi(strings.TrimSuffix(value.StrVal, "%"))
		return percent
	}
	return value.IntValue()
}
