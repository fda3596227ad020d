package apicheck

import (
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/internal/object"
)

// Unchecked names a part of obj for which Kubernetes has rules that Admit lacks, or is empty.
func Unchecked(obj object.Object) string {
	kind := object.KindOf(obj)
	switch obj := obj.(type) {
	case *appsv1.Deployment:
		return uncheckedInPod(&obj.Spec.Template.Spec)
	case *corev1.Service:
		if ip := obj.Spec.ClusterIP; ip != "" && ip != corev1.ClusterIPNone {
			return "a fixed clusterIP"
		} else if policy := obj.Spec.IPFamilyPolicy; slices.Contains(obj.Spec.IPFamilies, corev1.IPv6Protocol) || policy != nil && *policy == corev1.IPFamilyPolicyRequireDualStack {
			return "the need for IPv6"
		}
	case *unstructured.Unstructured:
		hooks, _ := obj.Object["webhooks"].([]any)
		if HasRules(kind) && slices.ContainsFunc(hooks, func(hook any) bool { fields, _ := hook.(map[string]any); return fields["matchConditions"] != nil }) {
			return "matchConditions"
		}
	}
	if isOfKubernetes := !strings.Contains(kind.Group, ".") || strings.HasSuffix(kind.Group, ".k8s.io"); isOfKubernetes && !HasRules(kind) {
		return "anything but its metadata"
	}
	return ""
}

func uncheckedInPod(pod *corev1.PodSpec) string {
	for _, volume := range pod.Volumes {
		if source := uncheckedSource(volume.VolumeSource); source != "" {
			return "a volume of type " + source
		}
	}
	windows := pod.OS != nil && pod.OS.Name == corev1.Windows || pod.SecurityContext != nil && pod.SecurityContext.WindowsOptions != nil
	if windows || slices.ContainsFunc(slices.Concat(pod.Containers, pod.InitContainers), func(c corev1.Container) bool {
		return c.SecurityContext != nil && c.SecurityContext.WindowsOptions != nil
	}) {
		return "the settings for Windows"
	}
	return ""
}

func uncheckedSource(v corev1.VolumeSource) string {
	v.EmptyDir, v.HostPath, v.Secret, v.NFS, v.PersistentVolumeClaim = nil, nil, nil, nil, nil
	v.DownwardAPI, v.ConfigMap, v.Projected, v.CSI, v.Ephemeral = nil, nil, nil, nil, nil
	for member, value := range reflect.ValueOf(v).Fields() {
		if !value.IsNil() {
			name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
			return name
		}
	}
	return ""
}
