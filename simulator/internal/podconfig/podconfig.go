// Package podconfig lays an administrator's settings over an operator's Deployment: a Subscription's spec.config
// on OLM v0, and the deploymentConfig that OLM v1 took from it.
package podconfig

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Repeats says what becomes of a variable, volume or mount whose name occurs twice within the settings.
type Repeats bool

// OLM v0 lets the later one replace the earlier, and OLM v1 adds both.
const (
	Merged Repeats = false
	Kept   Repeats = true
)

// Apply edits a Deployment and its list of containers, and nothing that those share.
//
// Upstream: OLM v0's pkg/controller/operators/olm/overrides/initializer.go, initialize.
func Apply(deployment *appsv1.Deployment, config *v1alpha1.SubscriptionConfig, repeats Repeats) {
	pod := &deployment.Spec.Template.Spec
	for i := range pod.Containers {
		container := &pod.Containers[i]
		container.Env = overlay(container.Env, config.Env, sameVariable, repeats)
		container.EnvFrom = overlay(container.EnvFrom, config.EnvFrom, identical, Merged)
		container.VolumeMounts = overlay(container.VolumeMounts, config.VolumeMounts, func(a, b corev1.VolumeMount) bool { return a.Name == b.Name }, repeats)
		if config.Resources != nil {
			container.Resources = *config.Resources
		}
	}
	pod.Volumes = overlay(pod.Volumes, config.Volumes, func(a, b corev1.Volume) bool { return a.Name == b.Name }, repeats)
	pod.Tolerations = overlay(pod.Tolerations, config.Tolerations, identical, Merged)
	if config.NodeSelector != nil {
		pod.NodeSelector = config.NodeSelector
	}
	if config.Affinity != nil {
		pod.Affinity = overlayAffinity(*cmp.Or(pod.Affinity, &corev1.Affinity{}), *config.Affinity)
	}
	if config.Annotations != nil {
		deployment.Annotations = config.Annotations
		deployment.Spec.Template.Annotations = labels.Merge(config.Annotations, deployment.Spec.Template.Annotations)
	}
}

// overlay returns a new list in which each extra item replaces its match, or else comes last.
func overlay[T any](base, extra []T, match func(a, b T) bool, repeats Repeats) []T {
	merged := slices.Clone(base)
	for _, item := range extra {
		if i := slices.IndexFunc(merged, func(old T) bool { return match(old, item) }); i >= 0 && (i < len(base) || repeats == Merged) {
			merged[i] = item
		} else {
			merged = append(merged, item)
		}
	}
	return merged
}

// WithVariables returns a new list in which each extra variable replaces its namesake, or else comes last.
func WithVariables(base []corev1.EnvVar, extra ...corev1.EnvVar) []corev1.EnvVar {
	return overlay(base, extra, sameVariable, Merged)
}

func sameVariable(a, b corev1.EnvVar) bool { return a.Name == b.Name }

func identical[T any](a, b T) bool { return reflect.DeepEqual(a, b) }

// overlayAffinity replaces each part that is given. An empty part, or an empty whole, erases the operator's own.
//
// Upstream: pkg/controller/operators/olm/overrides/inject/inject.go, OverrideDeploymentAffinity.
func overlayAffinity(base, extra corev1.Affinity) *corev1.Affinity {
	merged := corev1.Affinity{
		NodeAffinity:    unlessEmpty(cmp.Or(extra.NodeAffinity, base.NodeAffinity)),
		PodAffinity:     unlessEmpty(cmp.Or(extra.PodAffinity, base.PodAffinity)),
		PodAntiAffinity: unlessEmpty(cmp.Or(extra.PodAntiAffinity, base.PodAntiAffinity)),
	}
	if extra == (corev1.Affinity{}) {
		return nil
	}
	return unlessEmpty(&merged)
}

func unlessEmpty[T any](value *T) *T {
	if value == nil || reflect.ValueOf(*value).IsZero() {
		return nil
	}
	return value
}
