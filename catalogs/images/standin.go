package images

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/rollout"
	"github.com/olmspec/olmspec/internal/object"
)

// adapt makes a Deployment run the idle operator, if it is to, and keeps one that never becomes ready from it.
// The API server must refuse the result exactly if it refuses the original. So a field is changed only where it is
// plainly valid, and anything doubtful stays for the API server to judge.
func (b Builder) adapt(deployment *appsv1.DeploymentSpec) {
	pod := &deployment.Template.Spec
	madeUp := slices.ContainsFunc(pod.Containers, func(c corev1.Container) bool { return c.Image == catalogs.OperatorImage })
	if !b.KeepOperators || madeUp && b.operatorImage() != catalogs.OperatorImage {
		runStandIn(pod, b.operatorImage())
	}
	if !metav1.HasAnnotation(deployment.Template.ObjectMeta, catalogs.NeverReadyAnnotation) || len(pod.Containers) == 0 {
		return
	}
	if deployment.MinReadySeconds >= 0 && deployment.MinReadySeconds < ptr.Deref(deployment.ProgressDeadlineSeconds, 600) {
		deployment.MinReadySeconds = 0
		deployment.ProgressDeadlineSeconds = new(max(1, int32(cmp.Or(b.ProgressDeadline, 5*time.Second).Seconds())))
	}
	if first := &pod.Containers[0]; isPlainProbe(first.ReadinessProbe, true) {
		first.ReadinessProbe = &corev1.Probe{ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(1)}}}
	}
}

// ignoreFailures leaves a policy that is invalid, for the API server to refuse.
func ignoreFailures(webhooks []v1alpha1.WebhookDescription) {
	for i, webhook := range webhooks {
		if object.BlocksOnFailure(webhook) {
			webhooks[i].FailurePolicy = new(admissionv1.Ignore)
		}
	}
}

// runStandIn frees a pod from what only the true operator and its cluster could supply.
func runStandIn(pod *corev1.PodSpec, image string) {
	for i := range pod.Containers {
		standIn(&pod.Containers[i], image)
		dropChecks(&pod.Containers[i])
	}
	for i := range pod.InitContainers {
		c := &pod.InitContainers[i]
		standIn(c, image)
		if c.RestartPolicy != nil {
			dropChecks(c)
		} else if cmp.Or(c.LivenessProbe, c.ReadinessProbe, c.StartupProbe) == nil && c.Lifecycle == nil {
			// The idle operator never exits, so it runs as a sidecar. Only a sidecar may have probes or hooks.
			c.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}
	}
	for i := range pod.Volumes {
		makeOptional(&pod.Volumes[i].VolumeSource)
	}
}

func standIn(c *corev1.Container, image string) {
	if c.Image != "" && c.Image == strings.TrimSpace(c.Image) {
		c.Image = image
	}
	c.Command, c.Args, c.WorkingDir = nil, nil, ""
	if c.ImagePullPolicy == corev1.PullNever {
		c.ImagePullPolicy = corev1.PullIfNotPresent
	}
	if arePlainResources(c.Resources) {
		c.Resources = corev1.ResourceRequirements{}
	}
	for _, variable := range c.Env {
		if from := variable.ValueFrom; from != nil && from.SecretKeyRef != nil {
			from.SecretKeyRef.Optional = new(true)
		} else if from != nil && from.ConfigMapKeyRef != nil {
			from.ConfigMapKeyRef.Optional = new(true)
		}
	}
	for _, from := range c.EnvFrom {
		if from.SecretRef != nil {
			from.SecretRef.Optional = new(true)
		} else if from.ConfigMapRef != nil {
			from.ConfigMapRef.Optional = new(true)
		}
	}
}

// makeOptional lets a pod start without the object behind a volume.
func makeOptional(volume *corev1.VolumeSource) {
	switch {
	case volume.Secret != nil:
		volume.Secret.Optional = new(true)
	case volume.ConfigMap != nil:
		volume.ConfigMap.Optional = new(true)
	case volume.PersistentVolumeClaim != nil && volume.PersistentVolumeClaim.ClaimName != "" && volume.EmptyDir == nil:
		volume.PersistentVolumeClaim, volume.EmptyDir = nil, &corev1.EmptyDirVolumeSource{}
	case volume.Projected != nil:
		for _, source := range volume.Projected.Sources {
			if source.Secret != nil {
				source.Secret.Optional = new(true)
			} else if source.ConfigMap != nil {
				source.ConfigMap.Optional = new(true)
			}
		}
	}
}

// dropChecks removes the probes and hooks, which the idle operator would fail. A probe that every operator would fail stays.
func dropChecks(c *corev1.Container) {
	for _, probe := range []**corev1.Probe{&c.LivenessProbe, &c.ReadinessProbe, &c.StartupProbe} {
		if isPlainProbe(*probe, probe == &c.ReadinessProbe) && rollout.UnknownPort(*probe, c) == "" {
			*probe = nil
		}
	}
	// A failing preStop hook does no harm.
	if c.Lifecycle != nil && c.Lifecycle.PostStart != nil {
		hook := c.Lifecycle.PostStart
		if hook.Sleep == nil && isPlainAction(corev1.ProbeHandler{Exec: hook.Exec, HTTPGet: hook.HTTPGet, TCPSocket: hook.TCPSocket}) {
			c.Lifecycle.PostStart = nil
		}
	}
}

func isPlainProbe(probe *corev1.Probe, readiness bool) bool {
	if probe == nil {
		return true
	}
	grace := probe.TerminationGracePeriodSeconds
	return isPlainAction(probe.ProbeHandler) && (readiness || probe.SuccessThreshold <= 1) && (grace == nil || !readiness && *grace > 0) &&
		min(probe.InitialDelaySeconds, probe.TimeoutSeconds, probe.PeriodSeconds, probe.SuccessThreshold, probe.FailureThreshold) >= 0
}

func isPlainAction(action corev1.ProbeHandler) bool {
	switch action {
	case corev1.ProbeHandler{}:
		return false
	case corev1.ProbeHandler{Exec: action.Exec}:
		return len(action.Exec.Command) > 0
	case corev1.ProbeHandler{TCPSocket: action.TCPSocket}:
		return isPort(action.TCPSocket.Port)
	case corev1.ProbeHandler{GRPC: action.GRPC}:
		return isPort(intstr.FromInt32(action.GRPC.Port))
	case corev1.ProbeHandler{HTTPGet: action.HTTPGet}:
		get := action.HTTPGet
		return isPort(get.Port) && slices.Contains([]corev1.URIScheme{"", corev1.URISchemeHTTP, corev1.URISchemeHTTPS}, get.Scheme) &&
			!slices.ContainsFunc(get.HTTPHeaders, func(h corev1.HTTPHeader) bool { return len(validation.IsHTTPHeaderName(h.Name)) > 0 })
	default:
		return false
	}
}

func isPort(port intstr.IntOrString) bool {
	if port.Type == intstr.String {
		return len(validation.IsValidPortName(port.StrVal)) == 0
	}
	return len(validation.IsValidPortNum(port.IntValue())) == 0
}

// arePlainResources reports valid amounts of the ordinary resources, which a test cluster may be too small for.
func arePlainResources(resources corev1.ResourceRequirements) bool {
	for _, amounts := range []corev1.ResourceList{resources.Requests, resources.Limits} {
		for name, amount := range amounts {
			limit, limited := resources.Limits[name]
			ordinary := name == corev1.ResourceCPU || name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage
			if !ordinary || amount.Sign() < 0 || limited && amount.Cmp(limit) > 0 {
				return false
			}
		}
	}
	return len(resources.Claims) == 0
}
