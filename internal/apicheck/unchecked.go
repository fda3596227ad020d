package apicheck

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmspec/olmspec/internal/object"
)

// Unchecked names a part of obj for which Kubernetes has rules that Admit lacks, or is empty. old is nil for a creation.
func Unchecked(obj, old object.Object) string {
	kind := object.KindOf(obj)
	if old != nil && obj.GetUID() != "" && obj.GetUID() != old.GetUID() {
		return "a metadata.uid from some other cluster"
	} else if HasRules(kind) && slices.ContainsFunc(obj.GetFinalizers(), func(name string) bool { return !strings.Contains(name, "/") }) {
		return "a finalizer without a domain"
	}
	switch obj := obj.(type) {
	case *appsv1.Deployment:
		return cmp.Or(uncheckedInPod(&obj.Spec.Template.Spec), uncheckedPodAnnotation(&obj.Spec.Template))
	case *corev1.Service:
		before, _ := old.(*corev1.Service)
		return uncheckedInService(obj, before)
	case *v1alpha1.ClusterServiceVersion:
		if bulkOf(obj) > etcdLimit*2/3 {
			return "a size near etcd's limit"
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

// bulkOf counts the text that makes a CSV large, since encoding it all would be slow.
func bulkOf(csv *v1alpha1.ClusterServiceVersion) int {
	const perDescriptor = 100
	size := len(csv.Spec.Description) + len(csv.Annotations["alm-examples"])
	for _, icon := range csv.Spec.Icon {
		size += len(icon.Data)
	}
	for _, crd := range csv.Spec.CustomResourceDefinitions.Owned {
		for _, descriptor := range crd.SpecDescriptors {
			size += perDescriptor + len(descriptor.Description)
		}
	}
	return size
}

func uncheckedInService(service, old *corev1.Service) string {
	spec, policy := &service.Spec, service.Spec.IPFamilyPolicy
	switch {
	case spec.ClusterIP != "" && spec.ClusterIP != corev1.ClusterIPNone, len(spec.ClusterIPs) > 1:
		return "a fixed clusterIP"
	case slices.Contains(spec.IPFamilies, corev1.IPv6Protocol), policy != nil && *policy == corev1.IPFamilyPolicyRequireDualStack:
		return "the need for IPv6"
	case metav1.HasAnnotation(service.ObjectMeta, corev1.AnnotationTopologyMode), metav1.HasAnnotation(service.ObjectMeta, corev1.AnnotationLoadBalancerSourceRangesKey):
		return "annotations for topology and source ranges"
	case old != nil && (!slices.Equal(spec.IPFamilies, old.Spec.IPFamilies) || spec.HealthCheckNodePort != old.Spec.HealthCheckNodePort):
		return "a change of ipFamilies or healthCheckNodePort"
	default:
		return ""
	}
}

// uncheckedPodAnnotation finds the annotations that came before a pod's fields, and that still have rules.
func uncheckedPodAnnotation(template *corev1.PodTemplateSpec) (found string) {
	for key := range template.Annotations {
		for _, old := range []string{"seccomp.security.alpha.kubernetes.io/", "apparmor.security.beta.kubernetes.io/", corev1.TolerationsAnnotationKey, corev1.MirrorPodAnnotationKey} {
			if strings.Contains(key, old) {
				found = max(found, "the annotation "+key)
			}
		}
	}
	return found
}

// Newest names a part of a pod that older releases of Kubernetes refuse, with the first minor version that takes it.
func Newest(pod *corev1.PodSpec) (part string, since uint) {
	note := func(has bool, what string, minor uint) {
		if has && minor > since {
			part, since = what, minor
		}
	}
	for _, c := range slices.Concat(pod.InitContainers, pod.Containers) {
		probes := slices.DeleteFunc([]*corev1.Probe{c.StartupProbe, c.LivenessProbe, c.ReadinessProbe}, func(probe *corev1.Probe) bool { return probe == nil })
		note(slices.ContainsFunc(probes, func(probe *corev1.Probe) bool { return probe.GRPC != nil }), "a gRPC probe", 24)
		note(c.RestartPolicy != nil, "a sidecar", 29)
		hooks := cmp.Or(c.Lifecycle, &corev1.Lifecycle{})
		note(hooks.PreStop != nil && hooks.PreStop.Sleep != nil || hooks.PostStart != nil && hooks.PostStart.Sleep != nil, "a hook that sleeps", 30)
		note(slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return !isWord(v.Name) && len(validation.IsEnvVarName(v.Name)) > 0 }), "the name of a variable", 32)
	}
	return part, since
}

func uncheckedInPod(pod *corev1.PodSpec) string {
	if pod.HostUsers != nil && !*pod.HostUsers {
		return "a user namespace"
	} else if pod.Resources != nil {
		return "the resources of a whole pod"
	}
	for _, volume := range pod.Volumes {
		if source := uncheckedSource(volume.VolumeSource); source != "" {
			return "a volume of type " + source
		} else if claim := cmp.Or(volume.Ephemeral, &corev1.EphemeralVolumeSource{}).VolumeClaimTemplate; claim != nil && (claim.Spec.DataSource != nil || claim.Spec.DataSourceRef != nil) {
			return "the data source of an ephemeral volume"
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
