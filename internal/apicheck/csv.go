package apicheck

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"slices"
	"sync"

	"github.com/operator-framework/api/crds"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/internal/memo"
	"github.com/olmspec/olmspec/internal/object"
)

// serviceVersions reads OLM's CRD, which takes longer than a hundred scenarios. Few CSVs need it.
var serviceVersions = sync.OnceValues(func() (*Resources, error) {
	crd := crds.ClusterServiceVersion()
	return ResourcesOf(crd, &crd.Spec.Versions[0])
})

var csvRefusals = memo.Memo[digest, error]{Limit: remembered}

// CSVRefusal returns the API server's error for a new CSV that a Go client sends, under the CRD of OLM v0, or nil.
// Of the metadata it reads only the name.
func CSVRefusal(csv *v1alpha1.ClusterServiceVersion) error {
	bare := v1alpha1.ClusterServiceVersion{Spec: csv.Spec}
	bare.SetGroupVersionKind(object.ClusterServiceVersion.GroupVersionKind)
	bare.Name, bare.Namespace = csv.Name, "any"
	bare.Spec.Replaces, bare.Spec.Description, bare.Spec.Icon = "", "", nil
	text, err := json.Marshal(&bare)
	// A field that the CRD requires and Go leaves unset is sent as null.
	if err != nil || !bytes.Contains(text, []byte(`":null`)) && isPlainCSV(&csv.Spec) {
		return err
	}
	return csvRefusals.Value(sha256.Sum256(text), func() error {
		resources, err := serviceVersions()
		if err != nil {
			return err
		}
		sent := &unstructured.Unstructured{}
		if err := sent.UnmarshalJSON(text); err != nil {
			return err
		}
		return resources.Admit(sent, nil)
	})
}

// isPlainCSV is a quick check of the CRD's rules that the Go type does not enforce, which a test lists. True means
// valid; false means only that the CRD has to decide.
func isPlainCSV(spec *v1alpha1.ClusterServiceVersionSpec) bool {
	return len(spec.Release.Release) == 0 &&
		!slices.ContainsFunc(spec.WebhookDefinitions, isOddWebhook) &&
		!slices.ContainsFunc(slices.Concat(spec.CustomResourceDefinitions.Owned, spec.CustomResourceDefinitions.Required), func(api v1alpha1.CRDDescription) bool {
			return hasValues(api.SpecDescriptors, api.StatusDescriptors, api.ActionDescriptor)
		}) &&
		!slices.ContainsFunc(slices.Concat(spec.APIServiceDefinitions.Owned, spec.APIServiceDefinitions.Required), func(api v1alpha1.APIServiceDescription) bool {
			return hasValues(api.SpecDescriptors, api.StatusDescriptors, api.ActionDescriptor)
		}) &&
		!slices.ContainsFunc(spec.InstallStrategy.StrategySpec.DeploymentSpecs, func(deployment v1alpha1.StrategyDeploymentSpec) bool {
			return isOddPod(&deployment.Spec.Template.Spec)
		})
}

func isOddWebhook(hook v1alpha1.WebhookDescription) bool {
	types := []v1alpha1.WebhookAdmissionType{v1alpha1.ValidatingAdmissionWebhook, v1alpha1.MutatingAdmissionWebhook, v1alpha1.ConversionWebhook}
	return hook.ContainerPort < 0 || hook.ContainerPort > 65535 || !slices.Contains(types, hook.Type)
}

func hasValues(spec []v1alpha1.SpecDescriptor, status []v1alpha1.StatusDescriptor, actions []v1alpha1.ActionDescriptor) bool {
	return slices.ContainsFunc(spec, func(d v1alpha1.SpecDescriptor) bool { return d.Value != nil }) ||
		slices.ContainsFunc(status, func(d v1alpha1.StatusDescriptor) bool { return d.Value != nil }) ||
		slices.ContainsFunc(actions, func(d v1alpha1.ActionDescriptor) bool { return d.Value != nil })
}

// isOddPod looks for a key that occurs twice in a list. Lists that few operators have are left to the CRD.
func isOddPod(pod *corev1.PodSpec) bool {
	containers := slices.Concat(pod.Containers, pod.InitContainers)
	return len(pod.EphemeralContainers)+len(pod.HostAliases)+len(pod.ResourceClaims)+len(pod.SchedulingGates) > 0 || pod.Resources != nil ||
		repeats(containers, func(c corev1.Container) string { return c.Name }) ||
		repeats(pod.ImagePullSecrets, func(secret corev1.LocalObjectReference) string { return secret.Name }) ||
		repeats(pod.TopologySpreadConstraints, func(spread corev1.TopologySpreadConstraint) string { return spread.TopologyKey }) ||
		repeats(pod.Volumes, func(volume corev1.Volume) string { return volume.Name }) ||
		slices.ContainsFunc(pod.Volumes, hasPodCertificate) || slices.ContainsFunc(containers, isOddContainer)
}

func hasPodCertificate(volume corev1.Volume) bool {
	return volume.Projected != nil &&
		slices.ContainsFunc(volume.Projected.Sources, func(source corev1.VolumeProjection) bool { return source.PodCertificate != nil })
}

func isOddContainer(c corev1.Container) bool {
	return len(c.Resources.Claims)+len(c.RestartPolicyRules)+len(c.VolumeDevices) > 0 ||
		repeats(c.Env, func(variable corev1.EnvVar) string { return variable.Name }) ||
		repeats(c.VolumeMounts, func(mount corev1.VolumeMount) string { return mount.MountPath }) ||
		repeats(c.Ports, func(port corev1.ContainerPort) corev1.ContainerPort {
			return corev1.ContainerPort{ContainerPort: port.ContainerPort, Protocol: cmp.Or(port.Protocol, corev1.ProtocolTCP)}
		})
}

func repeats[T any, K comparable](list []T, key func(T) K) bool {
	keys := seen[K]{}
	return len(list) > 1 && slices.ContainsFunc(list, func(item T) bool { return keys.again(key(item)) })
}
